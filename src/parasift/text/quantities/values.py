"""Quantities, and when two of them agree."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from parasift.text.span import Span


class Amount(NamedTuple):
    """`size` is in the base unit of `dimension`; `figure` is the number as it was said."""

    dimension: str
    size: float
    figure: float
    system: str = ""
    """Amounts from different systems, such as miles and kilometres, agree up to rounding."""


class Date(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None


COUNT = "count"
# How far "about 50" may be from what it stands for. No other rounding is as loose.
GREATEST_SLACK = 0.06


@dataclass(slots=True)
class Quantity:
    """A stretch of text with a value, or several where it can be read several ways."""

    span: Span
    readings: tuple[Amount | Date, ...]
    bound: Literal["lower", "upper"] | None = None
    bound_span: Span | None = None
    approximate: bool = False
    incidental: bool = False
    """Words like "one", "both" and "daily" often have no counterpart in a faithful rewrite."""

    is_cardinal: bool = True
    """False for "third" and "twice", which can't stand where "3" and "2" do."""

    @property
    def phrase(self) -> Span:
        """The span with the words of its bound: "at least 40"."""
        edges = [*self.span, *(self.bound_span or ())]
        return Span(min(edges), max(edges))

    @property
    def kinds(self) -> set[str]:
        return {"date" if isinstance(each, Date) else each.dimension for each in self.readings}

    @property
    def keys(self) -> set[object]:
        """Quantities that agree without rounding share one of these."""
        keys: set[object] = set()
        for each in self.readings:
            if isinstance(each, Date):
                keys |= {part for part in zip(each._fields, each, strict=True) if part[1]}
            else:
                keys |= {f"{each.size:.9g}", f"{each.figure:.9g}"}
        return keys

    def covers(self, claimed: "Quantity") -> bool:
        """Whether this says all that `claimed` does: "3 May 2020" covers "May 3rd"."""
        if self.readings == claimed.readings:
            return True
        slack = GREATEST_SLACK if claimed.approximate else 0.0
        for mine in self.readings:
            for theirs in claimed.readings:
                if _covers(mine, theirs, slack):
                    return True
        return False


def _covers(known: Amount | Date, claimed: Amount | Date, slack: float) -> bool:
    if isinstance(known, Date):
        return (
            isinstance(claimed, Date)
            and claimed.year in (None, known.year)
            and claimed.month in (None, known.month)
            and claimed.day in (None, known.day)
        )
    if isinstance(claimed, Date):
        return False
    if known.dimension == claimed.dimension:
        if known.dimension == "clock":
            return known.size == claimed.size
        if known.system != claimed.system:
            slack = max(slack, 0.003 if known.dimension == "temperature" else 0.025)
        elif known.dimension == "temperature":
            return math.isclose(known.figure, claimed.figure, rel_tol=slack)
        return math.isclose(known.size, claimed.size, rel_tol=slack or 1e-12)
    # A bare number may leave its unit to the context: "from 5 to 9 kg", "she is 40".
    bare = COUNT in (known.dimension, claimed.dimension)
    return bare and math.isclose(known.figure, claimed.figure, rel_tol=slack or 1e-12)
