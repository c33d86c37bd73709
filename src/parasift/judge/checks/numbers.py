"""Numbers, dates, times and units, compared by value."""

from bisect import bisect_left
from collections.abc import Iterator

from parasift.features.alignment import Support
from parasift.judge.checks.negation import negators
from parasift.judge.findings import CERTAIN, Finding
from parasift.text.quantities.values import COUNT, Quantity
from parasift.text.reading import Passage


def check_numbers(support: Support, premise: Passage, claims: Passage) -> Iterator[Finding]:
    """`premise` and `claims` are the whole texts that the support was drawn from."""
    claim, focus = support.claim, support.focus
    unused = [each for each in focus.quantities if not _has_match(each, claim)]
    for claimed in claim.quantities:
        if near := [each for each in focus.quantities if each.covers(claimed)]:
            yield from _misplaced(claimed, near, support)
            continue
        stated = any(each.covers(claimed) for each in premise.quantities_like(claimed))
        rivals = [each for each in unused if _are_rivals(each, claimed, support)]
        if stated:  # Said elsewhere in the premise, perhaps of something else.
            rivals = [each for each in rivals if _same_place(each, claimed, support)]
            weight = 4.0
        else:
            lost = [each for each in rivals if not _has_match(each, claims)]
            rivals, weight = (lost, CERTAIN) if lost else (rivals, 3.0)
        if rivals:
            rival = max(rivals, key=lambda each: _same_place(each, claimed, support))
            doubtful = rival.incidental or claimed.incidental
            sure = not doubtful or _same_place(rival, claimed, support)
            yield Finding("number", [rival.span], [claimed.span], weight if sure else 2.0)
        elif not stated and not claimed.incidental:
            # "Weekend" or "all of them" may well stand for a weekday or a small count.
            minor = "weekday" in claimed.kinds or not claimed.is_cardinal
            yield Finding("adds", [], [claimed.span], 2.0 if minor else 3.0)


def _has_match(quantity: Quantity, passage: Passage) -> bool:
    alike = passage.quantities_like(quantity)
    return any(quantity.covers(each) or each.covers(quantity) for each in alike)


def _are_rivals(known: Quantity, claimed: Quantity, support: Support) -> bool:
    """Whether they give different values for what may be one thing."""
    kinds = known.kinds | claimed.kinds
    if known.incidental and claimed.incidental:
        return bool(known.kinds & claimed.kinds) and COUNT not in kinds
    if known.incidental or claimed.incidental:
        return bool(known.kinds & claimed.kinds)
    calendar = {"date", "weekday", "near day"}
    return bool(known.kinds & claimed.kinds) or not kinds & calendar


def _neighbours(quantity: Quantity, passage: Passage) -> tuple[str | None, str | None]:
    """The stems just before and just after it."""
    items, (start, end) = passage.items, quantity.span
    before = bisect_left(items, start, key=lambda item: item.span.start) - 1
    after = bisect_left(items, end, key=lambda item: item.span.start)
    return items[before].stem if before >= 0 else None, items[after].stem if items[after:] else None


def _same_place(known: Quantity, claimed: Quantity, support: Support) -> bool:
    if COUNT not in known.kinds and known.kinds == claimed.kinds:
        return True
    mine, theirs = _neighbours(known, support.focus), _neighbours(claimed, support.claim)
    return any(one == other and one for one, other in zip(mine, theirs, strict=True))


def _misplaced(claimed: Quantity, equal: list[Quantity], support: Support) -> Iterator[Finding]:
    """The value is there, but as the opposite limit, or counting something else."""
    claim, focus = support.claim, support.focus
    opposed = claimed.bound and all(each.bound not in (None, claimed.bound) for each in equal)
    # "Must not exceed 5" agrees with "at most 5".
    if opposed and len(negators(claim)) == len(negators(focus)):
        yield Finding("number", [equal[0].phrase], [claimed.phrase], 8.0)
        return
    counted = _neighbours(claimed, claim)[1]
    if claimed.incidental or counted not in claim.content:
        return
    counting = [each for each in focus.quantities if _neighbours(each, focus)[1] == counted]
    elsewhere = all(_neighbours(each, focus)[1] in claim.content for each in equal)
    if counting and elsewhere and not any(each in equal for each in counting):
        yield Finding("number", [counting[0].span], [claimed.span], 7.0)


def changes_a_value(source: Passage, candidate: Passage) -> bool:
    """Whether a copy's numbers differ all the same. Punctuation alone can: "1.5" is not "15"."""
    if len(source.quantities) != len(candidate.quantities):
        return False
    pairs = zip(source.quantities, candidate.quantities, strict=True)
    return any(not (one.covers(other) and other.covers(one)) for one, other in pairs)
