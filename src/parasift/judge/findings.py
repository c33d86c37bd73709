"""What the checks report, before it is weighed into a verdict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from parasift.text.span import Span

# Log-odds that leave no doubt. A finding of this weight outweighs any model.
CERTAIN = 14.0


@dataclass(slots=True)
class Finding:
    """A sign of a fault, with spans in the cleaned texts.

    A check that holds a claim against its support reports as if the support were the source and
    the claim the candidate; `reversed` turns the finding round where they were the other way.
    """

    reason: str
    source: list[Span] = field(default_factory=list)
    candidate: list[Span] = field(default_factory=list)
    weight: float = CERTAIN
    """How far it lowers the log-odds of support. At 0 it can only explain a doubt."""
    message: str | None = None
    """In place of the reason's usual sentence."""
    sure: bool = True
    """A pair with only unsure findings goes to review."""
    nearest: list[Span] = field(default_factory=list)
    """For a summary's claim, the passage of the source that comes nearest to it."""

    def reversed(self) -> "Finding":
        reason = {"adds": "omits", "omits": "adds"}.get(self.reason, self.reason)
        return Finding(
            reason, self.candidate, self.source, self.weight, self.message, self.sure, self.nearest
        )


@dataclass(slots=True)
class Assessment:
    """A model's answer for one pair."""

    meaning: float
    permitted: float
    """The same probability, but forgiving the faults that the user allows."""
    findings: list[Finding]
    form: Sequence[Finding] = ()
    """The faults of form that the model saw, to go with those that the rules find."""


def probability(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)
