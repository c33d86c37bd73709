"""Step 6: the user's standard, applied. Nothing else looks at `allow` or at a threshold."""

from dataclasses import dataclass, field, replace

from parasift.judge.findings import Finding
from parasift.judge.pipeline.assessment import AssessedClaim, Assessment
from parasift.judge.pipeline.prepare import PreparedPair, SkippedPair
from parasift.judge.rules.form import FACTORS, check_form, least_rewording, rewording_factor
from parasift.judge.standard import Standard
from parasift.judge.tasks import Task
from parasift.judge.verdict import Decision

# The faults that leave the meaning alone.
_OF_FORM = frozenset([*FACTORS, "citation", "refusal", "uncertain"])


@dataclass(slots=True)
class Outcome:
    score: float
    meaning: float
    findings: list[Finding]
    """The faults that count. With none, the pair is accepted."""
    claims: list[AssessedClaim] = field(default_factory=list)
    """Each with only the causes that count."""
    ruled: list[Finding] = field(default_factory=list)
    """Those of the findings that a rule found in some claim."""

    @property
    def decision(self) -> Decision:
        if not self.findings:
            return "accept"
        return "reject" if any(finding.sure for finding in self.findings) else "review"


def decide(pair: PreparedPair, assessment: Assessment, task: Task, standard: Standard) -> Outcome:
    allow = standard.allow
    meaning = assessment.meaning
    if meaning is None:
        lowering = [
            each.factor
            for each in assessment.faults
            if each.reason not in _OF_FORM or each.is_failure
        ]
        meaning = assessment.probability() * min(lowering, default=1.0)

    found = [*check_form(pair, task, standard, assessment.form), *assessment.faults]
    faults = [each for each in found if each.reason not in allow or each.is_failure]
    score, causes, claims = _permitted(assessment, allow)
    score *= min((each.factor for each in faults), default=1.0)
    if "near_copy" not in allow:
        least = least_rewording(task, standard, learnt=assessment.form is None)
        score *= rewording_factor(pair, least)
    if any(each.sure for each in faults):  # A doubt is not worth listing beside a fault.
        causes = [
            each for each in causes if each.reason != "uncertain" or assessment.whole is not None
        ]
    ruled = [each for each in assessment.faults if each.reason not in allow or each.is_failure]
    return Outcome(score, meaning, [*faults, *causes], claims, ruled)


def decide_skipped(pair: SkippedPair, standard: Standard, threshold: float | None) -> Outcome:
    """A refusal claims nothing, so none of its meaning is wrong."""
    meaning = float(pair.finding.reason == "refusal")
    if pair.finding.reason in standard.allow and (threshold is None or meaning >= threshold):
        return Outcome(meaning, meaning, [])
    return Outcome(0.0, meaning, [pair.finding])


def held_to(threshold: float, outcome: Outcome) -> Outcome:
    """The score alone decides: no findings at the threshold or above, and below it at least one."""
    if any(each.is_failure for each in outcome.findings):
        return outcome
    if outcome.score >= threshold:
        claims = [replace(each, causes=[]) for each in outcome.claims]
        return replace(outcome, findings=[], claims=claims, ruled=[])
    doubts = [each for each in outcome.findings if each.reason == "uncertain"]
    if outcome.findings and not doubts:
        return outcome
    message = (
        f"The score, {outcome.score:.6g}, is under the threshold of {threshold} for this precision."
    )
    under = Finding("uncertain", message=message, sure=not doubts or doubts[0].sure)
    return replace(outcome, findings=[under, *outcome.findings])


def _permitted(
    assessment: Assessment, allow: frozenset[str]
) -> tuple[float, list[Finding], list[AssessedClaim]]:
    """The probability with allowed faults forgiven, the causes that remain, and the claims."""

    def counted(causes: list[Finding]) -> list[Finding]:
        return [each for each in causes if each.reason not in allow]

    unforgiven = [each for each in assessment.claims if not each.causes or counted(each.causes)]
    score = assessment.probability(unforgiven)
    doubtful = score >= assessment.review_from
    passes = score >= assessment.accept_from or (doubtful and "uncertain" in allow)
    if assessment.whole is not None:
        causes = [] if passes else counted(assessment.causes)
        if score < assessment.accept_from and not causes:
            score = max(assessment.meaning or 0, assessment.accept_from)
        return score, [replace(each, sure=each.sure and not doubtful) for each in causes], []

    claims = [
        replace(each, causes=[] if passes else counted(each.causes)) for each in assessment.claims
    ]
    for each in claims if doubtful else ():
        each.causes = [_doubt(cause) for cause in each.causes[:1]]
    causes = [
        cause for each in sorted(claims, key=lambda each: each.log_odds) for cause in each.causes
    ]
    if not (passes or causes):  # What was forgiven was not all that lowered it.
        causes = counted([Finding("uncertain", sure=False)])
    return score, causes, claims


def _doubt(cause: Finding) -> Finding:
    return replace(cause, reason="uncertain", message=None, sure=False)
