"""The numbers of an English text, each with its sign, scale and unit."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from parasift.text.cues import cues_in
from parasift.text.languages.english.grammar import FUNCTION_WORDS
from parasift.text.quantities.digits import reads_either_way
from parasift.text.quantities.numerals import (
    CARDINALS,
    ORDINALS,
    PARTS,
    SCALES,
    TOKEN,
    Numeral,
    read_numeral,
    with_fraction,
)
from parasift.text.quantities.units import (
    DOLLARS,
    UNIT_OPENERS,
    YEARS_AD,
    Unit,
    currency_before,
    dollar_of,
    read_unit,
)
from parasift.text.quantities.values import (
    CLOCK,
    COUNT,
    MONEY,
    NO_FIGURE,
    SHARE,
    Amount,
    Date,
    Quantity,
)
from parasift.text.span import Span
from parasift.text.word_set import word_set

INTERVAL, LABEL, CODE = "interval", "label", "code"
_TIMES = {"once": 1, "twice": 2, "thrice": 3}
_COUNT_WORDS = _TIMES | {"single": 1, "both": 2, "couple": 2, "pair": 2}
_COUNT_WORDS |= {
    stem + ending: value
    for stem, value in {"doubl": 2, "tripl": 3, "trebl": 3, "quadrupl": 4}.items()
    for ending in ("e", "es", "ed", "ing")
}
_PERIODS = {
    "hourly": "hour",
    "daily": "day",
    "weekly": "week",
    "fortnightly": "fortnight",
    "monthly": "month",
    "yearly": "year",
    "annual": "year",
    "annually": "year",
}
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "mm": 1e6, "b": 1e9, "tn": 1e12}
_BEFORE_UNITS = ("more", "extra", "full", "whole", "other", "consecutive", "straight")
_RANGE_LINKS = ("to", "-", "–", "and", "or")
# A loss is "$-5", or in accounts "$(5)".
_AFTER_CURRENCY = ("-", "–", "(")
# The second part of 5 ft 2 in, 6'2", six foot two, 1h 30m and 1h30.
_SMALLER = {"ft": ("inch", ("in",)), "'": ("inch", ('"',)), "h": ("minute", ("m",))}
_SMALLER |= {"foot": ("inch", ("in",))}
_AFTER_HEIGHT = word_set("tall high and is was")
_WEEK_AND_DAY = (7 * 86400, 86400)
_BEFORE_CODES = word_set("version v release section clause")
# The words with which a quantity can start; and those that start one only before certain others.
OPENERS = frozenset([*CARDINALS, *ORDINALS, *SCALES, *_COUNT_WORDS, *_PERIODS, "half", "quarter"])
ONE_OF = frozenset(["a", "an", "every", "each", "per", "/"])
_AFTER_ONE = frozenset([*SCALES, *PARTS, *UNIT_OPENERS, *_BEFORE_UNITS, "-"])
AFTER_ONE_CUES = frozenset(cues_in(" ".join(each for each in _AFTER_ONE if len(each) > 2)))

_MINUS = re.compile(
    r"(?:(?<![\w%)–-])(?<!\+/)(?<![\d%] )[-–]|(?<![^ ])(?<![\d%] )—"
    r"|\b(?<!plus or )(?:minus|negative) )$"
)
_BELOW_ZERO = re.compile(r"(?: degrees)? below (?:zero|freezing)\b")
_SWAPPED_MARKS = str.maketrans(".,", ",.")


class Amounts:
    """`text` is `cased` in lower case, perhaps with parts masked. `mark` is its decimal mark."""

    def __init__(self, text: str, cased: str, start: int = 0, mark: str = ".") -> None:
        self.text = text
        gaps_and_tokens = TOKEN.split(text[start:])
        edges = list(accumulate(map(len, gaps_and_tokens), initial=start))
        self.starts, self.ends = edges[1::2], edges[2::2]
        self.tokens = gaps_and_tokens[1::2]
        self.cased = list(map(cased.__getitem__, map(slice, self.starts, self.ends)))
        if mark == ",":
            self.tokens = [
                each.translate(_SWAPPED_MARKS) if reads_either_way(each) else each
                for each in self.tokens
            ]

    def __iter__(self) -> Iterator[Quantity]:
        read_to = 0
        for index, token in enumerate(self.tokens):
            if token in ONE_OF:
                if self._token(index + 1) not in _AFTER_ONE:
                    continue
            elif token not in OPENERS and not token[-1].isdecimal():
                continue
            if self.ends[index] > read_to and (
                quantity := self._code(index) or self._numbered(index) or self._implied(index)
            ):
                quantity.span = Span(max(quantity.span.start, read_to), quantity.span.end)
                read_to = quantity.span.end
                yield quantity

    def _span(self, start: int, end: int) -> Span:
        return Span(self.starts[start], self.ends[end - 1])

    def _token(self, index: int) -> str:
        return self.tokens[index] if 0 <= index < len(self.tokens) else ""

    def _touches(self, index: int) -> bool:
        """Whether this token follows the last with no space."""
        return 0 < index < len(self.tokens) and self.starts[index] == self.ends[index - 1]

    def _is_name(self, index: int) -> bool:
        word = self._token(index)
        plain = not word.isalpha() or word in FUNCTION_WORDS or currency_before(word)
        return not plain and self.cased[index] != word

    def _is_noun(self, index: int) -> bool:
        return self._token(index).isalpha() and self._token(index) not in FUNCTION_WORDS

    def _code(self, index: int) -> Quantity | None:
        """Versions and serial numbers have no size, and "A380" and "COVID-19" count nothing."""
        token, span = self.tokens[index], self._span(index, index + 1)
        if not token[0].isdecimal():
            return None
        if token.count(".") > 1:
            is_code = not read_numeral(self.tokens, index)
        elif token.isdecimal():
            is_code = len(token) > 11
        else:  # Python 3.10 is not Python 3.1.
            named = self._token(index - 1) in _BEFORE_CODES or self._is_name(index - 1)
            is_code = named and token[-3:] in (".10", ".20") and not self._is_measure(index + 1)
        if is_code:
            return Quantity(span, (Amount(f"{CODE} {token}", 0, NO_FIGURE),))
        name = index - 1 - (self._token(index - 1) == "-" and self._touches(index - 1))
        joined = self._touches(index) and self._is_name(name) and token.isdecimal()
        if joined and not self._is_year(index) and not self._is_measure(index + 1):
            label = Amount(f"{LABEL} {self.tokens[name]}", float(token), float(token))
            return Quantity(span, (label,))
        return None

    def _is_measure(self, index: int) -> bool:
        word = self._token(index)
        return word in SCALES or (word != "c" and bool(read_unit(self.tokens, index)[0]))

    def _is_year(self, index: int) -> bool:
        token = self.tokens[index]
        return len(token) == 4 and token.isdecimal() and 1000 <= int(token) <= 2200

    def _numbered(self, index: int) -> Quantity | None:
        numeral = read_numeral(self.tokens, index)
        if not numeral:
            return None
        if numeral.form == "ordinal":
            nth = Amount(COUNT, numeral.value, numeral.value), Date(day=int(min(numeral.value, 99)))
            minor = self.tokens[index].isalpha() and numeral.value < 3
            span = self._span(index, numeral.end)
            return Quantity(span, nth, incidental=minor, is_cardinal=False)

        currency, start = self._currency(index)
        numeral, units, other_values = self._measure(numeral, currency, index)
        span, sign = self._signed(start, index, numeral.end)
        value = sign * numeral.value
        readings: list[Amount | Date] = [unit.amount(value) for unit in units]
        if not units or (currency and numeral.scale == 1):
            readings += self._range_start(numeral, value, currency, index)
        if not units:
            readings = [*self._bare(numeral, value, index), *readings]
        elif units[0].dimension == YEARS_AD and self._is_year(index):
            readings.append(Date(int(self.tokens[index])))
        readings += [Amount(COUNT, sign * each, sign * each) for each in other_values]

        token = self.tokens[index]
        vague = token in ("one", "half") and numeral.end == index + 1
        # "3.5 stars out of 5" adds nothing to "3.5 stars", and "seven days a week" is "every day".
        scale = self.tokens[max(0, index - 2) : index] == ["out", "of"] and value in (5, 10, 100)
        always = (value, self._token(numeral.end + 1)) in ((7, "week"), (24, "day"))
        always = always and any(unit.amount(value).size in _WEEK_AND_DAY for unit in units)
        is_label = not units and (
            self._is_name(index - 1) or self._token(index - 1) in _BEFORE_CODES
        )
        written = self.text[slice(*span)].replace(" ", "")
        return Quantity(
            span,
            tuple(dict.fromkeys(readings)),
            incidental=vague or scale or always,
            step=0 if is_label and numeral.scale == 1 else numeral.step,
            spelling=written if reads_either_way(token) else "",
        )

    def _currency(self, index: int) -> tuple[list[Unit], int]:
        """The currency that stands before a number, and the index at which it starts."""
        at = index - 1 - (self._token(index - 1) in _AFTER_CURRENCY and self._touches(index - 1))
        units = currency_before(self._token(at))
        if not units:
            return [], index
        prefixed = (
            self._token(at) == "$" and at > 0 and (self._touches(at) or self.cased[at - 1] == "US")
        )
        if prefixed and (dollar := dollar_of(self.cased[at - 1])):
            return dollar, at - 1
        return units, at

    def _signed(self, start: int, index: int, end: int) -> tuple[Span, int]:
        span = self._span(start, end)
        if start < index and self.tokens[index - 1] in _AFTER_CURRENCY:
            is_closed = self.tokens[index - 1] == "(" and self._token(end) == ")"
            return self._span(start, end + is_closed), -1
        signed = self._token(start - 1) in ("-", "–", "—", "minus", "negative")
        if signed and (minus := _MINUS.search(self.text, max(0, span.start - 9), span.start)):
            return Span(minus.start(), span.end), -1
        if below := _BELOW_ZERO.match(self.text, span.end):
            return Span(span.start, below.end()), -1
        return span, 1

    def _measure(
        self, numeral: Numeral, currency: list[Unit], index: int
    ) -> tuple[Numeral, list[Unit], list[float]]:
        """The number with its short scale and unit, and any other value that it may have."""
        others = []
        word = self._token(numeral.end)
        if (scale := _SHORT_SCALES.get(word)) and (currency or self._touches(numeral.end)):
            # "5m" may be metres or millions; "$5m" and "5M" may not.
            is_unit = self.cased[numeral.end] != "M" and read_unit(self.tokens, numeral.end)[0]
            if currency or not is_unit:
                value, step = numeral.value * scale, numeral.step * scale
                numeral = Numeral(value, numeral.end + 1, scale=scale, step=step)
            elif word == "m":
                others.append(numeral.value * scale)
        elif word == "grand" and not self._is_noun(numeral.end + 1):
            others.append(numeral.value * 1000)
        if currency:
            # "$500 AUD".
            after, end = read_unit(self.tokens, numeral.end)
            if after and after[0].system and after[0].dimension == currency[0].dimension == DOLLARS:
                return replace(numeral, end=end), after, others
            return numeral, currency, others
        if self._token(numeral.end) in ("times", "time", "x") and (
            rate := self._rate(numeral.end + 1)
        ):
            return replace(numeral, end=rate[1], step=0), [rate[0]], others
        numeral, units = self._with_unit(numeral)
        return numeral, self._as_interval(units, index), others

    def _as_interval(self, units: list[Unit], index: int) -> list[Unit]:
        """ "Every six hours" is a time between, as "four times a day" is. It is a duration too."""
        in_range = self._token(index - 1) in _RANGE_LINKS and self._token(index - 3) == "every"
        if (
            units
            and units[0].dimension == "duration"
            and (in_range or self._token(index - 1) == "every")
        ):
            return [*units, units[0]._replace(dimension=INTERVAL)]
        return units

    def _rate(self, at: int) -> tuple[Unit, int] | None:
        """The unit that "a day", "daily" or "every 3 days" makes of the "twice" before it."""
        word = self._token(at + (self._token(at) == "-"))
        if word in _PERIODS:
            units, _ = read_unit([_PERIODS[word]], 0)
            period = Numeral(1, at + 1 + (self._token(at) == "-"))
        elif word in ONE_OF and at + 1 < len(self.tokens):
            counted = read_numeral(self.tokens, at + 1) if word in ("every", "per") else None
            period, units = self._with_unit(counted or Numeral(1, at + 1))
        else:
            return None
        if not units or units[0].dimension != "duration" or not period.value:
            return None
        return Unit(INTERVAL, -units[0].size * period.value, units[0].system), period.end

    def _bare(self, numeral: Numeral, value: float, index: int) -> list[Amount | Date]:
        token = self.tokens[index]
        if numeral.form == "fraction":
            share = Amount(SHARE, value, value, "fraction")
            score = round(value * numeral.out_of, 9)
            return [share, Amount(COUNT, score, score)] if score else [share]
        readings: list[Amount | Date] = [Amount(COUNT, float(value), value)]
        if numeral.end > index + 1:
            is_year = token in CARDINALS and 1000 <= value <= 2200 and value % 1 == 0
            return [*readings, Date(int(value))] if is_year else readings
        if self._is_year(index) and value > 0:
            readings.append(Date(int(value)))
        elif token[-3:] in (".10", ".20"):
            readings.append(Amount(f"{CODE} {token}", 0, NO_FIGURE))
        elif len(token) == 4 and token[0] == "0" and token.isdecimal():
            readings.append(Amount(CLOCK, 60 * (value // 100) + value % 100, value / 100))
        elif len(token) == 2 and token.isdecimal() and self._follows_a_year(index):
            readings.append(Date(int(self.tokens[index - 2][:2] + token)))  # "1972-73".
        elif len(token) == 2 and token.isdecimal() and (whole := self._range_end(index)):
            readings.append(Amount(COUNT, whole, whole))
        return readings

    def _follows_a_year(self, index: int) -> bool:
        return index > 1 and self.tokens[index - 1] in ("-", "–", "/") and self._is_year(index - 2)

    def _range_end(self, index: int) -> int | None:
        """The "14" of "112–14" is 114."""
        first, last = self._token(index - 2), self.tokens[index]
        is_joined = self._token(index - 1) in ("-", "–") and self._touches(index)
        is_short = is_joined and len(first) == 3 and first.isdecimal() and first[1:] < last
        return int(first[0] + last) if is_short else None

    def _range_start(
        self, numeral: Numeral, value: float, currency: list[Unit], index: int
    ) -> list[Amount]:
        """In "2 to 3 million" and "2-3 hours", the first shares the second's scale and unit."""
        at = numeral.end + 1 + bool(currency_before(self._token(numeral.end + 1)))
        link = self._token(numeral.end)
        if link not in _RANGE_LINKS or not self._token(at) or self._is_year(index):
            return []
        upper = read_numeral(self.tokens, at)
        if not upper or upper.form == "ordinal":
            return []
        upper, units, _ = self._measure(upper, currency, at)
        values = [value, value * upper.scale] if numeral.scale == 1 else [value]
        return [unit.amount(each) for unit in units or [Unit(COUNT, 1)] for each in values]

    def _with_unit(self, numeral: Numeral) -> tuple[Numeral, list[Unit]]:
        """The unit after a number, taking in "half an hour" and "1 hour 30 minutes"."""
        at = numeral.end
        if numeral.form == "fraction":
            at += self._token(at) == "of"
            at += self._token(at) in ("a", "an")
        elif self._token(at) in _BEFORE_UNITS:
            at += 1
        units, end = read_unit(self.tokens, at, self.cased)
        if self._token(at) == "'" and self._touches(at + 1) and self._token(at + 2) == '"':
            units, end = read_unit(["ft"], 0)[0], at + 1
        # In "two $12 lessons", the sign belongs to the next number, as the "v" does in "2 v1".
        is_next = self._touches(end) and self._token(end)[0].isdecimal() and not self._touches(at)
        if not units or (is_next and (currency_before(self._token(at)) or self._token(at) == "v")):
            return numeral, []
        return self._with_smaller(with_fraction(self.tokens, replace(numeral, end=end)), units)

    def _with_smaller(
        self, numeral: Numeral, units: list[Unit], more: int = 2
    ) -> tuple[Numeral, list[Unit]]:
        """With the part that follows in a smaller unit, and for a duration up to `more` others."""
        link = self._token(numeral.end)
        at = numeral.end + (link == "and" or (link == "," and units[0].dimension == "duration"))
        if self._token(at) and (rest := read_numeral(self.tokens, at)) and rest.form != "ordinal":
            smaller, end = read_unit(self.tokens, rest.end, self.cased)
            unit_word = self._token(numeral.end - 1)
            name, marks = _SMALLER.get(unit_word, ("", ()))
            is_marked = self._token(rest.end) in marks
            ends = not self._token(rest.end).isalpha() or self._token(rest.end) in _AFTER_HEIGHT
            is_bare = self._touches(at) or (unit_word == "foot" and ends)
            if is_marked or (name and is_bare and not smaller):
                smaller, end = read_unit([name], 0)[0], rest.end + is_marked
            for unit in units:
                is_money = unit.dimension.startswith(MONEY)
                if is_money and not smaller and self._is_cents(numeral, rest):
                    return Numeral(numeral.value + rest.value / 100, rest.end), [unit]
                for part in smaller:
                    alike = part.dimension == unit.dimension and part.size < unit.size
                    if alike and rest.value * part.size < unit.size:
                        value = numeral.value + rest.value * part.size / unit.size
                        if unit.dimension == "duration" and more:
                            return self._with_smaller(Numeral(value, end), [unit], more - 1)
                        return Numeral(value, end), [unit]
        return numeral, units

    def _is_cents(self, whole: Numeral, rest: Numeral) -> bool:
        """ "Two pounds fifty"."""
        return self._token(whole.end) in CARDINALS and rest.value in range(10, 100)

    def _implied(self, index: int) -> Quantity | None:
        """Words that carry a number without naming it: "twice", "a week", "daily", "doubled"."""
        token, span = self.tokens[index], self._span(index, index + 1)
        if token in _TIMES and (rate := self._rate(index + 1)):
            readings = [rate[0].amount(_TIMES[token])]
            if token == "once":
                readings.append(Unit("duration", -rate[0].size, rate[0].system).amount(1))
            return Quantity(self._span(index, rate[1]), tuple(readings), incidental=token == "once")
        if value := _COUNT_WORDS.get(token):
            count = Amount(COUNT, value, value)
            plain = token in ("twice", "thrice")
            return Quantity(span, (count,), incidental=not plain, is_cardinal=False)
        if token in _PERIODS:
            (unit,), _ = read_unit([_PERIODS[token]], 0)
            each = (unit, unit._replace(dimension=INTERVAL))
            periods = tuple(one.amount(1)._replace(figure=NO_FIGURE) for one in each)
            return Quantity(span, periods, incidental=True)
        if token in ONE_OF and (len(self._token(index + 1)) > 2 or token in ("per", "/")):
            skips = token == "every" and self._token(index + 1) == "other"
            numeral, units = self._with_unit(Numeral(1 + skips, index + 1))
            if units and units[0].dimension == "duration":
                units = [*units, units[0]._replace(dimension=INTERVAL)]
            if units:
                amounts = tuple(unit.amount(numeral.value) for unit in units)
                return Quantity(self._span(index, numeral.end), amounts, incidental=not skips)
        return None
