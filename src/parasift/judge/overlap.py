"""`lexical`: how well a passage supports a claim, by their shared words alone."""

import math
from collections.abc import Sequence

from parasift.features.alignment import Support
from parasift.judge.support import Backing, Respelling, content_counts, repeats
from parasift.judge.tasks import Task


class Overlap:
    digest = "rules"
    caveat = (
        "The lexical model compares words, not senses. It can't tell a synonym from a wrong word, "
        "and misses contradictions, swapped roles and small additions that are put in new words."
    )

    def is_name(self, word: str) -> bool | None:
        return None

    def are_akin(self, one: Sequence[str], other: Sequence[str]) -> bool | None:
        return None

    def backing(self, claims: Sequence[tuple[Support, Respelling]], task: Task) -> list[Backing]:
        return [Backing(_log_odds(support, task.both_ways)) for support, _ in claims]


def _log_odds(support: Support, parallel: bool) -> float:
    if repeats(support):
        return 6.0
    total, new = content_counts(support)
    covered = 1 - new / total if total else 1.0
    if not parallel:
        return 8 * (covered - 0.7)
    if not covered:
        return -2.0
    # New words are expected in a rewrite, as long as they stand for words of the support.
    spare = len(support.focus.content - support.claim.content)
    excess = max(0, new - 1.2 * spare - 1)
    # Shared words never prove that the meaning is kept, so the odds level off.
    return 1.4 * math.tanh(3 * (covered - 0.17)) - 1.2 * excess
