"""Dependency parses, from spaCy's small English model."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from parasift.errors import MissingExtraError, ModelError
from parasift.text.parser_model import FOLDER_VARIABLE, find_model

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

ROOT = -1

# spaCy's memory grows with the text in a batch, however many texts that is.
_CHARACTERS_AT_ONCE = 20_000
# Its tokeniser's time grows with the square of a run of punctuation.
_LONG_RUN = re.compile(r"\S{200}(?=\S)")


class Token(NamedTuple):
    text: str
    lemma: str
    head: int
    """The index of the token that this one modifies, or `ROOT` for the top of a sentence."""
    is_punctuation: bool
    space_after: bool


def parse(texts: Sequence[str]) -> list[list[Token]]:
    """The tokens of each text.

    A run of white space is read as one space, and is no token. A run without any is read as if
    it had a space after every 200 characters.
    """
    parser = _parser()
    cleaned = [_clean(text) for text in texts]
    parses = {}
    for batch in _batches(list(dict.fromkeys(cleaned))):
        for text, document in zip(batch, parser.pipe(batch, batch_size=len(batch)), strict=True):
            parses[text] = _tokens(document)
    return [parses[text] for text in cleaned]


@cache
def _parser() -> "Language":
    try:
        import spacy
    except ImportError as error:
        raise MissingExtraError("Parsing, for Wan's features,", "syntax") from error
    model = find_model()
    try:
        parser = spacy.load(model, exclude=["ner", "senter"])
        parser.get_pipe("parser")
        parser.get_pipe("lemmatizer")
    except (OSError, ValueError, KeyError) as error:
        raise ModelError(
            f"{model}: spaCy can't load this as a parser with lemmas ({error}).\n"
            f"Set {FOLDER_VARIABLE} to the folder of en_core_web_sm 3.8 that holds config.cfg."
        ) from error
    return parser


def _clean(text: str) -> str:
    """spaCy makes tokens of extra white space, and fails on a lone surrogate."""
    spaced = " ".join(text.encode(errors="replace").decode().split())
    return _LONG_RUN.sub(r"\g<0> ", spaced)


def _batches(texts: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    characters = 0
    for text in texts:
        if batch and characters + len(text) > _CHARACTERS_AT_ONCE:
            yield batch
            batch, characters = [], 0
        batch.append(text)
        characters += len(text)
    if batch:
        yield batch


def _tokens(document: "Doc") -> list[Token]:
    return [
        Token(
            token.text,
            token.lemma_,
            ROOT if token.head.i == token.i else token.head.i,
            token.is_punct,
            bool(token.whitespace_),
        )
        for token in document
    ]
