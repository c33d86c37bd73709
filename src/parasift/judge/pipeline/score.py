"""Step 4: a scorer reads the claims, and what it says becomes each pair's assessment."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from parasift.features.gc_pause import collector_paused
from parasift.judge.findings import Finding
from parasift.judge.pipeline.align import AlignedClaim, align_claims
from parasift.judge.pipeline.asides import without_asides
from parasift.judge.pipeline.assessment import AssessedClaim, Assessment
from parasift.judge.pipeline.causes import causes_of
from parasift.judge.pipeline.check import check_pair
from parasift.judge.pipeline.combine import NO_DOUBT
from parasift.judge.pipeline.prepare import PreparedPair
from parasift.judge.rules.citations import (
    against_cited,
    check_citations,
    check_kept_citations,
    miscited,
)
from parasift.judge.scorers.scorer import ClaimScore, Scorer
from parasift.judge.signals.form import read_form
from parasift.judge.standard import Standard
from parasift.judge.tasks import Task
from parasift.judge.verdict import Side

Scores = dict[AlignedClaim, ClaimScore]
# The claims of a long answer are allowed some doubt. Once it fails, such a doubt is more often a
# second fault than not. These are log-odds for each e-fold of the number of claims.
_LENIENCE = 0.25


@dataclass(slots=True)
class CheckedPair:
    pair: PreparedPair
    claims: list[AlignedClaim]
    faults: list[Finding]
    cited: dict[AlignedClaim, AlignedClaim]
    """The claims that are also held against what they cite alone."""

    @property
    def asked(self) -> list[AlignedClaim]:
        return [*(claim for claim in self.claims if not claim.is_quoted), *self.cited.values()]


@dataclass(frozen=True, eq=False)
class ClaimAssessor:
    scorer: Scorer
    hashes: NDArray[np.uint64] = field(default_factory=lambda: np.empty(0, np.uint64))

    @property
    def digest(self) -> str:
        return self.scorer.digest

    @property
    def caveat(self) -> str | None:
        return self.scorer.caveat

    @property
    def languages(self) -> Collection[str]:
        return self.scorer.languages

    @property
    def has_encoder(self) -> bool:
        return self.scorer.has_encoder

    def assess(
        self, pairs: Sequence[PreparedPair], task: Task, standard: Standard
    ) -> list[Assessment]:
        with collector_paused():
            checked = [self.checked(pair, task) for pair in pairs]
        asked = [claim for each in checked for claim in each.asked]
        scores = dict(zip(asked, self.scorer.score(asked, task) if asked else (), strict=True))
        return [_assessment(each, scores, task) for each in checked]

    def checked(self, pair: PreparedPair, task: Task) -> CheckedPair:
        reader = self.scorer.for_pair(pair, task)
        claims = align_claims(pair, task, reader.embed)
        if reader.embed and not (task.both_ways or pair.candidate.language.is_english):
            claims, declined = without_asides(claims, reader.embed)
            if declined:
                return CheckedPair(pair, [], declined, {})
        faults = check_pair(pair, claims, task, reader.is_name)
        if task.both_ways:
            return CheckedPair(pair, claims, [*faults, *check_kept_citations(pair)], {})
        citing = [claim for claim in claims if claim.place.citations]
        faults += [fault for claim in citing for fault in check_citations(claim)]
        cited = {claim: narrowed for claim in citing if (narrowed := against_cited(claim))}
        return CheckedPair(pair, claims, faults, cited)


def _assessment(checked: CheckedPair, all_scores: Scores, task: Task) -> Assessment:
    failed = {claim: why for claim in checked.asked if (why := all_scores[claim].failure)}
    # The pair's other claims may still reject it, but one that has no answer may not.
    scores = {
        claim: ClaimScore(NO_DOUBT) if claim.is_quoted or claim in failed else all_scores[claim]
        for claim in checked.claims
    }
    claims = [
        AssessedClaim(claim, score.log_odds, decided_by=score.decided_by)
        for claim, score in scores.items()
    ]
    sharpness = min((score.sharpness for score in scores.values()), default=np.inf)
    assessment = Assessment(claims, sharpness, faults=checked.faults)
    assessment.faults += map(_failure, failed, failed.values())
    assessment.faults += [
        miscited(claim)
        for claim, narrowed in checked.cited.items()
        if all_scores[narrowed].log_odds < min(0, scores[claim].log_odds - 2)
        and scores[claim].log_odds > 0
        and failed.keys().isdisjoint((claim, narrowed))
    ]
    if task.both_ways:
        assessment.form = list(read_form(scores))
    if assessment.probability() < assessment.accept_from:
        _blame(assessment, checked.pair, scores)
    return assessment


def _failure(claim: AlignedClaim, why: str) -> Finding:
    finding = Finding(
        "uncertain", [], [claim.span], message=why, sure=False, factor=0.0, is_failure=True
    )
    return finding if claim.side == "candidate" else finding.reversed()


def _blame(assessment: Assessment, pair: PreparedPair, scores: Scores) -> None:
    """Give causes to the claims that fail, or else to the weakest."""
    weakest = min(each.log_odds for each in assessment.claims)
    lenience = 0 if pair.both_ways else _LENIENCE * math.log(len(scores))
    failing = [
        each
        for each in assessment.claims
        if each.log_odds < (lenience if scores[each.claim].marks else 0) or each.log_odds == weakest
    ]
    blamed = {each.claim: scores[each.claim] for each in failing}
    if _are_unrelated(pair, blamed, len(scores)):
        # Between unrelated texts, all else differs too, and isn't worth listing.
        assessment.faults = [each for each in assessment.faults if each.reason != "number"]
        for each in assessment.claims:
            each.causes = [
                Finding("unrelated", pair.source.whole.spans, pair.candidate.whole.spans)
            ]
        return
    by_span = {(claim.side, claim.span): claim for claim in blamed}
    for each in failing:
        other: Side = "source" if each.claim.side == "candidate" else "candidate"
        spans = each.claim.support.focus.spans
        opposite = [by_span[other, span] for span in spans if (other, span) in by_span]
        each.causes = causes_of(each.claim, blamed, opposite)


def _are_unrelated(pair: PreparedPair, blamed: Scores, claims: int) -> bool:
    """Next to nothing is supported, and the texts have hardly a word or a sense in common."""
    source, candidate = (text.content for text in pair.wholes)
    shared = len(source & candidate) >= 0.2 * min(len(source), len(candidate))
    reasons = {each.reason for claim in blamed for each in claim.findings}
    if len(blamed) <= 0.8 * claims or (shared and "contradiction" in reasons):
        return False
    opinions = [each.outputs["unrelated"] for each in blamed.values() if each.outputs]
    if opinions and pair.both_ways:
        return min(opinions) > (1 if shared else -1)
    if reasons - {"adds"}:
        return False
    return not shared and pair.is_english and (pair.both_ways or len(candidate) > 5)
