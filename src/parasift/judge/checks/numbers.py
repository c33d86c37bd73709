"""Numbers, dates, times and units, compared by value."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from parasift.features.alignment import Support
from parasift.judge.checks.negation import negators
from parasift.judge.findings import CERTAIN, Finding
from parasift.text.quantities.search import Values
from parasift.text.quantities.values import COUNT, Quantity
from parasift.text.reading import Passage

_CALENDAR = frozenset(["date", "weekday", "near day"])


@dataclass(slots=True)
class _Placed:
    """A quantity, with the stems just before and just after it."""

    quantity: Quantity
    kinds: set[str]
    before: str | None
    after: str | None

    @classmethod
    def of(cls, quantity: Quantity, passage: Passage) -> "_Placed":
        return cls(quantity, quantity.kinds, _before(quantity, passage), _after(quantity, passage))


def check_numbers(support: Support, premise: Values, claims: Values) -> Iterator[Finding]:
    """`premise` and `claims` are of the whole texts that the support was drawn from."""
    claim, focus = support.claim, support.focus
    if not claim.quantities:
        return
    in_focus = premise if support.is_whole else Values(focus.quantities)
    unused = lost = None
    for claimed in claim.quantities:
        if near := in_focus.covering(claimed):
            yield from _misplaced(claimed, near, support)
            continue
        if unused is None or lost is None:
            unused, lost = _unmatched(support, claims)
        placed = _Placed.of(claimed, claim)
        stated = not support.is_whole and premise.cover(claimed)
        if stated:  # Said elsewhere in the premise, perhaps of something else.
            rival, weight = next(_rivals_in_place(placed, unused), None), 4.0
        elif rival := _rival(placed, lost):
            weight = CERTAIN
        else:
            rival, weight = _rival(placed, unused), 3.0
        if rival:
            doubtful = rival.quantity.incidental or claimed.incidental
            sure = not doubtful or _same_place(rival, placed)
            yield Finding("number", [rival.quantity.span], [claimed.span], weight if sure else 2.0)
        elif not stated and not claimed.incidental:
            # "Weekend" or "all of them" may well stand for a weekday or a small count.
            minor = "weekday" in placed.kinds or not claimed.is_cardinal
            yield Finding("adds", [], [claimed.span], 2.0 if minor else 3.0)


def _unmatched(support: Support, claims: Values) -> tuple[list[_Placed], list[_Placed]]:
    """The support's quantities that the claim lacks, and those that its whole text lacks."""
    focus, in_claim = support.focus, Values(support.claim.quantities)
    unused = [_Placed.of(each, focus) for each in focus.quantities if not in_claim.match(each)]
    if support.is_whole:
        return unused, unused
    return unused, [each for each in unused if not claims.match(each.quantity)]


def _rival(claimed: _Placed, others: list[_Placed]) -> _Placed | None:
    """The first rival in the same place, or else the first."""
    rivals = (each for each in others if _are_rivals(each, claimed))
    return next(chain(_rivals_in_place(claimed, others), rivals), None)


def _rivals_in_place(claimed: _Placed, others: list[_Placed]) -> Iterator[_Placed]:
    return (each for each in others if _same_place(each, claimed) and _are_rivals(each, claimed))


def _are_rivals(known: _Placed, claimed: _Placed) -> bool:
    """Whether they give different values for what may be one thing."""
    alike, kinds = bool(known.kinds & claimed.kinds), known.kinds | claimed.kinds
    if known.quantity.incidental and claimed.quantity.incidental:
        return alike and COUNT not in kinds
    if known.quantity.incidental or claimed.quantity.incidental:
        return alike
    return alike or _CALENDAR.isdisjoint(kinds)


def _same_place(known: _Placed, claimed: _Placed) -> bool:
    return bool(
        (known.before and known.before == claimed.before)
        or (known.after and known.after == claimed.after)
        or (COUNT not in known.kinds and known.kinds == claimed.kinds)
    )


def _before(quantity: Quantity, passage: Passage) -> str | None:
    at = bisect_left(passage.items.starts, quantity.span.start)
    return passage.items.stems[at - 1] if at else None


def _after(quantity: Quantity, passage: Passage) -> str | None:
    at = bisect_left(passage.items.starts, quantity.span.end)
    return passage.items.stems[at] if at < len(passage.items.stems) else None


def _misplaced(claimed: Quantity, equal: list[Quantity], support: Support) -> Iterator[Finding]:
    """The value is there, but as the opposite limit, or counting something else."""
    claim, focus = support.claim, support.focus
    opposed = claimed.bound and all(each.bound not in (None, claimed.bound) for each in equal)
    # "Must not exceed 5" agrees with "at most 5".
    if opposed and len(negators(claim)) == len(negators(focus)):
        yield Finding("number", [equal[0].phrase], [claimed.phrase], 8.0)
        return
    if claimed.incidental or len(equal) == len(focus.quantities):
        return
    counted = _after(claimed, claim)
    if counted not in claim.content:
        return
    for each in equal:
        if (there := _after(each, focus)) == counted or there not in claim.content:
            return
    if counting := [each for each in focus.quantities if _after(each, focus) == counted]:
        yield Finding("number", [counting[0].span], [claimed.span], 7.0)


def changes_a_value(source: Passage, candidate: Passage) -> bool:
    """Whether a copy's numbers differ all the same. Punctuation alone can: "1.5" is not "15"."""
    if len(source.quantities) != len(candidate.quantities):
        return False
    pairs = zip(source.quantities, candidate.quantities, strict=True)
    return any(not (one.covers(other) and other.covers(one)) for one, other in pairs)
