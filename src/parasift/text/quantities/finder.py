"""Every quantity in a text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from operator import attrgetter

from parasift.text.cues import cues_in, lowered
from parasift.text.quantities.moments import MOMENT_CUES, find_moments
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
from parasift.text.quantities.units import UNIT_OPENERS, Unit, currency_before, read_unit
from parasift.text.quantities.values import COUNT, Amount, Date, Quantity
from parasift.text.span import Span

_COUNT_WORDS = {"once": 1, "single": 1, "twice": 2, "thrice": 3, "both": 2, "couple": 2, "pair": 2}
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
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9}
_BEFORE_UNITS = ("more", "extra", "full", "whole", "business", "working")
# The words with which a quantity can start; and those that start one only before certain others.
_OPENERS = frozenset([*CARDINALS, *ORDINALS, *SCALES, *_COUNT_WORDS, *_PERIODS, "half", "quarter"])
_ONE_OF = frozenset(["a", "an", "every", "each", "per"])
_AFTER_ONE = frozenset([*SCALES, *PARTS, *UNIT_OPENERS, *_BEFORE_UNITS, "-"])
_AFTER_ONE_CUES = frozenset(cues_in(" ".join(each for each in _AFTER_ONE if len(each) > 2)))
# No quantity reaches across this, or depends on what lies beyond it.
_BETWEEN_PARTS = re.compile(r"\.(?<=[a-z]{3}\.)\s(?=[A-Z])")
_PART_CHARACTERS = 300
_CUES = _OPENERS | _ONE_OF | _AFTER_ONE_CUES | MOMENT_CUES
_DIGIT = re.compile(r"\d")

_MORE = "more|greater|higher|longer|later|older|larger|bigger|heavier|faster"
_LESS = "less|fewer|lower|shorter|earlier|younger|smaller|lighter|slower"
_QUALIFIER = re.compile(
    rf"\b(?:(?P<lower>not? (?:{_LESS}) than|at least|minimum(?: of)?|upwards of|in excess of)"
    rf"|(?P<upper>not? (?:{_MORE}) than|at most|up to|maximum(?: of)?|within)"
    rf"|(?P<lower2>(?:{_MORE}) than|over|above|exceed(?:s|ed|ing)?)"
    rf"|(?P<upper2>(?:{_LESS}) than|under|below)"
    r"|(?P<rough>about|around|roughly|approximately|nearly|almost|some|close to|estimated))\s+$"
)
_TRAILING_BOUND = re.compile(
    rf"(?:\s+\w+)?\s+(?:(?:or|and) (?:(?P<lower>{_MORE}|over|above)|{_LESS}|under|below)"
    r"|at (?:the )?(?:(?P<lower2>least)|most))\b(?! than)"
)
_MINUS = re.compile(r"(?:(?<![\w%)-])(?<![\d%] )-|\b(?:minus|negative) )$")
_BELOW_ZERO = re.compile(r"(?: degrees)? below (?:zero|freezing)\b")


def find_quantities(text: str, skip: Sequence[Span] = ()) -> list[Quantity]:
    """The quantities in order, none overlapping another or any of `skip`."""
    masked = _masked(text, sorted(skip)) if skip else text
    found: list[Quantity] = []
    start = 0
    # A long text is read in parts, so that a cue in one doesn't have all the others searched.
    while gap := _BETWEEN_PARTS.search(masked, start + _PART_CHARACTERS):
        found += _shifted(_find(masked[start : gap.end()]), start)
        start = gap.end()
    found += _shifted(_find(masked[start:]), start)
    lower = lowered(text) if found else ""
    for quantity in found:
        _qualify(quantity, lower)
    return found


def _shifted(quantities: list[Quantity], offset: int) -> list[Quantity]:
    for quantity in quantities if offset else ():
        quantity.span = quantity.span.shifted(offset)
    return quantities


def _find(cased: str) -> list[Quantity]:
    free = lowered(cased)
    cues = _CUES.intersection(cues_in(free))
    implied = not (_ONE_OF.isdisjoint(cues) or _AFTER_ONE_CUES.isdisjoint(cues))
    found: list[Quantity] = []
    if not MOMENT_CUES.isdisjoint(cues) or _DIGIT.search(free):
        found += find_moments(free, cased, cues)
    if found:
        found = _apart(found, free)
        free = _masked(free, map(_span, found))
    if implied or not _OPENERS.isdisjoint(cues):
        found += _Amounts(free, 0)
    elif digit := _DIGIT.search(free):
        # From the two words before it, which may be a sign and a currency.
        *head, _ = free[: digit.end()].rsplit(maxsplit=3)
        found += _Amounts(free, len(head[0]) if len(head) == 3 else 0)
    return sorted(found, key=_span)


_span = attrgetter("span")


def _masked(text: str, spans: Iterable[Span]) -> str:
    """The text with bars in place of the spans, which are in order."""
    parts: list[str] = []
    at = 0
    for start, end in spans:
        if end > at:
            parts += text[at:start], "|" * (end - max(start, at))
            at = end
    return "".join(parts) + text[at:]


def _apart(moments: list[Quantity], text: str) -> list[Quantity]:
    """In order, those that overlap no bar and no earlier one."""
    taken: set[int] = set()
    kept = []
    for moment in moments:
        places = range(*moment.span)
        if "|" not in moment.span.of(text) and taken.isdisjoint(places):
            kept.append(moment)
            taken.update(places)
    return sorted(kept, key=_span)


def _qualify(quantity: Quantity, text: str) -> None:
    start, end = quantity.span
    words = _QUALIFIER.search(text, max(0, start - 24), start)
    if words and words["rough"]:
        quantity.approximate = True
    elif words := words or _TRAILING_BOUND.match(text, end):
        quantity.bound = "lower" if words["lower"] or words["lower2"] else "upper"
        quantity.bound_span = Span(*words.span())


class _Amounts:
    """The numbers of a text in lower case, each with its unit."""

    def __init__(self, text: str, start: int) -> None:
        self.text = text
        gaps_and_tokens = TOKEN.split(text[start:])
        edges = list(accumulate(map(len, gaps_and_tokens), initial=start))
        self.starts, self.ends = edges[1::2], edges[2::2]
        self.tokens = gaps_and_tokens[1::2]

    def __iter__(self) -> Iterator[Quantity]:
        read_to = 0
        for index, token in enumerate(self.tokens):
            if token in _ONE_OF:
                if self._token(index + 1) not in _AFTER_ONE:
                    continue
            elif token not in _OPENERS and not token[-1].isdecimal():
                continue
            if self.ends[index] > read_to and (
                quantity := self._code(index) or self._numbered(index) or self._implied(index)
            ):
                read_to = quantity.span.end
                yield quantity

    def _span(self, start: int, end: int) -> Span:
        return Span(self.starts[start], self.ends[end - 1])

    def _token(self, index: int) -> str:
        return self.tokens[index] if 0 <= index < len(self.tokens) else ""

    def _code(self, index: int) -> Quantity | None:
        """Versions and long serial numbers have no size: they agree only digit for digit."""
        token = self.tokens[index]
        if token.count(".") > 1 or (token.isdecimal() and len(token) > 11):
            return Quantity(self._span(index, index + 1), (Amount(f"code {token}", 0, -1),))
        return None

    def _numbered(self, index: int) -> Quantity | None:
        numeral = read_numeral(self.tokens, index)
        if not numeral:
            return None
        start, end = index, numeral.end
        if numeral.form == "ordinal":
            value = numeral.value
            nth = (Amount(COUNT, value, value), Date(day=int(min(value, 99))))
            spelled = self.tokens[index].isalpha()
            minor = spelled and value < 3
            return Quantity(self._span(start, end), nth, incidental=minor, is_cardinal=False)

        units = currency_before(self._token(index - 1))
        start -= bool(units)
        values = [numeral.value]
        touching = end < len(self.tokens) and self.starts[end] == self.ends[end - 1]
        if touching and (scale := _SHORT_SCALES.get(self.tokens[end])):
            # "5m" may be metres or millions; "$5m" may not.
            if units or not read_unit(self.tokens, end)[0]:
                values, end = [numeral.value * scale], end + 1
            else:
                values.append(numeral.value * scale)
        if not units:
            numeral = Numeral(values[0], end, numeral.form, numeral.scale)
            numeral, units, end = self._with_unit(numeral)
            values[0] = numeral.value

        span = self._span(start, end)
        signed = self._token(start - 1) in ("-", "minus", "negative")
        if signed and (minus := _MINUS.search(self.text, max(0, span.start - 9), span.start)):
            span, values = Span(minus.start(), span.end), [-value for value in values]
        elif below := _BELOW_ZERO.match(self.text, span.end):
            span, values = Span(span.start, below.end()), [-value for value in values]
        readings = [unit.amount(values[0]) for unit in units] or self._bare(numeral, values[0])
        readings += [Amount(COUNT, value, value) for value in values[1:]]
        year = [Date(int(values[0]))] if not units and self._is_year(index, values[0]) else []
        vague = self.tokens[index] in ("one", "half") and end == index + 1
        return Quantity(span, (*readings, *year), incidental=vague)

    def _is_year(self, index: int, value: float) -> bool:
        return 1000 <= value <= 2200 and value % 1 == 0 and "," not in self.tokens[index]

    def _bare(self, numeral: Numeral, value: float) -> list[Amount]:
        if numeral.form == "fraction":
            return [Amount("share", value, value, "fraction")]
        readings = [Amount(COUNT, float(value), value)]
        # In "2 to 3 million", the first number shares the second's scale.
        in_range = self._token(numeral.end) in ("to", "-", "–", "and", "or")
        at = numeral.end + 1 + bool(currency_before(self._token(numeral.end + 1)))
        if in_range and self._token(at) and (upper := read_numeral(self.tokens, at)):
            readings.append(Amount(COUNT, value * upper.scale, value * upper.scale))
        return readings

    def _with_unit(self, numeral: Numeral) -> tuple[Numeral, list[Unit], int]:
        """The unit after a number, taking in "half an hour" and "1 hour 30 minutes"."""
        at = numeral.end
        if numeral.form == "fraction":
            at += self._token(at) == "of"
            at += self._token(at) in ("a", "an")
        elif self._token(at) in _BEFORE_UNITS:
            at += 1
        units, end = read_unit(self.tokens, at)
        if not units:
            return numeral, [], numeral.end
        numeral = with_fraction(
            self.tokens, Numeral(numeral.value, end, numeral.form, numeral.scale)
        )
        at = numeral.end + (self._token(numeral.end) == "and")
        if self._token(at) and (rest := read_numeral(self.tokens, at)):
            smaller, end = read_unit(self.tokens, rest.end)
            for unit in units:
                if (
                    unit.dimension.startswith("money")
                    and not smaller
                    and self._is_cents(numeral, rest)
                ):
                    return Numeral(numeral.value + rest.value / 100, rest.end), [unit], rest.end
                for part in smaller:
                    if part.dimension == unit.dimension and rest.value * part.size < unit.size:
                        value = numeral.value + rest.value * part.size / unit.size
                        return Numeral(value, end), [unit], end
        return numeral, units, numeral.end

    def _is_cents(self, whole: Numeral, rest: Numeral) -> bool:
        """ "Two pounds fifty"."""
        return self._token(whole.end) in CARDINALS and rest.value in range(10, 100)

    def _implied(self, index: int) -> Quantity | None:
        """Words that carry a number without naming it: "twice", "a week", "daily", "doubled"."""
        token, span = self.tokens[index], self._span(index, index + 1)
        if value := _COUNT_WORDS.get(token):
            plain = token in ("twice", "thrice")
            count = Amount(COUNT, value, value)
            return Quantity(span, (count,), incidental=not plain, is_cardinal=False)
        if token in _PERIODS:
            (unit,), _ = read_unit([_PERIODS[token]], 0)
            return Quantity(span, (unit.amount(1)._replace(figure=-1),), incidental=True)
        if token in _ONE_OF and len(self._token(index + 1)) > 2:
            numeral, units, end = self._with_unit(Numeral(1, index + 1))
            if units:
                readings = tuple(unit.amount(numeral.value) for unit in units)
                return Quantity(self._span(index, end), readings, incidental=True)
        return None
