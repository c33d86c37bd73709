"""Numbers, dates, times and units, compared by value."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from parasift.features.alignment import Support
from parasift.judge.checks.negation import negators
from parasift.judge.findings import CERTAIN, Finding
from parasift.text.quantities.values import COUNT, Quantity
from parasift.text.reading import Passage

# Among more quantities than this, a rounded match means nothing.
_MANY = 200
_CALENDAR = frozenset(["date", "weekday", "near day"])


class Values:
    """The quantities of a passage, ready to be searched."""

    def __init__(self, passage: Passage) -> None:
        self._quantities = passage.quantities
        self._by_key: dict[object, list[Quantity]] = defaultdict(list)
        for quantity in self._quantities if len(self._quantities) > _MANY else ():
            for key in quantity.keys:
                self._by_key[key].append(quantity)

    def cover(self, claimed: Quantity) -> bool:
        return any(each.covers(claimed) for each in self._like(claimed))

    def match(self, quantity: Quantity) -> bool:
        return any(quantity.covers(each) or each.covers(quantity) for each in self._like(quantity))

    def _like(self, quantity: Quantity) -> list[Quantity]:
        if len(self._quantities) <= _MANY:
            return self._quantities
        return [each for key in quantity.keys for each in self._by_key.get(key, [])[:_MANY]]


def check_numbers(support: Support, premise: Values, claims: Values) -> Iterator[Finding]:
    """`premise` and `claims` are of the whole texts that the support was drawn from."""
    claim, focus = support.claim, support.focus
    unused = lost = None
    for claimed in claim.quantities:
        if near := [each for each in focus.quantities if each.covers(claimed)]:
            yield from _misplaced(claimed, near, support)
            continue
        if unused is None or lost is None:
            in_claim = Values(claim)
            unused = [each for each in focus.quantities if not in_claim.match(each)]
            lost = unused if support.is_whole else [one for one in unused if not claims.match(one)]
        stated = not support.is_whole and premise.cover(claimed)
        if stated:  # Said elsewhere in the premise, perhaps of something else.
            placed = (each for each in unused if _same_place(each, claimed, support))
            rival, weight = _rival(claimed, placed, support), 4.0
        elif rival := _rival(claimed, lost, support):
            weight = CERTAIN
        else:
            rival, weight = _rival(claimed, unused, support), 3.0
        if rival:
            doubtful = rival.incidental or claimed.incidental
            sure = not doubtful or _same_place(rival, claimed, support)
            yield Finding("number", [rival.span], [claimed.span], weight if sure else 2.0)
        elif not stated and not claimed.incidental:
            # "Weekend" or "all of them" may well stand for a weekday or a small count.
            minor = "weekday" in claimed.kinds or not claimed.is_cardinal
            yield Finding("adds", [], [claimed.span], 2.0 if minor else 3.0)


def _rival(claimed: Quantity, others: Iterable[Quantity], support: Support) -> Quantity | None:
    """The first rival in the same place, or else the first."""
    rivals = [each for each in others if _are_rivals(each, claimed)]
    if len(rivals) > 1:
        return next((each for each in rivals if _same_place(each, claimed, support)), rivals[0])
    return rivals[0] if rivals else None


def _are_rivals(known: Quantity, claimed: Quantity) -> bool:
    """Whether they give different values for what may be one thing."""
    one, other = known.kinds, claimed.kinds
    if known.incidental and claimed.incidental:
        return bool(one & other) and COUNT not in one | other
    if known.incidental or claimed.incidental:
        return bool(one & other)
    return bool(one & other) or _CALENDAR.isdisjoint(one | other)


def _before(quantity: Quantity, passage: Passage) -> str | None:
    """The stem just before it."""
    at = bisect_left(passage.items.starts, quantity.span.start)
    return passage.items.stems[at - 1] if at else None


def _after(quantity: Quantity, passage: Passage) -> str | None:
    at = bisect_left(passage.items.starts, quantity.span.end)
    return passage.items.stems[at] if at < len(passage.items.stems) else None


def _same_place(known: Quantity, claimed: Quantity, support: Support) -> bool:
    if COUNT not in known.kinds and known.kinds == claimed.kinds:
        return True
    for side in (_before, _after):
        if (stem := side(known, support.focus)) and stem == side(claimed, support.claim):
            return True
    return False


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
