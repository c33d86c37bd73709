"""What Burrows, Potthast and Stein 2013 showed their reviewers beside a rewrite (section 3.3)."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from parasift.features.ngrams import ngrams


class Aids(NamedTuple):
    """An empty text counts as one word where it would be a divisor."""

    length_ratio: float
    """The candidate's words / the source's words. From 0 up; 0 for an empty candidate."""
    cosine_1gram: float
    """The cosine of the texts' vectors of word counts. 0–1; 0 if a text is empty."""
    cosine_5gram: float
    """The same for 5-grams; 0 if a text has fewer than 5 words."""
    cosine_10gram: float
    """The same for 10-grams; 0 if a text has fewer than 10 words."""
    seconds_per_word: float
    """Work time / the candidate's words. From 0 up; NaN where the time isn't known."""


def aids(source: Sequence[str], candidate: Sequence[str], work_seconds: float | None) -> Aids:
    return Aids(
        len(candidate) / max(len(source), 1),
        _cosine(source, candidate, 1),
        _cosine(source, candidate, 5),
        _cosine(source, candidate, 10),
        math.nan if work_seconds is None else work_seconds / max(len(candidate), 1),
    )


def _cosine(source: Sequence[str], candidate: Sequence[str], n: int) -> float:
    first, second = Counter(ngrams(source, n)), Counter(ngrams(candidate, n))
    product = sum(first[gram] * second[gram] for gram in first.keys() & second.keys())
    if not product:
        return 0.0
    return product / math.sqrt(_squared_length(first.values()) * _squared_length(second.values()))


def _squared_length(counts: Iterable[int]) -> int:
    return sum(count * count for count in counts)
