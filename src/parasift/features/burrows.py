"""The ten similarity metrics of Burrows, Potthast and Stein 2013, section 4.1.

The paper takes them from Cordeiro, Dias and Brazdil 2007. The texts have m ≥ n tokens and share
M_k k-grams, each occurrence used once; p_k = M_k / (n − k + 1), λ = M_1 and x = λ² / (mn).
Means and maxima run over k = 1 … min(4, n). No metric depends on which text comes first.
"""

import math
import string
from collections.abc import Callable, Sequence
from itertools import starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from parasift.features.ngrams import Overlaps

Column = NDArray[np.float64]
"""A value for each pair."""
Tokens = tuple[list[str], list[str]]

_ORDER = 4
_NO_MARKS = f"{string.ascii_lowercase}{string.digits}_ \n".encode()

LONGEST_NGRAM = _ORDER + 1


class Metrics(NamedTuple):
    """Each lies in 0–1. With an empty text x = 0: `gaussian` is 0.249 and the others are 0."""

    edit_similarity: Column
    """1 − (Levenshtein distance in tokens) / m."""
    ngram_overlap: Column
    """The mean of p_k."""
    lcp_overlap: Column
    """The greatest E_k / (n − k + 1), where E_k counts the k-grams in no longer match."""
    bleu: Column
    """The geometric mean of p_k, times the length penalty exp(1 − m/n)."""
    sumo: Column
    """With S = ½ log₂(m/λ) + ½ log₂(n/λ): S if S ≤ 1, else exp(−3S); 0 if λ = 0."""
    trigonometric: Column
    """sin πx."""
    parabolic: Column
    """4x − 4x²."""
    entropic: Column
    """−x log₂ x − (1 − x) log₂(1 − x)."""
    gaussian: Column
    """exp(−(x − 0.5)² / (2 · 0.3²))."""
    linear: Column
    """1 − |2x − 1|."""


def tokenise(text: str) -> list[str]:
    """In lower case, each run of letters and digits, and each punctuation mark."""
    text = text.lower()
    rest = text.encode(errors="surrogatepass").translate(None, _NO_MARKS)
    for character in set(rest.decode(errors="surrogatepass")):
        if not character.isalnum():
            text = text.replace(character, f" {character} ")
    return text.split()


def metrics(pairs: Sequence[Tokens], overlaps: Overlaps) -> Metrics:
    lengths = np.array([(len(one), len(other)) for one, other in pairs])
    n, m = np.sort(np.maximum(lengths, 1)).T
    shared = overlaps.shared.T
    related = shared[0] > 0
    orders, places = np.minimum(n, _ORDER), np.arange(_ORDER)[:, None]
    ngrams = np.maximum(n - places, 1)
    precisions = shared[:_ORDER] / ngrams
    product = np.where(places < n, precisions, 1).prod(axis=0)
    x = shared[0] ** 2 / (m * n)
    return Metrics(
        related * np.fromiter(starmap(Levenshtein.normalized_similarity, pairs), np.float64),
        sum(precisions[1:], precisions[0]) / orders,
        (_exclusive(shared) / ngrams).max(axis=0),
        _each(math.pow, product, 1 / orders) * _each(math.exp, 1 - m / n),
        _sumo(x),
        *_hills(x),
    )


def _exclusive(shared: NDArray[np.int64]) -> NDArray[np.int64]:
    """E_1 … E_4, from M_1 … M_5.

    A match of L tokens adds L − k + 1 to M_k, so M_k − 2 M_(k+1) + M_(k+2) counts the matches of
    just k tokens. Matches that overlap can take it below 0. Every shared 4-gram counts.
    """
    short = np.maximum(np.diff(shared[:LONGEST_NGRAM], 2, axis=0), 0)
    return np.vstack([short, shared[_ORDER - 1]])


def _sumo(x: Column) -> Column:
    s = _log2(1 / np.where(x > 0, x, 1)) / 2
    return np.where(s <= 1, s, _each(math.exp, -3 * s))


def _hills(x: Column) -> tuple[Column, Column, Column, Column, Column]:
    """The five that peak at x = ½, and so score copies as low as unrelated texts."""
    nearer = np.minimum(x, 1 - x)
    return (
        _each(math.sin, math.pi * nearer),
        4 * x * (1 - x),
        np.where(nearer > 0, -x * _log2(x) - (1 - x) * _log2(1 - x), 0.0),
        _each(math.exp, -_each(math.pow, x - 0.5, np.full_like(x, 2)) / (2 * 0.3**2)),
        2 * nearer,
    )


def _log2(values: Column) -> Column:
    """0 at 0."""
    return _each(math.log2, np.where(values > 0, values, 1))


def _each(function: Callable[..., float], *columns: Column) -> Column:
    """NumPy's own functions differ in the last bit from one processor to another."""
    return np.fromiter(map(function, *(column.tolist() for column in columns)), np.float64)
