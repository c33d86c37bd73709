"""From a pair's claims and findings to its probability, and the names of its faults."""

from dataclasses import dataclass, replace
from statistics import fmean

from parasift.features.alignment import Support
from parasift.judge.findings import Assessment, Finding, probability
from parasift.judge.support import Backing, Respelling, coverage, new_stems, unused
from parasift.text.span import Span

# The log-odds of support from which a claim passes, and below which it fails. Between is review.
_PASS, _FAIL = 0.0, -0.8
# The log-odds for a copy, or for a claim whose faults are all allowed.
_NO_DOUBT = 7.0
# A finding this heavy names a fault, whatever the model makes of the claim.
_STRONG = 4.0
# A finding this heavy is so seldom wrong that it counts in full against any model.
_SURE = 8.0
# The faults that can be put right in the claim, so that the model can look past an allowed one.
_MENDABLE = frozenset(["number", "name"])
_ONE_SIDED = frozenset(["adds", "omits"])


@dataclass(slots=True)
class Claim:
    support: Support
    findings: list[Finding]
    backward: bool
    """True for a sentence of the source, held against the candidate."""
    in_summary: bool = False
    backing: Backing = Backing(0)  # noqa: RUF009
    mended: Backing | None = None

    @property
    def log_odds(self) -> float:
        return self.backing.log_odds - _weight(self.findings, self.backing.heed)

    @property
    def is_doubted(self) -> bool:
        """By the model alone."""
        return self.backing.log_odds < _FAIL

    def mends(self, allow: frozenset[str]) -> Respelling:
        return {
            wrong: right.of(self.support.focus.text)
            for finding in self.findings
            if finding.reason in _MENDABLE & allow
            for wrong, right in zip(finding.candidate, finding.source, strict=False)
        }

    def oriented(self, finding: Finding) -> Finding:
        if self.in_summary:
            return replace(finding, nearest=self.support.focus.spans)
        return finding.reversed() if self.backward else finding


def weigh(claims: list[Claim], whole: list[Finding], allow: frozenset[str]) -> Assessment:
    """`whole` are the findings that belong to no one claim."""
    odds = [claim.log_odds for claim in claims]
    meaning = min(odds or [_NO_DOUBT]) - _weight(whole)
    if meaning >= _PASS:
        return Assessment(probability(meaning), probability(meaning), [])
    faults = [finding for finding in whole if finding.reason not in allow]
    if any(finding.reason == "unrelated" for finding in whole):
        # Between unrelated texts, all else differs too, and isn't worth listing.
        permitted = meaning if faults else -meaning
        return Assessment(probability(meaning), probability(permitted), faults)

    conflicts = _conflicts(claims, odds)
    judged = [_judge_claim(claim, conflicts[at], allow) for at, claim in enumerate(claims)]
    permitted = min([log_odds for log_odds, _ in judged] or [_NO_DOUBT]) - _weight(faults)
    faults += [fault for _, found in judged for fault in found]
    sure = [fault for fault in faults if fault.sure]
    return Assessment(probability(meaning), probability(permitted), sure or faults)


def on_the_whole(claims: list[Claim]) -> list[Claim]:
    """For `gist`: the checks only explain, and the weakest claim is lifted to the mean."""
    if not claims:
        return []
    odds = [claim.backing.log_odds for claim in claims]
    lift = fmean(odds, [len(claim.support.claim.written) for claim in claims]) - min(odds)
    return [
        Claim(
            claim.support,
            [replace(each, weight=0) for each in claim.findings if each.weight >= _STRONG],
            claim.backward,
            backing=claim.backing._replace(log_odds=claim.backing.log_odds + lift),
        )
        for claim in claims
    ]


def _weight(findings: list[Finding], heed: float = 1.0) -> float:
    """Findings with one reason are mostly one fault seen twice, so only the heaviest counts."""
    if not findings:
        return 0
    heaviest: dict[str, float] = {}
    for finding in findings:
        if finding.weight > heaviest.get(finding.reason, 0):
            heaviest[finding.reason] = finding.weight
    return sum([each if each >= _SURE else each * heed for each in sorted(heaviest.values())])


def _judge_claim(
    claim: Claim, conflict: bool, allow: frozenset[str]
) -> tuple[float, list[Finding]]:
    """The claim's log-odds by the user's standard, and its faults that they don't allow."""
    backing = claim.mended or claim.backing
    findings = counted = claim.findings
    if allow:
        findings = [each for each in findings if each.reason not in _MENDABLE & allow]
        counted = [each for each in findings if claim.oriented(each).reason not in allow]
    log_odds = backing.log_odds - _weight(counted, backing.heed)
    if log_odds >= _PASS:
        return log_odds, []
    causes = map(claim.oriented, _causes(claim, backing, findings, conflict))
    faults = [cause for cause in causes if cause.reason not in allow]
    if faults and log_odds >= _FAIL:
        doubt = replace(faults[0], reason="uncertain", message=None, sure=False)
        return log_odds, [] if "uncertain" in allow else [doubt]
    return (log_odds, faults) if faults else (_NO_DOUBT, [])


def _conflicts(claims: list[Claim], odds: list[float]) -> list[bool]:
    """A true conflict fails from both sides. What fails from one is only said by one text."""
    if not any(claim.backward for claim in claims):
        return [True] * len(claims)
    opposed = {
        (not claim.backward, span)
        for claim, log_odds in zip(claims, odds, strict=True)
        if log_odds < _PASS
        for span in claim.support.focus.spans
    }
    return [(claim.backward, claim.support.claim.spans[0]) in opposed for claim in claims]


def _causes(
    claim: Claim, backing: Backing, findings: list[Finding], conflict: bool
) -> list[Finding]:
    """What is wrong with a claim that fails."""
    support = claim.support
    # The model calls any sentence on another subject a contradiction.
    on_subject = len(support.premises) == 1 or coverage(support) > 0.3
    denied = backing.cause if conflict and on_subject else None
    if denied == "unrelated" and len(support.premises) > 1:
        denied = None  # Within a passage, a sentence on something else is an addition.
    named = [
        finding
        for finding in findings
        if finding.reason not in _ONE_SIDED
        and (denied or finding.weight > (1 if conflict else _STRONG))
    ]
    one_sided = [finding for finding in findings if finding.reason in _ONE_SIDED]
    if any(finding.weight >= _STRONG for finding in (*named, *one_sided)):
        named = [finding for finding in named if finding.weight > 1]  # The rest were guesses.
    elif denied and all(finding.weight <= 1 for finding in named):
        old = [word.span for word in unused(support)] or support.focus.spans
        named.append(Finding(denied, old, _new(support)))
    if named:
        return named + [finding for finding in one_sided if finding.weight >= _STRONG]
    if backing.log_odds < _PASS or not one_sided:
        one_sided.append(Finding("adds", [], list(backing.strange) or _new(support)))
    return one_sided


def _new(support: Support) -> list[Span]:
    return support.claim.spans_of(new_stems(support)) or support.claim.spans
