"""Quantities, and when two of them agree."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from parasift.text.span import Span


class Amount(NamedTuple):
    """`size` is in the base unit of `dimension`; `figure` is the number as it was said."""

    dimension: str
    size: float
    figure: float
    system: str = ""
    """Amounts from different systems, such as miles and kilometres, agree up to rounding."""
    unit: float = 1
    """The size of the unit that it was said in."""


class Date(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None
    years: int = 1
    """10 for a decade and 100 for a century, of which `year` is the first."""


COUNT, SHARE, CLOCK, DATE, MONEY = "count", "share", "clock", "date", "money"
# How far "about 50" may be from what it stands for. No other rounding is as loose.
GREATEST_SLACK = 0.06
# The figure of what is not said as a number, such as a weekday, so that no number agrees with it.
NO_FIGURE = math.inf
_EXACT = 1e-12


@dataclass(slots=True)
class Quantity:
    """A stretch of text with a value, or several where it can be read several ways."""

    span: Span
    readings: tuple[Amount | Date, ...]
    bound: Literal["lower", "upper"] | None = None
    bound_span: Span | None = None
    is_strict: bool = False
    """Whether the bound leaves the value itself out, as "under" does and "up to" doesn't."""
    approximate: bool = False
    incidental: bool = False
    """Words like "one", "both" and "daily" often have no counterpart in a faithful rewrite."""
    is_cardinal: bool = True
    """False for "third" and "twice", which can't stand where "3" and "2" do."""
    step: float = 0
    """What its last digit counts: 0.01 for "12.48", 1e5 for "4.8 million". 0 if it is exact."""
    spelling: str = ""
    """Only where its characters can be read two ways, as "03/05/2020" and "1,250" can."""
    day_and_month: tuple[int, int] | None = None
    """For a date in digits, those two as they were written, whichever is which."""
    is_scaled: bool = False
    """Whether it has a second reading, as it stands under a note such as "(in millions)"."""
    kinds: frozenset[str] = field(init=False)
    """The dimensions of its readings."""

    def __post_init__(self) -> None:
        self.kinds = frozenset(map(_kind, self.readings))

    @property
    def phrase(self) -> Span:
        """The span with the words of its bound: "at least 40"."""
        edges = [*self.span, *(self.bound_span or ())]
        return Span(min(edges), max(edges))

    @property
    def amounts(self) -> list[Amount]:
        return [each for each in self.readings if isinstance(each, Amount)]

    @property
    def keys(self) -> set[object]:
        """Quantities that agree without rounding share one of these."""
        keys: set[object] = {self.spelling} if self.spelling else set()
        for each in self.readings:
            if isinstance(each, Date):
                keys |= {part for part in zip("ymd", each, strict=False) if part[1]}
            else:
                keys |= {f"{each.size:.9g}", f"{each.figure:.9g}"}
        return keys

    def covers(self, claimed: "Quantity") -> bool:
        """Whether this says all that `claimed` does: "3 May 2020" covers "May 3rd"."""
        if self.spelling and self.spelling == claimed.spelling:
            return True
        if self._turns_round(claimed):
            return False
        if self.readings == claimed.readings:
            return True
        for mine, theirs in self.comparable(claimed):
            if isinstance(mine, Amount) and isinstance(theirs, Amount):
                if self._covers_amount(mine, theirs, claimed):
                    return True
            elif isinstance(mine, Date) and isinstance(theirs, Date) and _within(mine, theirs):
                return True
        return False

    def rounds_to(self, claimed: "Quantity") -> bool:
        """Whether `claimed` is this with fewer digits, as "12.48%" is of "12.4783%"."""
        return any(
            _is_rounding(known, theirs, claimed.step)
            for mine, theirs in self.comparable(claimed)
            if isinstance(mine, Amount)
            and isinstance(theirs, Amount)
            and self.step
            and (known := in_terms_of(mine, theirs)) is not None
        )

    def comparable(self, other: "Quantity") -> Iterator[tuple[Amount | Date, Amount | Date]]:
        """Pairs of readings. Where both can be a date, a mass or the like, both are taken to be."""
        shared = (self.kinds & other.kinds) - {COUNT}
        for mine in self.readings:
            for theirs in other.readings:
                if not shared or (_kind(mine) in shared and _kind(mine) == _kind(theirs)):
                    yield mine, theirs

    def _turns_round(self, other: "Quantity") -> bool:
        """03/05 and 05/03 agree only if each text shows elsewhere which it puts first."""
        if not (self.day_and_month and other.day_and_month):
            return False
        unsettled = any(len({date[1:] for date in each.readings}) > 1 for each in (self, other))
        return unsettled and self.day_and_month != other.day_and_month

    def _covers_amount(self, mine: Amount, theirs: Amount, claimed: "Quantity") -> bool:
        if mine.dimension == theirs.dimension == CLOCK:
            return theirs.size in (mine.size, mine.size // 1)
        known = in_terms_of(mine, theirs)
        if known is None:
            return False
        slack = GREATEST_SLACK if claimed.approximate else _EXACT
        if mine.dimension == theirs.dimension and mine.system != theirs.system:
            if mine.dimension == "temperature":
                if math.isclose(mine.size, theirs.size, rel_tol=0.003):
                    return True
            elif not mine.dimension.startswith(MONEY):
                slack = max(slack, 0.025)
        if math.isclose(known, theirs.figure, rel_tol=slack):
            return True
        if claimed.bound and not self.bound:  # 90,282 is "more than 90,000".
            beyond = (known - theirs.figure) * (1 if claimed.bound == "lower" else -1)
            room = min(roundness(theirs.figure, claimed.step), GREATEST_SLACK * abs(theirs.figure))
            return 0 < beyond < room
        return bool(self.step) and _is_rounding(known, theirs, claimed.step)


def in_terms_of(known: Amount, claimed: Amount) -> float | None:
    """The figure that `known` has in the unit of `claimed`, if they can be compared."""
    if known.dimension != claimed.dimension:
        # A bare number may leave its unit to the context: "from 5 to 9 kg", "she is 40".
        is_bare = COUNT in (known.dimension, claimed.dimension)
        return known.figure if is_bare and NO_FIGURE not in (known.figure, claimed.figure) else None
    if known.dimension.startswith(MONEY) and "" != known.system != claimed.system != "":
        return None  # "$" may be anyone's dollar, but "US$" is not "A$".
    if NO_FIGURE in (known.figure, claimed.figure):
        return claimed.figure if known.size == claimed.size else None
    if known.size == claimed.size:
        return claimed.figure
    if claimed.unit < 0:  # A frequency, whose size is the time between.
        return -claimed.unit / known.size if known.size else None
    if known.dimension == "temperature":
        return claimed.figure + (known.size - claimed.size) / claimed.unit
    return known.size / claimed.unit


def roundness(figure: float, step: float) -> float:
    """What the last digit other than 0 counts: 1,000 for 90,000."""
    step = step or 1
    if step >= 1 and 0 < abs(figure) < 1e15:
        while figure % (10 * step) == 0:
            step *= 10
    return step


def _is_rounding(known: float, claimed: Amount, step: float) -> bool:
    """Two digits must be left of "4.8 million" or "12.5", and three of a plain whole number."""
    if claimed.dimension == SHARE and claimed.size == 1:
        return False  # 99.96% is not all.
    figure = claimed.figure
    fewest = 100 if step == 1 else 10
    enough = step > 0 and abs(figure) >= fewest * step * (1 - _EXACT)
    return enough and abs(known - figure) <= step * 0.500001


def _kind(reading: Amount | Date) -> str:
    return DATE if isinstance(reading, Date) else reading.dimension


def _within(known: Date, claimed: Date) -> bool:
    if claimed.year is not None and (
        known.year is None or not 0 <= known.year - claimed.year <= claimed.years - known.years
    ):
        return False
    return claimed.month in (None, known.month) and claimed.day in (None, known.day)
