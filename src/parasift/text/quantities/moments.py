"""Dates, weekdays and times of day."""

import re
from collections.abc import Iterator

from parasift.text.cues import lowered
from parasift.text.quantities.digit_dates import find_digit_dates
from parasift.text.quantities.notations import NOTATION_CUES, find_notations
from parasift.text.quantities.numerals import CARDINALS, ORDINALS, TOKEN, read_numeral
from parasift.text.quantities.units import UNIT_OPENERS, Unit
from parasift.text.quantities.values import CLOCK, COUNT, NO_FIGURE, Amount, Date, Quantity
from parasift.text.span import Span
from parasift.text.word_set import word_set

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_WEEKDAYS = ["mon", "tues", "wednes", "thurs", "fri", "satur", "sun"]
_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_NTH = "|".join(ORDINALS)

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_SHORT_MONTHS = "jan feb mar apr jun jul aug sept sep oct nov dec"
_MONTH = (
    rf"(?P<month>{_MONTH_NAMES.replace(' ', '|')}"
    rf"|(?:{_SHORT_MONTHS.replace(' ', '|')})\b(?:\.(?= ?\d))?)(?![a-z])"
)
_DAY = rf"(?P<day>(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?|(?:twenty[- ]|thirty[- ])?(?:{_NTH}))\b"
_YEAR = r"(?:(?:\s?,?\s+(?:of\s+)?|,)(?P<year>(?:1[1-9]|2[01])\d\d)\b)?"
_NAMED_DATES = [
    re.compile(rf"(?<![\w.,:]){_DAY}(?:\s+day)?(?:\s+of)?[\s-]+{_MONTH}{_YEAR}"),
    re.compile(rf"\b{_MONTH}\s*(?:the\s+)?{_DAY}(?![.,:]\d(?!\d{{3}}\b)|%){_YEAR}"),
    re.compile(rf"\b{_MONTH}{_YEAR}"),
]
_RANGE = r"(?: ?[-–] ?| (?:to|and|until|or) )"
_DAY_BEFORE = re.compile(rf"(?<![\w.,:]){_DAY}{_RANGE}$")
_DAY_AFTER = re.compile(rf"{_RANGE}{_DAY}(?=$|[.,;]\D|[.,;]$| (?:in|at|on|of|and)\b)")
_BEFORE_MONTH = re.compile(r"\b(?:in|of|until|till|since|by|from|last|next|early|late|mid)\W$")
_DECADE = re.compile(r"(?<![\w.,$£€])(?P<century>1\d|20|[1-9](?=00))?(?P<decade>\d)0 ?'?s\b")
_TENS = ["twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties"]
_TENS += ["nineties"]
_SPELLED_DECADE = re.compile(rf"\b(?:(eighteen|nineteen)[ -])?({'|'.join(_TENS)})\b")
_CENTURY = re.compile(rf"\b(\d\d?(?:st|nd|rd|th)|twenty[- ]first|{_NTH})[ -]+century\b")
_WEEKDAY = re.compile(rf"\b({'|'.join(_WEEKDAYS)})days?\b")
_NEAR_DAYS = {"yesterday": 1, "today": 2, "tonight": 2, "tomorrow": 3}
_NEAR_DAY = re.compile(rf"\b(?:{'|'.join(_NEAR_DAYS)})\b")

_HOUR = rf"(?P<hour>2[0-4]|[01]?\d|{_UNITS}|ten|eleven|twelve)"
_SPELLED_MINUTES = (
    rf"fifteen|(?:twenty|thirty|forty|fifty)(?:[- ](?:{_UNITS}))?|ten|oh (?:{_UNITS})"
)
_HALF_OF_DAY = (
    r"\s*(?:(?P<am>a\.m\b\.?|am\b|(?:in the|this|each|every|tomorrow) morning)"
    r"|(?P<pm>p\.m\b\.?|pm\b|(?:in the|this|each|every|tomorrow) (?:afternoon|evening))"
    r"|(?P<night>at night|tonight))"
)
_TIME = re.compile(
    rf"(?:(?<![\w.,:$£€])|(?<=\dt))"  # The second is for "2020-05-03T17:30".
    rf"(?:(?P<shift>half|(?:a )?quarter|\d\d?|{'|'.join(CARDINALS)}|twenty[- ]five)"
    r"(?P<said> minutes)?[ -](?P<way>past|to|after|before)[ -])?"
    rf"{_HOUR}(?:(?P<mark>[:.]| : )(?P<minutes>[0-5]\d|(?<=:)0)(?::(?P<seconds>[0-5]\d))?"
    rf"|[ -](?P<spelled>{_SPELLED_MINUTES}))?"
    rf"(?P<oclock>\s*o'?\s?clock)?(?:{_HALF_OF_DAY})?z?(?!\w|:\d)"
)
_MILITARY_TIME = re.compile(r"(?<![\w.,])(0\d)([0-5]\d) ?(?:hours|hrs)\b")
_NOON = re.compile(r"\b(?:12(?::00)? |twelve )?(?:(noon|midday)|midnight)\b")
_BEFORE_TIME = re.compile(r"\b(?:at|by|for|until|till)\s$")

# A pattern is tried only on a text that has its cue.
_MONTH_CUES = word_set(f"{_MONTH_NAMES} {_SHORT_MONTHS}")
_WEEKDAY_CUES = frozenset(day + ending for day in _WEEKDAYS for ending in ("day", "days"))
_NOON_CUES = word_set("noon midday midnight")
_DECADE_CUE = re.compile(r"0 ?'?s")
_NEXT_WORD = re.compile(r"[ -]?([a-z]+|%)")
_DIGIT_TIME_CUE = re.compile(
    rf"\d(?::\d| : \d|[ -](?:{_SPELLED_MINUTES})|\s*o'?\s?clock|{_HALF_OF_DAY}"
    r"|(?: minutes)?[ -](?:past|to|after|before)[ -])"
)
_SPELLED_TIME_CUES = frozenset(
    word + joined
    for word in (*CARDINALS, "half", "quarter")
    for joined in ("", *word_set("o oclock a am p pm at in this each every tomorrow tonight"))
)
MOMENT_CUES = _MONTH_CUES.union(
    _WEEKDAY_CUES, _NEAR_DAYS, _NOON_CUES, _SPELLED_TIME_CUES, _TENS, NOTATION_CUES, ["century"]
)


def find_moments(text: str, cased: str, cues: frozenset[str]) -> Iterator[Quantity]:
    """Every reading found, the more specific first. Later ones may overlap earlier ones.

    `text` is `cased` in lower case.
    """
    yield from find_notations(text, cased, cues)
    yield from find_digit_dates(text)
    for match in _MILITARY_TIME.finditer(text):
        minutes = 60 * int(match[1]) + int(match[2])
        yield Quantity(Span(*match.span()), (Amount(CLOCK, minutes, int(match[0][:4]) / 100),))
    if _DECADE_CUE.search(text):
        for match in _DECADE.finditer(text):
            yield _decade(match, int(match["century"] or 0), 10 * int(match["decade"]))
    if not cues.isdisjoint(_TENS):
        for match in _SPELLED_DECADE.finditer(text):
            yield _decade(match, _number(match[1]) or 0, 20 + 10 * _TENS.index(match[2]))
    if "century" in cues:
        for match in _CENTURY.finditer(text):
            first = 100 * ((_number(match[1]) or 1) - 1)
            readings = Date(first, years=100), Date(first + 1, years=100)
            yield Quantity(Span(*match.span()), readings, is_cardinal=False)
    if not _MONTH_CUES.isdisjoint(cues):
        yield from _named_dates(text, cased)
    if not _WEEKDAY_CUES.isdisjoint(cues):
        for match in _WEEKDAY.finditer(text):
            day = Amount("weekday", _WEEKDAYS.index(match[1]), NO_FIGURE)
            yield Quantity(Span(*match.span()), (day,))
    if not cues.isdisjoint(_NEAR_DAYS):
        for match in _NEAR_DAY.finditer(text):
            day = Amount("near day", _NEAR_DAYS[match[0]], NO_FIGURE)
            yield Quantity(Span(*match.span()), (day,), incidental=True)
    if not _NOON_CUES.isdisjoint(cues):
        for match in _NOON.finditer(text):
            yield Quantity(Span(*match.span()), (Amount(CLOCK, 720 if match[1] else 0, 12),))
    if _DIGIT_TIME_CUE.search(text) or not _SPELLED_TIME_CUES.isdisjoint(cues):
        yield from _times(text)


def _named_dates(text: str, cased: str) -> Iterator[Quantity]:
    for pattern in _NAMED_DATES:
        for match in pattern.finditer(text):
            if _is_month(match, cased):
                parts = match.groupdict()
                month = _MONTHS.index(match["month"][:3]) + 1
                date = Date(_number(parts["year"]), month, _number(parts.get("day")))
                yield Quantity(Span(*match.span()), (date,))
                yield from _other_end(match, date)


def _number(written: str | None) -> int | None:
    numeral = read_numeral(TOKEN.findall(written), 0) if written else None
    return int(numeral.value) if numeral else None


def _is_month(match: re.Match[str], cased: str) -> bool:
    """ "May" and "march" are verbs too, and "Jan" and "April" are people."""
    month, day = cased[slice(*match.span("month"))], match.groupdict().get("day") or ""
    before = cased[max(0, match.start() - 8) : match.start()]
    if match["year"] or _BEFORE_MONTH.search(lowered(before)):
        return True
    if month in ("may", "march"):
        return day[:1].isdigit() and (not day.isdigit() or before.endswith("on "))
    if day:
        return True
    opens_sentence = not before.strip() or before.rstrip()[-1] in '.!?"'
    return len(month) > 4 or (month in ("May", "June", "July") and not opens_sentence)


def _other_end(match: re.Match[str], date: Date) -> Iterator[Quantity]:
    """In "21 to 28 January" and "January 21-28", the bare number is a day of the same month."""
    if not date.day:
        return
    if match.start("day") == match.start():
        other = _DAY_BEFORE.search(match.string, max(0, match.start() - 12), match.start())
    else:
        other = None if date.year else _DAY_AFTER.match(match.string, match.end())
    if other:
        yield Quantity(Span(*other.span("day")), (date._replace(day=_number(other["day"])),))


def _decade(match: re.Match[str], century: int, tens: int) -> Quantity:
    """ "The 1900s" may be a century, and "30s" an age or some seconds."""
    span = Span(*match.span())
    if century:
        return Quantity(span, (Date(100 * century + tens, years=10 if tens else 100),))
    years = [1800 + tens, 1900 + tens, *([2000 + tens] if tens < 30 else [])]
    return Quantity(span, (Amount(COUNT, tens, tens), *(Date(year, years=10) for year in years)))


def _times(text: str) -> Iterator[Quantity]:
    start = 0
    while match := _TIME.search(text, start):
        way, shift = match["way"], match["shift"] or ""
        shift_minutes = 30 if shift == "half" else 15 if "quarter" in shift else _number(shift)
        introduced = _BEFORE_TIME.search(text[max(0, match.start() - 7) : match.start()])
        named_shift = way == "past" or "quarter" in shift or match["said"]
        measured = (word := _NEXT_WORD.match(text, match.end())) and word[1] in UNIT_OPENERS
        said_so = introduced and shift_minutes in (5, 10, 20, 25) and not match["minutes"]
        if way and (measured or not (named_shift or said_so)):
            start = match.start("hour")  # "From 9 to 5 pm" is a range.
            continue
        start = match.end()
        half_of_day = match["am"] or match["pm"] or match["night"]
        plain = match["oclock"] or ":" in (match["mark"] or "") or (match["spelled"] and introduced)
        if not (half_of_day or way or plain):
            continue
        hour = _number(match["hour"]) or 0
        minutes = _number(match["minutes"] or (match["spelled"] or "").removeprefix("oh ")) or 0
        minutes += (shift_minutes or 0) * (-1 if way in ("to", "before") else 1)
        seconds = int(match["seconds"] or 0) / 60
        if hour > 12 or hour == 0:
            hours = [hour]
        elif half_of_day:
            late = match["pm"] or (match["night"] and 5 < hour < 12)
            hours = [hour % 12 + (12 if late else 0)]
        else:
            hours = [hour] if match["hour"].startswith("0") else [hour % 12, hour % 12 + 12]
        figure = (hour % 12 or 12) + minutes / 100
        readings = [Amount(CLOCK, (60 * each + minutes) % 1440 + seconds, figure) for each in hours]
        if match["seconds"] and not half_of_day:  # As a race is timed.
            readings.append(Unit("duration", 3600).amount(hour + (minutes + seconds) / 60))
            if not hour and minutes < 24:  # In a recording, 00:04:12 is 4:12.
                readings.append(
                    Amount(CLOCK, round(60 * (minutes + seconds)), minutes + 0.6 * seconds)
                )
        yield Quantity(Span(*match.span()), tuple(readings))
