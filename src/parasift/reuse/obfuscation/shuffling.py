"""Shuffling that keeps the sequence of parts of speech: words of one tag change places."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from parasift.errors import MissingExtraError, ModelError
from parasift.reuse.obfuscation.choosing import choose, replaced
from parasift.text.parser_model import FOLDER_VARIABLE, find_model
from parasift.text.span import Span

if TYPE_CHECKING:
    from spacy.language import Language

# Pieces bound spaCy's memory, and its tokeniser is slow on a long run with no space.
_PIECE = re.compile(r"(?:\S{1,200}(?:\s+|$)){1,2000}|\S{200}")
# The halves of "can't" and "it's" stay where they are.
_WORD = re.compile(r"(?<![\w'’])[^\W\d_]+(?![\w'’])")
_ARTICLES = ("a", "an")  # They follow the next word's sound.


@cache
def load_tagger() -> "Language":
    try:
        import spacy
    except ImportError as error:
        raise MissingExtraError("Shuffling by part of speech", "syntax") from error
    model = find_model()
    try:
        return spacy.load(model, enable=["tok2vec", "tagger"], exclude=["ner", "parser", "senter"])
    except (OSError, ValueError, KeyError) as error:
        raise ModelError(
            f"{model}: spaCy can't load this as a tagger ({error}).\n"
            f"Set {FOLDER_VARIABLE} to the folder of en_core_web_sm 3.8 that holds config.cfg."
        ) from error


def shuffle(
    tagger: "Language", text: str, _: Sequence[str], strength: float, chance: random.Random
) -> str:
    """Move about the share `strength` of the words whose Penn Treebank tag another word has."""
    places: dict[str, list[tuple[Span, str]]] = defaultdict(list)
    for tag, span, word in _tagged(tagger, text):
        places[tag].append((span, word))
    couples = []
    for group in places.values():
        chance.shuffle(group)
        # In twos, but for a last three, so that a low strength can still move a word.
        starts = range(0, len(group) - 1, 2)
        couples += [group[at : at + 2 if at != starts[-1] else None] for at in starts]

    words = {}
    for couple in choose(couples, strength, chance):
        for (span, _old), (_span, word) in zip(couple, [*couple[1:], couple[0]], strict=True):
            words[span] = word
    return replaced(text, words)


def _tagged(tagger: "Language", text: str) -> Iterator[tuple[str, Span, str]]:
    """Each word that may move, as it is written inside a sentence."""
    for piece in _PIECE.finditer(text):
        whole = {found.span() for found in _WORD.finditer(piece[0])}
        for token in tagger(re.sub(r"[\s\ud800-\udfff]", " ", piece[0])):
            span = Span(token.idx, token.idx + len(token))
            if span in whole and token.lower_ not in _ARTICLES and token.text != "I":
                is_plain = token.text.istitle() and not token.tag_.startswith("NNP")
                word = token.lower_ if is_plain else token.text
                yield token.tag_, span.shifted(piece.start()), word
