"""What Burrows, Potthast and Stein 2013 showed their reviewers beside a rewrite (section 3.3)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parasift.features.burrows import Column, Tokens
from parasift.features.ngrams import Overlaps

LONGEST_NGRAM = 10


class Aids(NamedTuple):
    """An empty text counts as one token where it would be a divisor."""

    length_ratio: Column
    """The candidate's tokens / the source's tokens. From 0 up; 0 for an empty candidate."""
    cosine_1gram: Column
    """The cosine of the texts' vectors of token counts. 0–1; 0 if a text is empty."""
    cosine_5gram: Column
    """The same for 5-grams; 0 if a text has fewer than 5 tokens."""
    cosine_10gram: Column
    """The same for 10-grams; 0 if a text has fewer than 10 tokens."""
    seconds_per_token: Column
    """Work time / the candidate's tokens. From 0 up; NaN where the time isn't known."""


def aids(pairs: Sequence[Tokens], overlaps: Overlaps, work_seconds: list[float | None]) -> Aids:
    sources, candidates = np.array([(len(one), len(other)) for one, other in pairs]).T
    return Aids(
        candidates / np.maximum(sources, 1),
        overlaps.cosines[:, 0],
        overlaps.cosines[:, 4],
        overlaps.cosines[:, 9],
        np.array(work_seconds, dtype=np.float64) / np.maximum(candidates, 1),
    )
