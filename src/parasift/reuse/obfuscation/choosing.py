"""What the heuristics share: choosing the words to change, and fitting new ones in."""

import math
import random
import re
from collections.abc import Mapping, Sequence
from typing import TypeVar

from parasift.text.span import Span

T = TypeVar("T")

_ARTICLE = re.compile(r"\b([Aa])n?(\s+)$")
_VOWEL_SOUND = re.compile(r"(?!uni|us[eu]|uti|eu|one\b)[aeiou]|hour|honest|hono|heir", re.I)


def choose(items: Sequence[T], share: float, chance: random.Random) -> list[T]:
    """That share of the items, rounded up, in a random order."""
    return chance.sample(items, math.ceil(round(share * len(items), 9)))


def replaced(text: str, words: Mapping[Span, str]) -> str:
    """The text with new words, each with its place's capital and the right one of "a" and "an"."""
    done, end = "", 0
    pieces = []
    for span, word in sorted(words.items()):
        article = r"\1n\2" if _VOWEL_SOUND.match(word) else r"\1\2"
        done += text[end : span.start]
        pieces.append(_ARTICLE.sub(article, done))
        done, end = word[0].upper() + word[1:] if text[span.start].isupper() else word, span.end
    return "".join([*pieces, done, text[end:]])
