"""What Burrows, Potthast and Stein 2013 showed their reviewers beside a rewrite (section 3.3)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from parasift.features.ngrams import Overlap

LONGEST_NGRAM = 10


class Aids(NamedTuple):
    """An empty text counts as one token where it would be a divisor."""

    length_ratio: float
    """The candidate's tokens / the source's tokens. From 0 up; 0 for an empty candidate."""
    cosine_1gram: float
    """The cosine of the texts' vectors of token counts. 0–1; 0 if a text is empty."""
    cosine_5gram: float
    """The same for 5-grams; 0 if a text has fewer than 5 tokens."""
    cosine_10gram: float
    """The same for 10-grams; 0 if a text has fewer than 10 tokens."""
    seconds_per_token: float
    """Work time / the candidate's tokens. From 0 up; NaN where the time isn't known."""


def aids(
    source: Sequence[str], candidate: Sequence[str], overlap: Overlap, work_seconds: float | None
) -> Aids:
    return Aids(
        len(candidate) / max(len(source), 1),
        overlap.cosines[0],
        overlap.cosines[4],
        overlap.cosines[9],
        math.nan if work_seconds is None else work_seconds / max(len(candidate), 1),
    )
