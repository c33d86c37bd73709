"""The quantities of a text in any language but English: what is in digits, with its unit.

Numbers in words are not read, but for those in Chinese characters.
"""

import re
from collections.abc import Iterator, Sequence

from parasift.text.cues import lowered
from parasift.text.quantities.digit_dates import settle_order
from parasift.text.quantities.digits import (
    NUMBER,
    Figure,
    decimal_mark,
    read_figure,
    reads_either_way,
)
from parasift.text.quantities.finder import apart, list_numbers, masked
from parasift.text.quantities.han import HAN_DIGITS, HAN_SCALES, read_han
from parasift.text.quantities.locales import Conventions, conventions_of
from parasift.text.quantities.localised_moments import find_moments, moment_readings, without_dotted
from parasift.text.quantities.notations import find_phones
from parasift.text.quantities.numerals import TOKEN, read_numeral
from parasift.text.quantities.units import Unit, currency_before, dollar_of, read_unit
from parasift.text.quantities.values import CLOCK, COUNT, NO_FIGURE, Amount, Date, Quantity
from parasift.text.span import Span

_HAN = HAN_DIGITS + HAN_SCALES
_NUMBER = re.compile(
    rf"(?P<han>(?:\d[\d,.]{{0,12}} ?[{HAN_SCALES}]|[{_HAN}])"
    rf"(?:[{_HAN}]|(?:\d,\d{{3}}|\d{{1,4}})(?=[{HAN_SCALES}])){{0,24}}"
    rf"(?:(?<=[{HAN_SCALES}])(?:\d,\d{{3}}|\d{{1,4}}))?)"
    rf"|(?P<power>(?:\d+(?:[.,]\d+)? ?[x×·] ?)?10(?:[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]{{1,3}}|\^-?\d\d?))|{NUMBER}"
)
_HAN_PERCENT = "百分之"
# Those that are the same in all languages.
_SYMBOL = re.compile(
    r"(?:[mkμ]?g|[kcmn]?m[²³]?|[mcd]?l|km/h|[kmg]?(?:wh?|hz|b)|tb|[mk]?v|mah|kcal|min|h|° ?[cf]"
    r"|usd|eur|gbp|jpy|cny|inr|chf|pln|sek|nok|dkk|czk)(?![a-zß-ɏ])|[%$£€¥₹₩₽]"
)
_CURRENCY = re.compile(r"(?:(?<![a-z])([a-z]{1,3}))?(\$) ?$|([£€¥₹₩₽]|\b[a-z]{3}) ?$")
_MINUS = re.compile(r"(?<![a-z\d%)–-])(?<![\d%] )(?<!\d\.)[-–]$")


def find_localised(text: str, language: str, skip: Sequence[Span] = ()) -> list[Quantity]:
    """In order, none overlapping another or any of `skip`. `language` is a code such as "de"."""
    conventions = conventions_of(language)
    free = lowered(masked(text, sorted([*skip, *list_numbers(text)])))
    free = free.replace("٪", "%").replace(_HAN_PERCENT, "|" * len(_HAN_PERCENT))
    moments = apart([*find_phones(free), *find_moments(free, conventions)], free)
    free = masked(free, (each.span for each in moments))
    mark = decimal_mark(without_dotted(text, conventions), conventions.decimal_mark)
    amounts = _Amounts(free, text, conventions, mark)
    found = sorted([*moments, *amounts], key=lambda each: each.span)
    return settle_order(found, day_first=conventions.day_first)


class _Amounts:
    """`text` is `cased` in lower case, with parts masked."""

    def __init__(self, text: str, cased: str, conventions: Conventions, mark: str) -> None:
        self.text, self.cased, self.conventions, self.mark = text, cased, conventions, mark

    def __iter__(self) -> Iterator[Quantity]:
        at = 0
        while match := _NUMBER.search(self.text, at):
            quantity = self._quantity(match)
            quantity.span = Span(max(quantity.span.start, at), at := quantity.span.end)
            yield quantity

    def _quantity(self, match: re.Match[str]) -> Quantity:
        written, (start, end) = match[0], match.span()
        figure = self._figure(match)
        if not figure or (written.isdecimal() and len(written) > 11):
            return Quantity(Span(start, end), (Amount(f"code {written}", 0, NO_FIGURE),))
        (value, step), end = self._scaled(figure, start, end)
        is_year = end == match.end() and len(written) == 4 and 1000 <= value <= 2200 and step == 1
        units, start = self._unit_before(start)
        if not units:
            units, after = self._unit_after(end)
            is_year = is_year and (not units or units[0].system == "calendar")
            units, end = ([], end) if is_year else (units, after)
        if minus := _MINUS.search(self.text, max(0, start - 1), start):
            value, start = -value, minus.start()
        readings: list[Amount | Date] = [unit.amount(value) for unit in units or [Unit(COUNT, 1)]]
        if is_year and not units:
            readings.append(Date(int(value)))
        is_hours = bool(units) and units[0][:2] == ("duration", 3600) and value <= 24
        moments = moment_readings(self.text, start, self.conventions)
        if is_hours:  # "À 6 heures".
            readings += moments or [Amount(CLOCK, 60 * value % 1440, value)]
        elif not units and end == match.end():
            readings += moments
        return Quantity(
            Span(start, end),
            tuple(readings),
            # 一起 is "together", and 十分 is "very".
            incidental=bool(match["han"]) and not written[0].isdecimal(),
            step=step,
            spelling=self.text[start:end].replace(" ", "") if reads_either_way(written) else "",
        )

    def _figure(self, match: re.Match[str]) -> Figure | None:
        if match["han"]:
            return read_han(match[0])
        if match["power"] and (numeral := read_numeral(TOKEN.findall(match[0]), 0)):
            return Figure(numeral.value, numeral.step)
        return read_figure(match[0], self.mark)

    def _scaled(self, figure: Figure, start: int, end: int) -> tuple[Figure, int]:
        """With the scale beside it, and any smaller groups after that: "17 bin 500"."""
        word = self.text[max(0, start - 20) : start].split()[-1:]
        if word and (size := self.conventions.leading_scales.get(word[0])):
            return Figure(figure.value * size, figure.step * size), end
        scale = self.conventions.scales.match(self.text, self._past_space(end))
        if not scale:
            return figure, end
        size, end = scale
        if (more := self.conventions.scales.match(self.text, end)) and more[0] > size:
            size, end = size * more[0], more[1]  # "8천만".
        (smaller, after), at = (Figure(0, figure.step * size), end), self._past_space(end)
        following = _NUMBER.match(self.text, at)
        if following and (rest := self._figure(following)):
            below = self.conventions.scales.match(self.text, self._past_space(following.end()))
            if below and below[0] < size:
                smaller, after = self._scaled(rest, at, following.end())
            elif not below and figure.step == rest.step == 1 and size / 10 <= rest.value < size:
                is_year = 1900 < rest.value < 2100 and rest.value != 2000
                smaller, after = (smaller, after) if is_year else (rest, following.end())
        return Figure(figure.value * size + smaller.value, smaller.step), after

    def _past_space(self, at: int) -> int:
        return at + (self.text[at : at + 1] == " ")

    def _unit_before(self, start: int) -> tuple[list[Unit], int]:
        for percent in (_HAN_PERCENT, "%"):  # Turkish writes "%5".
            at = start - len(percent)
            if (
                at >= 0
                and self.cased[at:start] == percent
                and not self.cased[at - 1 : at].isdecimal()
            ):
                return read_unit(["%"], 0)[0], at
        if mark := _CURRENCY.search(self.text, max(0, start - 5), start):
            if mark[1] and (dollar := dollar_of(self.cased[slice(*mark.span(1))])):
                return dollar, mark.start()
            group = 2 if mark[2] else 3
            follows_a_number = (
                self.text[max(0, mark.start() - 2) : mark.start()].strip()[-1:].isdecimal()
            )
            if (units := currency_before(mark[group])) and not follows_a_number:
                return units, mark.start(group)
        return [], start

    def _unit_after(self, end: int) -> tuple[list[Unit], int]:
        at = self._past_space(end)
        if symbol := _SYMBOL.match(self.text, at):
            cased = TOKEN.findall(self.cased[at : symbol.end()])
            if units := read_unit(TOKEN.findall(symbol[0]), 0, cased)[0]:
                return units, symbol.end()
        return self.conventions.units.match(self.text, at) or ([], end)
