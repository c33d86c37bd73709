"""What the judge says about one pair."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from parasift.text.span import Span

Decision = Literal["accept", "review", "reject"]


@dataclass(frozen=True, slots=True)
class Evidence:
    """Why one reason was given: a plain sentence, and where to look in the texts as given."""

    reason: str
    message: str
    source_spans: list[Span]
    candidate_spans: list[Span]


@dataclass(frozen=True, slots=True)
class Verdict:
    """The judgement of one pair.

    `score` says how surely the task's standard is met: rank by it. `meaning` is the probability
    that the meaning is kept, however close the wording. `rewording` is 0 for a copy and 1 for
    wholly new wording. `reasons` are codes, worst first, and empty on accept; `evidence` has one
    entry for each, in the same order.
    """

    decision: Decision
    score: float
    meaning: float
    rewording: float
    reasons: list[str]
    evidence: list[Evidence]
    signature: str

    def to_dict(self) -> dict[str, Any]:
        """The verdict as plain data, ready for JSON. Each span is a `[start, end]` list."""
        fields = asdict(self)
        for item in fields["evidence"]:
            for side in ("source_spans", "candidate_spans"):
                item[side] = [list(span) for span in item[side]]
        return fields
