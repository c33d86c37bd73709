"""What is wrong with a claim that fails: the marked words, named by the checks where they agree."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace

from parasift.judge.findings import STRONG, Finding
from parasift.judge.pipeline.align import AlignedClaim
from parasift.judge.scorers.scorer import ClaimScore, Mark
from parasift.judge.signals.overlap import novel_spans
from parasift.text.span import Span

# Beside a claim's surest mark, one of another kind must be this sure to be a second fault.
_SECOND_FAULT = 1.5
# A longer mark than this is of more than a phrase.
_CLAUSE_CHARACTERS = 30
# The least probability of a kind of fault at which a weak check may name it.
_SOME_SIGN = 0.1
_ONE_SIDED = ("adds", "omits")

Blamed = Mapping[AlignedClaim, ClaimScore]


def causes_of(
    claim: AlignedClaim, blamed: Blamed, opposite: Sequence[AlignedClaim]
) -> list[Finding]:
    """`opposite` are the failing claims in its support. A true conflict fails from both sides."""
    score = blamed[claim]
    if score.marks:
        theirs = [mark for each in opposite for mark in (blamed[each].marks or ())[:1]]
        causes = _of_marks(claim, score.marks, theirs)
    else:
        causes = _of_findings(
            claim, score.cause, conflicts=bool(opposite) or not claim.pair.both_ways
        )
    several = len(claim.own.places) > 1
    placed = [
        replace(
            each,
            claim=(claim.side, claim.span) if several else None,
            nearest=[] if claim.pair.both_ways else _nearest(claim, each),
        )
        for each in causes
    ]
    return placed if claim.side == "candidate" else [each.reversed() for each in placed]


def _nearest(claim: AlignedClaim, cause: Finding) -> list[Span]:
    """The sentences of its support. First comes the one with most of the words around the fault."""
    start, end = cause.candidate[0] if cause.candidate else claim.span
    items, reach = claim.sentence.items, _CLAUSE_CHARACTERS // 2
    first, last = (bisect_left(items.starts, at) for at in (start - reach, end + reach))
    around, content = set(items.stems[first:last]), claim.sentence.content
    support = sorted(
        claim.focus_sentences,
        key=lambda each: (-len(each.content & around), -len(each.content & content)),
    )
    return [each.spans[0] for each in support]


def _of_marks(claim: AlignedClaim, marks: Sequence[Mark], theirs: Sequence[Mark]) -> list[Finding]:
    narrow = [mark for mark in marks if not _is_invented(claim, mark)]
    named = [each for each in _naming(claim, narrow) if _agrees(each, narrow, theirs)]
    unnamed = [
        mark
        for mark in marks
        if mark not in narrow
        or not any(mark.span.overlaps(span) for each in named for span in each.candidate)
    ]
    if not unnamed:
        return named
    counterpart = max(theirs, key=lambda mark: mark.log_odds, default=None)
    # Moved or denied words make their whole clause look wrong, so a named fault takes those too.
    sprawls = any(each.reason in ("roles", "negation", "unrelated") for each in named)
    kinds: dict[str, list[Mark]] = {}
    for mark in unnamed:
        is_first = mark is marks[0] and not sprawls
        if is_first or (mark.log_odds > _SECOND_FAULT and not sprawls):
            kinds.setdefault(_kind(claim, mark, counterpart), []).append(mark)
        elif kinds:
            next(iter(kinds.values())).append(mark)
    for kind, own in kinds.items():
        other = [counterpart.span] if counterpart and kind != "adds" and own[0] is marks[0] else []
        named.append(Finding(kind, other, [mark.span for mark in own], weight=own[0].log_odds))
    return named


def _is_invented(claim: AlignedClaim, mark: Mark) -> bool:
    """A whole clause from nowhere. A "not" or a name that it happens to hold is not its fault."""
    is_long = mark.span.end - mark.span.start > _CLAUSE_CHARACTERS
    return is_long and not claim.pair.both_ways and mark.kinds["adds"] > 0.5


def _naming(claim: AlignedClaim, marks: Sequence[Mark]) -> list[Finding]:
    """A text that may leave things out often has a "not" of its own, and is none the worse."""
    if claim.pair.both_ways or any(mark.kinds["negation"] > _SOME_SIGN for mark in marks):
        return claim.findings
    return [each for each in claim.findings if each.reason != "negation" or each.weight >= STRONG]


def _agrees(finding: Finding, marks: Sequence[Mark], theirs: Sequence[Mark]) -> bool:
    """Whether the model doubts the same words, or sees that kind of fault."""
    here = any(mark.span.overlaps(span) for mark in marks for span in finding.candidate)
    there = any(mark.span.overlaps(span) for mark in theirs for span in finding.source)
    if finding.reason in _ONE_SIDED:  # Such as a hedge that was lost.
        return finding.weight >= STRONG - 1 and (here or there)
    if finding.weight >= STRONG:
        is_sure = finding.weight >= 2 * STRONG or finding.reason in ("roles", "negation")
        return here or there or is_sure or not finding.candidate
    return (here or there) and (finding.weight > 1 or finding.reason == "negation")


def _kind(claim: AlignedClaim, mark: Mark, counterpart: Mark | None) -> str:
    """The two sides of one conflict get one name. What fails from one side is only said by it."""
    others = counterpart.kinds if counterpart else {}
    kind = max(mark.kinds, key=lambda kind: mark.kinds[kind] + others.get(kind, 0))
    if kind == "negation" and not any(each.reason == kind for each in claim.findings):
        kind = "contradiction"
    is_alone = claim.pair.both_ways and claim.pair.is_short and not counterpart
    return "adds" if is_alone and kind == "contradiction" else kind


def _of_findings(claim: AlignedClaim, cause: str | None, *, conflicts: bool) -> list[Finding]:
    """For a model that marks no words."""
    least = 0 if cause and conflicts else 1 if conflicts else STRONG
    named = [
        each for each in claim.findings if each.reason not in _ONE_SIDED and each.weight > least
    ]
    one_sided = [each for each in claim.findings if each.reason in _ONE_SIDED]
    if named:
        return named + [each for each in one_sided if each.weight >= STRONG]
    novel = [span for span in novel_spans(claim.support) if span.overlaps(claim.span)]
    reason = cause if cause and conflicts and cause != "unrelated" else "adds"
    return [*one_sided, Finding(reason, [], novel or [claim.span], weight=0)]
