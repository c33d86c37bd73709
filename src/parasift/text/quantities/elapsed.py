"""A date or a time of day that lies a given while from another: 10 May, 30 days after 10 April."""

import datetime
from collections.abc import Iterator, Sequence
from itertools import product

from parasift.text.quantities.arithmetic import Derivation
from parasift.text.quantities.values import CLOCK, NO_FIGURE, Date, Quantity

_DAY = 86400
# With more, some pair would fit by chance.
_MOST_PAIRS = 12


def derive_moment(
    claimed: Quantity, operands: Sequence[Quantity], *, earlier: bool = False
) -> Derivation | None:
    """`claimed` lies after the other moment, unless it may be `earlier`."""
    whiles = [
        (each, amount.size)
        for each in operands
        for amount in each.amounts[:1]
        if amount.dimension == "duration" and amount.figure != NO_FIGURE and not each.incidental
    ]
    starts = [each for each in operands if each.kinds == claimed.kinds]
    if len(whiles) * len(starts) <= _MOST_PAIRS:
        for start, (elapsed, seconds) in product(starts, whiles):
            if any(seconds == (abs(gap) if earlier else gap) for gap in _gaps(start, claimed)):
                return Derivation("sum", (start, elapsed))
    return None


def _gaps(one: Quantity, other: Quantity) -> Iterator[float]:
    """In seconds."""
    for mine, theirs in one.comparable(other):
        if isinstance(mine, Date) and isinstance(theirs, Date):
            year = mine.year or theirs.year or 2001
            days = [_day(each, year) for each in (mine, theirs)]
            if days[0] and days[1]:
                yield (days[1] - days[0]) * _DAY
        elif not (isinstance(mine, Date) or isinstance(theirs, Date)) and mine.dimension == CLOCK:
            yield (theirs.size - mine.size) * 60


def _day(date: Date, year: int) -> int | None:
    try:
        return datetime.date(date.year or year, date.month or 0, date.day or 0).toordinal()
    except ValueError:
        return None
