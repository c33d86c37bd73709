"""The ten similarity metrics of Burrows, Potthast and Stein 2013, section 4.1.

The paper takes them from Cordeiro, Dias and Brazdil 2007. The texts have m ≥ n tokens and share
M_k k-grams, each occurrence used once; p_k = M_k / (n − k + 1), λ = M_1 and x = λ² / (mn).
Means and maxima run over k = 1 … min(4, n). No metric depends on which text comes first.
"""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from parasift.features.ngrams import Overlap

_ORDER = 4
_TOKEN = re.compile(r"\w+|\S")

LONGEST_NGRAM = _ORDER + 1


class Metrics(NamedTuple):
    """Each lies in 0–1. With an empty text x = 0: `gaussian` is 0.249 and the others are 0."""

    edit_similarity: float
    """1 − (Levenshtein distance in tokens) / m."""
    ngram_overlap: float
    """The mean of p_k."""
    lcp_overlap: float
    """The greatest E_k / (n − k + 1), where E_k counts the k-grams in no longer match."""
    bleu: float
    """The geometric mean of p_k, times the length penalty exp(1 − m/n)."""
    sumo: float
    """With S = ½ log₂(m/λ) + ½ log₂(n/λ): S if S ≤ 1, else exp(−3S); 0 if λ = 0."""
    trigonometric: float
    """sin πx."""
    parabolic: float
    """4x − 4x²."""
    entropic: float
    """−x log₂ x − (1 − x) log₂(1 − x)."""
    gaussian: float
    """exp(−(x − 0.5)² / (2 · 0.3²))."""
    linear: float
    """1 − |2x − 1|."""


def tokenise(text: str) -> list[str]:
    """In lower case, each run of letters and digits, and each punctuation mark."""
    return _TOKEN.findall(text.lower())


def metrics(source: Sequence[str], candidate: Sequence[str], overlap: Overlap) -> Metrics:
    n, m = sorted((len(source), len(candidate)))
    shared = overlap.shared
    if not shared[0]:
        return Metrics(0.0, 0.0, 0.0, 0.0, 0.0, *_hills(0.0))
    orders = range(min(_ORDER, n))
    precisions = [shared[k] / (n - k) for k in orders]
    exclusive = _exclusive(shared)
    x = shared[0] ** 2 / (m * n)
    return Metrics(
        Levenshtein.normalized_similarity(source, candidate),
        sum(precisions) / len(orders),
        max(exclusive[k] / (n - k) for k in orders),
        math.prod(precisions) ** (1 / len(orders)) * math.exp(1 - m / n),
        _sumo(x),
        *_hills(x),
    )


def _exclusive(shared: list[int]) -> list[int]:
    """E_1 … E_4, from M_1 … M_5.

    A match of L tokens adds L − k + 1 to M_k, so M_k − 2 M_(k+1) + M_(k+2) counts the matches of
    just k tokens. Matches that overlap can take it below 0. Every shared 4-gram counts.
    """
    short = [max(shared[k] - 2 * shared[k + 1] + shared[k + 2], 0) for k in range(_ORDER - 1)]
    return [*short, shared[_ORDER - 1]]


def _sumo(x: float) -> float:
    s = math.log2(1 / x) / 2
    return s if s <= 1 else math.exp(-3 * s)


def _hills(x: float) -> tuple[float, float, float, float, float]:
    """The five that peak at x = ½, and so score copies as low as unrelated texts."""
    nearer = min(x, 1 - x)
    return (
        math.sin(math.pi * nearer),
        4 * x * (1 - x),
        -x * math.log2(x) - (1 - x) * math.log2(1 - x) if nearer else 0.0,
        math.exp(-((x - 0.5) ** 2) / (2 * 0.3**2)),
        2 * nearer,
    )
