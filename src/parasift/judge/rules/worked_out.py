"""Numbers that the other text doesn't state, but that follow from some that it does."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import chain, pairwise

from parasift.features.alignment import Support
from parasift.text.languages.english.language import English
from parasift.text.quantities.arithmetic import Derivation, Rate, derive, derive_at_rate
from parasift.text.quantities.elapsed import derive_moment
from parasift.text.quantities.nearness import is_same_limit
from parasift.text.quantities.search import Values
from parasift.text.quantities.values import Quantity
from parasift.text.quantities.working import Working, find_working
from parasift.text.reading import Passage
from parasift.text.span import Span

_WORDS = English.changes
# A row of a table has too many numbers for arithmetic on them to mean anything.
_MOST_IN_CLAIM = 8
# An answer may build on its own results for so many steps, from so many claims before or after.
_STEPS, _REACH = 3, 3


def find_worked_out(
    supports: Sequence[Support],
    known: Values,
    question: Sequence[Quantity] = (),
    *,
    both_ways: bool,
) -> dict[Support, list[Span]]:
    """For the claims of one text: the results, and the working and given numbers shown for them.

    `known` are the values of the whole other text.
    """
    spans: dict[Support, set[Span]] = {each: set() for each in supports}
    results: list[list[Quantity]] = [[] for _ in supports]
    new = [
        [each for each in own if not known.cover(each)] if len(own) <= _MOST_IN_CLAIM else []
        for own in (support.claim.quantities for support in supports)
    ]
    for _ in range(1 if both_ways else _STEPS):
        count = sum(map(len, results))
        for at, support in enumerate(supports):
            found = spans[support]
            for claimed in (each for each in new[at] if each.span not in found):
                near = [] if both_ways else results[max(0, at - _REACH) : at + _REACH + 1]
                given = [*question, *chain(*near)]
                shown = None if both_ways else _shown(claimed, support.claim, known, given)
                # Without working, only a total or a difference builds on other results.
                if not (is_derived(claimed, support.claim) or Values(given).cover(claimed)):
                    given = list(question)
                used = (
                    shown.operands
                    if shown
                    else _operands(claimed, support, known, given, both_ways)
                )
                if used:
                    found.update(each.span for each in new[at] if Values(used).cover(each))
                    found.update([claimed.span, shown.span if shown else claimed.span])
                    results[at].append(claimed)
        if count == sum(map(len, results)):
            break
    return {support: sorted(found) for support, found in spans.items()}


def _shown(
    claimed: Quantity, claim: Passage, known: Values, given: list[Quantity]
) -> Working | None:
    """The claim's own working for it, if that is right and makes up no number."""
    for working in find_working(claim.text, claim.quantities):
        is_grounded = (known.cover(each) or Values(given).cover(each) for each in working.operands)
        if working.gives(claimed) and all(is_grounded):
            return working
    return None


def _operands(
    claimed: Quantity, support: Support, known: Values, given: list[Quantity], both_ways: bool
) -> list[Quantity]:
    """The more numbers are tried, the likelier one fits by chance.

    So the wider support counts only for the sum of them all, or for a number that is given as a
    difference or a total. In a paraphrase, one text must give it in that way and the other not.
    """
    claim, focus = support.claim, support.focus
    if claimed.incidental:
        return []
    if claimed.bound and (same := [one for one in focus.quantities if is_same_limit(one, claimed)]):
        return same
    found = derive(claimed, [*given, *focus.quantities])
    if both_ways:
        said = Values(claim.quantities)
        replaced = [each for each in found.operands if not said.match(each)] if found else []
        is_theirs = any(is_derived(each, focus) for each in replaced)
        return replaced if is_derived(claimed, claim) != is_theirs else []
    # In "$240 a year", from "$20 a month", the claim itself says what the amount is for.
    others = [each for each in (*claim.quantities, *given) if each is not claimed]
    found = derive_at_rate(claimed, _rates(focus), others) or found
    found = found or derive(claimed, [*given, *filter(known.cover, claim.quantities)])
    found = found or _moment(claimed, support, known, given)
    if not found:
        wider = {each.span: each for text in (focus, *support.premises) for each in text.quantities}
        found = derive(claimed, [*given, *wider.values()])
        is_total = found and found.operation == "sum" and len(found.operands) > 2
        found = found if is_total or is_derived(claimed, claim) else None
    return list(found.operands) if found else []


def _moment(
    claimed: Quantity, support: Support, known: Values, given: list[Quantity]
) -> Derivation | None:
    """Not from a date that the claim has only put another in the place of."""
    claim, focus = support.claim, support.focus
    lead = _lead(claimed, claim)
    others = [each for each in focus.quantities if _lead(each, focus) != lead]
    operands = [*given, *others, *filter(known.cover, claim.quantities)]
    earlier = not _WORDS.EARLIER.isdisjoint(claim.stems | focus.stems)
    return derive_moment(claimed, [*{e.readings: e for e in operands}.values()], earlier=earlier)


def _lead(quantity: Quantity, passage: Passage) -> tuple[str, ...]:
    at = bisect_left(passage.items.starts, quantity.span.start)
    return passage.items.stems[max(0, at - 2) : at]


def _rates(passage: Passage) -> list[Rate]:
    return [
        (amount, basis)
        for amount, basis in pairwise(passage.quantities)
        if (per := _WORDS.PER.match(passage.text, amount.span.end))
        and basis.span.start <= per.end()
    ]


def is_derived(quantity: Quantity, passage: Passage) -> bool:
    """Whether it is given as a difference or a total."""
    start, end = quantity.span
    return bool(
        _WORDS.BEFORE_RELATIVE.search(passage.text, max(0, start - 30), start)
        or _WORDS.AFTER_RELATIVE.match(passage.text, end)
    )
