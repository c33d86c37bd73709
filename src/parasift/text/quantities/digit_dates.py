"""Dates in digits, such as 03/05/2020, which may put the day or the month first."""

import re
from collections.abc import Iterator
from dataclasses import replace

from parasift.text.quantities.values import Date, Quantity
from parasift.text.span import Span

_DATE = re.compile(
    r"(?<![\da-z./-])(\d{4}|\d\d?)([/.-]|\. (?=\d\d?\. \d{4}))(\d\d?)\2(\d{4}|\d\d?)"
    r"(?![\d/]|[a-z](?!\d\d:)|[.-]\d)"
)
# With no year, only a leading 0 tells a date from a fraction.
_DAY_AND_MONTH = re.compile(r"(?<![\w./-])(?=0|\d\d/0)(\d\d)/(\d\d)(?![\w/]|[.-]\d)")
# "2026-04" is a month, where it can't be the years from 2026 on.
_YEAR_AND_MONTH = re.compile(r"(?<![\w./-])(19\d\d|20\d\d)-(0[1-9]|1[0-2])(?![\w/]|[.-]\d)")
_CUE = re.compile(r"[/.-] ?\d\d?[/.-] ?\d")


def find_digit_dates(text: str) -> Iterator[Quantity]:
    """Each with both its readings, where it has two. `text` is in lower case."""
    for match in _DAY_AND_MONTH.finditer(text) if "/" in text else ():
        first, second = int(match[1]), int(match[2])
        if dates := _real([Date(None, second, first), Date(None, first, second)]):
            yield Quantity(Span(*match.span()), dates, day_and_month=(first, second))
    for match in _YEAR_AND_MONTH.finditer(text) if "-" in text else ():
        year, month = int(match[1]), int(match[2])
        if (month - year) % 100 > 20 or month == year % 100:
            yield Quantity(Span(*match.span()), (Date(year, month),))
    if not _CUE.search(text):
        return
    for match in _DATE.finditer(text):
        first, middle, last = int(match[1]), int(match[3]), int(match[4])
        span = Span(*match.span())
        if len(match[1]) == 4:
            if dates := _real([Date(first, middle, last)]):
                yield Quantity(span, dates)
        elif len(match[4]) == 4 or (len(match[4]) == 2 and (match[2] == "/" or len(match[0]) == 8)):
            years = [last] if last > 99 else [1900 + last, 2000 + last]
            orders = dict.fromkeys([(middle, first), (first, middle)])
            if dates := _real([Date(year, *order) for year in years for order in orders]):
                spelling = f"{first}/{middle}/{last}"
                yield Quantity(span, dates, spelling=spelling, day_and_month=(first, middle))


def settle_order(quantities: list[Quantity], *, day_first: bool | None = None) -> list[Quantity]:
    """With one reading for each date, if the text shows its order by one such as 25/12/2020.

    `day_first` is the order to take if it doesn't.
    """
    written = [each.day_and_month for each in quantities if each.day_and_month]
    shown = {first > 12 for first, second in written if max(first, second) > 12}
    if shown:
        day_first = shown.pop() if len(shown) == 1 else None
    if not written or day_first is None:
        return quantities
    return [_in_order(each, day_first) for each in quantities]


def _in_order(quantity: Quantity, day_first: bool) -> Quantity:
    if not quantity.day_and_month:
        return quantity
    day = quantity.day_and_month[not day_first]
    dates = tuple(each for each in quantity.readings if isinstance(each, Date) and each.day == day)
    return replace(quantity, readings=dates)


def _real(dates: list[Date]) -> tuple[Date, ...]:
    return tuple(date for date in dates if 0 < (date.month or 0) < 13 and 0 < (date.day or 0) < 32)
