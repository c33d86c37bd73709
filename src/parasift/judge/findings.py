"""What the rules, the checks and the models report, before a verdict is made of it."""

import math
from dataclasses import dataclass, field, replace

from parasift.judge.verdict import Side
from parasift.text.span import Span

# The weight of a finding that leaves no doubt, whatever any model says.
CERTAIN = 14.0
# A finding this heavy names a fault, whatever the model makes of the claim.
STRONG = 4.0


@dataclass(slots=True)
class Finding:
    """A sign of a fault, with spans in the prepared texts.

    A check that holds a claim against its support reports as if the support were the source and
    the claim the candidate; `reversed` turns the finding round where they were the other way.
    """

    reason: str
    source: list[Span] = field(default_factory=list)
    candidate: list[Span] = field(default_factory=list)
    weight: float = CERTAIN
    """How strong a sign it is. Under `CERTAIN`, it is only a signal for the combiner."""
    message: str | None = None
    """In place of the reason's usual sentence."""
    sure: bool = True
    """A pair with only unsure findings goes to review."""
    factor: float = 1e-6
    """What it leaves of the score, if it stands by itself and is no claim's cause."""
    claim: tuple[Side, Span] | None = None
    """The sentence that has the fault, where its text has others."""
    nearest: list[Span] = field(default_factory=list)
    """For a claim that the source doesn't support, what in the source comes nearest to it."""

    is_failure: bool = False
    """The model gave no answer, which no `allow` forgives."""

    def spans(self, side: Side) -> list[Span]:
        return self.candidate if side == "candidate" else self.source

    def reversed(self) -> "Finding":
        reason = {"adds": "omits", "omits": "adds"}.get(self.reason, self.reason)
        return replace(self, reason=reason, source=self.candidate, candidate=self.source)


def refusal(spans: list[Span]) -> Finding:
    message = "The candidate only declines to answer."
    return Finding("refusal", [], spans, message=message, sure=False, factor=0.0)


def probability(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)
