"""A text as one string of bare letters, in which a copy stays the same whatever its layout.

Spaces, punctuation, case and accents are gone. So are the letters that fonts join in ligatures,
since text taken from a PDF may have them whole, apart from their word, or not at all.
"""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import regex
from numpy.typing import NDArray

from parasift.reuse.reading.prose import Flags, Floats, Ints
from parasift.text.cleaning import clean, fold
from parasift.text.span import Span

COPIED_WORDS = 12
Anchors = NDArray[np.uint32]

_ANCHOR_LETTERS = 32  # about seven words of English
_LIGATURE = re.compile("ffi|ffl|ff|fi|fl|ft|tti|ti|tt|ɵ")
# In scripts without spaces each letter is a token, and counts as this share of a word.
_UNSPACED = {
    r"\p{Han}": 2 / 3,
    r"\p{Hiragana}\p{Katakana}ー": 1 / 2,
    r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}": 1 / 3,
}
_SHARES = [(regex.compile(f"[{scripts}]"), share) for scripts, share in _UNSPACED.items()]
_SPACED = rf"[[\p{{L}}\p{{N}}]--[{''.join(_UNSPACED)}]]"
_TOKEN = regex.compile(
    rf"({_SPACED}(?:{_SPACED}++|[\p{{M}}\p{{Cf}}]|['’](?=\p{{L}})|(?<=\d)[.,:](?=\d))*+"
    r"|[\p{L}\p{N}]\p{M}*+)",
    regex.V1,
)
_ASCII_TOKEN = re.compile(r"([^\W_]++(?:(?:'(?=[A-Za-z])|(?<=\d)[.,:](?=\d))[^\W_]++)*+)")


@dataclass(frozen=True)
class Letters:
    """Token `n` has the letters from `firsts[n]` up to `firsts[n + 1]`, which may be none."""

    text: str
    codes: NDArray[np.uint32]
    firsts: Ints
    places: Ints
    """The start and end of each token in the text."""
    words_before: Floats
    """How many words come before each token, and before the end."""

    @classmethod
    def of(cls, text: str) -> "Letters":
        gaps_and_tokens = (_ASCII_TOKEN if text.isascii() else _TOKEN).split(text)
        edges = np.cumsum(np.fromiter(map(len, gaps_and_tokens), np.int64))
        forms = list(map(_bare, gaps_and_tokens[1::2]))
        bare = [letters for letters, _ in forms]
        return cls(
            text,
            np.frombuffer("".join(bare).encode("utf-32-le"), "<u4"),
            np.cumsum([0, *map(len, bare)]),
            edges[:-1].reshape(-1, 2),
            np.cumsum([0.0, *(share for _, share in forms)]),
        )

    def __len__(self) -> int:
        return len(self.places)

    def words(self, tokens: range) -> float:
        return round(float(self.words_before[tokens.stop] - self.words_before[tokens.start]), 3)

    def token(self, number: int) -> str:
        start, end = self.places[number]
        return fold(clean(self.text[start:end]).text)

    def span(self, tokens: range) -> Span:
        return Span(int(self.places[tokens[0], 0]), int(self.places[tokens[-1], 1]))

    def tokens_at(self, span: tuple[int, int]) -> range:
        """Those that start within the characters."""
        return range(*np.searchsorted(self._starts, span))

    def within(self, spans: list[Span]) -> Flags:
        flags = np.zeros(len(self), np.bool_)
        for tokens in map(self.tokens_at, spans):
            flags[tokens.start : tokens.stop] = True
        return flags

    @property
    def is_spaced(self) -> bool:
        return bool(self.words_before[-1] >= 0.8 * len(self))

    @cached_property
    def anchors(self) -> Anchors:
        """For each token that is far enough from the end, a hash of the letters that start there.

        An anchor never reaches past `COPIED_WORDS` words, so the two sides of a copy share one.
        """
        starts = self.firsts[: len(self.anchor_ends)]
        hashes = np.zeros(len(starts), np.uint64)
        for step in range(_ANCHOR_LETTERS if len(self.codes) else 0):
            letters = self.codes.take(starts + step, mode="clip")
            hashes += letters * (starts + step < self.anchor_ends)
            hashes *= np.uint64(0x9E3779B97F4A7C15)
        return (hashes >> np.uint64(32)).astype(np.uint32)

    def spread(self, values: Ints) -> Ints:
        """For each token, the greatest value of the anchors that hold it."""
        reach = np.searchsorted(self.firsts, self.anchor_ends)
        most = np.zeros(len(self), np.int64)
        tokens = np.flatnonzero(values)
        for step in range(_ANCHOR_LETTERS):
            tokens = tokens[tokens + step < reach[tokens]]
            most[tokens + step] = np.maximum(most[tokens + step], values[tokens])
        return most

    @cached_property
    def anchor_ends(self) -> Ints:
        # A ligature that stands alone is no word, and must not shorten the anchor on its side.
        words = np.append(0, np.cumsum(np.diff(self.words_before) * (np.diff(self.firsts) > 0)))
        stops = np.searchsorted(words, words[:-1] + COPIED_WORDS - 1e-3)
        by_words = np.append(self.firsts, len(self.codes) + 1)[stops]
        ends = np.minimum(by_words, self.firsts[:-1] + _ANCHOR_LETTERS)
        return np.asarray(ends[ends <= len(self.codes)])

    @cached_property
    def _starts(self) -> Ints:
        return np.ascontiguousarray(self.places[:, 0])


@lru_cache(maxsize=1 << 16)
def _bare(token: str) -> tuple[str, float]:
    """Its letters, and how much of a word it is."""
    if token.isascii() and token.isalnum():
        return _LIGATURE.sub("", token.lower()), 1.0
    share = next((share for script, share in _SHARES if script.match(token)), 1.0)
    return _LIGATURE.sub("", "".join(filter(str.isalnum, fold(clean(token).text)))), share
