"""Step 3: what the rules find for certain, and the signals that the combiner will weigh."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

from parasift.cancellation import checkpoint
from parasift.features.alignment import Support
from parasift.judge.findings import CERTAIN, STRONG, Finding
from parasift.judge.pipeline.align import AlignedClaim
from parasift.judge.pipeline.circumstances import restated
from parasift.judge.pipeline.prepare import PreparedPair
from parasift.judge.rules.foreign_quantities import NumberedText, check_foreign_numbers
from parasift.judge.rules.quantities import changes_a_value, check_numbers
from parasift.judge.rules.slots import check_slots
from parasift.judge.rules.symbols import check_symbols
from parasift.judge.rules.worked_out import find_worked_out
from parasift.judge.rules.wrappers import check_refusal
from parasift.judge.signals.arithmetic import check_arithmetic
from parasift.judge.signals.names import Mentions, NameTest, check_names
from parasift.judge.signals.negation import check_negation
from parasift.judge.signals.opposites import check_opposites
from parasift.judge.signals.order import check_order
from parasift.judge.signals.overlap import coverage, repeats, shared_pairs
from parasift.judge.signals.questions import check_questions
from parasift.judge.signals.roles import check_roles
from parasift.judge.signals.strength import check_modality, check_strength
from parasift.judge.tasks import Task
from parasift.judge.verdict import Side
from parasift.text.languages.english.language import English
from parasift.text.span import Span

# The checks whose heaviest finding is a signal, under the same name.
CHECKS = (
    *("numbers", "negation", "names", "roles", "order", "opposites"),
    *("strength", "modality", "questions", "arithmetic"),
)
# Two languages share next to no words, so a translation is given the overlap of a usual rewrite.
_TRANSLATED = {"words": 0.7, "pairs": 0.35}
# As logarithms of the number of a text's claims.
_USUAL_LENGTH, _LONGEST = math.log(6), math.log(30)


def check_pair(
    pair: PreparedPair, claims: Sequence[AlignedClaim], task: Task, is_name: NameTest
) -> list[Finding]:
    """Gives the certain faults, and leaves each claim its findings and signals."""
    source, candidate = pair.wholes
    faults = list(
        check_slots(source, candidate, may_omit=not task.both_ways, question=pair.question)
    )
    symbols = check_symbols(source, candidate, both_ways=task.both_ways)
    faults += [each for each in symbols if each.weight >= CERTAIN]
    if pair.is_copy and not changes_a_value(source, candidate):
        return faults
    if pair.is_english and task.both_ways:
        faults += check_refusal(source, candidate)
        faults += [each.reversed() for each in check_refusal(candidate, source)]
    elif not pair.is_english and task.strict:
        faults += _foreign_numbers(pair, claims, task)

    work_out(pair, claims)
    mentions = {id(text): Mentions(text.whole, is_name) for text in (pair.source, pair.candidate)}
    length = math.log(max(1, sum(not claim.is_quoted for claim in claims) / (1 + task.both_ways)))
    lengths = {"length": length, "extra_length": extra_length({}, length)}
    by_support: dict[Support, list[AlignedClaim]] = {}
    for claim in claims:
        by_support.setdefault(claim.support, []).append(claim)
    for support, sharing in by_support.items():
        checkpoint()
        first = sharing[0]
        if first.is_quoted and not pair.is_copy:
            continue
        overlap = {"words": coverage(support), "pairs": shared_pairs(support)}
        for claim in sharing:
            claim.signals |= lengths | (_TRANSLATED if pair.is_translated else overlap)
        if not pair.is_english:
            continue
        for name, finding in _findings(
            sharing, task, mentions[id(first.other)], mentions[id(first.own)]
        ):
            owner = _owner(finding, sharing)
            owner.findings.append(finding)
            if finding.weight < CERTAIN:
                owner.signals[name] = max(owner.signals.get(name, 0), finding.weight)
                owner.signals["extra_length"] = extra_length(owner.signals, length)
            elif task.strict:
                faults.append(finding if owner.side == "candidate" else finding.reversed())
    return faults


def _foreign_numbers(
    pair: PreparedPair, claims: Sequence[AlignedClaim], task: Task
) -> Iterator[Finding]:
    """Gives the conflicts, and leaves each doubt to the claim that it lies in."""
    numbered = (
        NumberedText(each.whole.text, each.language.code, each.whole.quantities)
        for each in (pair.source, pair.candidate)
    )
    sides = {side: [each for each in claims if each.side == side] for side in get_args(Side)}
    for finding in check_foreign_numbers(*numbered, both_ways=task.both_ways):
        if finding.weight >= CERTAIN:
            yield finding
            continue
        own = sides["candidate" if finding.candidate else "source"]
        doubt = finding if finding.candidate else finding.reversed()
        at = bisect_right(own, doubt.candidate[0].start, key=lambda claim: claim.span.start) - 1
        if at >= 0 and own[at].span.overlaps(doubt.candidate[0]):
            own[at].findings.append(doubt)
            own[at].signals["numbers"] = doubt.weight


def extra_length(signals: Mapping[str, float], length: float) -> float:
    """A long text is allowed its chance doubts by this, but a strong finding is no such doubt.

    It stops growing at the longest texts that it was fitted on, or it would hide any fault.
    """
    if any(signals.get(name, 0) >= STRONG for name in CHECKS):
        return 0.0
    return max(min(length, _LONGEST) - _USUAL_LENGTH, 0.0)


def work_out(pair: PreparedPair, claims: Sequence[AlignedClaim]) -> None:
    """Note each claim's numbers that the other text doesn't have, but that follow from it."""
    for text, other in ((pair.candidate, pair.source), (pair.source, pair.candidate)):
        own = [claim for claim in claims if claim.own is text and not claim.is_quoted]
        if own and text.whole.quantities and pair.is_english:
            supports = list(dict.fromkeys(claim.support for claim in own))
            question = pair.question_quantities
            found = find_worked_out(supports, other.values, question, both_ways=pair.both_ways)
            for claim in own:
                claim.worked_out = list(filter(claim.span.overlaps, found[claim.support]))
                claim.worked_out += _items_named(claim)


def _items_named(claim: AlignedClaim) -> Iterator[Span]:
    """The "14" of "under Section 14", if the claim's support is an item with that number."""
    named, focus = English.changes.PART, claim.support.focus
    parts = list(named.finditer(claim.own.whole.text, *claim.span))
    # An item that refers to another may be misquoted.
    if parts and {part[1] for part in parts}.issuperset(named.findall(focus.written)):
        numbers = {claim.other.places[at].number for at in claim.other.positions(focus)}
        yield from (Span(*part.span(1)) for part in parts if part[1] in numbers)


def _findings(
    sharing: list[AlignedClaim], task: Task, premise: Mentions, own: Mentions
) -> Iterator[tuple[str, Finding]]:
    """For the claims that share one support."""
    claim = sharing[0]
    support, pair = claim.support, claim.pair
    found = {
        "numbers": check_numbers(
            support,
            claim.other.values,
            claim.own.values,
            both_ways=task.both_ways,
            question=pair.question_quantities,
            explained=[span for each in sharing for span in each.worked_out]
            + restated(pair.circumstances, support.claim),
        )
    }
    if not task.both_ways:
        found["arithmetic"] = check_arithmetic(support, claim.focus_sentences, pair.circumstances)
    if not repeats(support):
        found |= {
            "negation": check_negation(support),
            "names": check_names(support, premise, own),
            "roles": check_roles(support, own),
            "order": check_order(support),
            "opposites": check_opposites(support),
            "strength": check_strength(support),
            "modality": check_modality(support),
        }
        if task.both_ways and support.is_whole:
            found["questions"] = check_questions(support.focus, support.claim)
    return ((name, finding) for name, findings in found.items() for finding in findings)


def _owner(finding: Finding, claims: list[AlignedClaim]) -> AlignedClaim:
    """The sentences of a short text are checked together."""
    owners = (each for each in claims if any(map(each.span.overlaps, finding.candidate)))
    return next(owners, claims[0])
