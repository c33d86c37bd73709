"""The dates and times of a text in any language but English."""

import re
from collections.abc import Iterator

from parasift.text.quantities.digit_dates import find_digit_dates
from parasift.text.quantities.locales import Conventions
from parasift.text.quantities.values import CLOCK, COUNT, Amount, Date, Quantity
from parasift.text.span import Span

_TIME = re.compile(r"(?<![\d.,:])(2[0-4]|[01]?\d) ?[:h点點時时] ?([0-5]\d)(?::[0-5]\d)?(?![\d:])")
_EASTERN_DATE = re.compile(
    r"(?<!\d)(?:(\d{4}) ?[年년] ?)?(1[0-2]|0?[1-9]) ?[月월](?: ?(3[01]|[0-2]?\d) ?[日号號일])?"
)
_WORD_START = re.compile(r"(?<![^\W\d_])[^\W\d_]")
# "3. März", "1er mars", "3 de marzo de 2020", "2020. március 3."
_DAY_BEFORE = re.compile(r"(?<![\d.,:])(\d\d?)(?:[.º°]|-?[^\W\d_]{1,2})? ?(?:[^\W\d_]{1,2}[ '])?$")
_YEAR_BEFORE = re.compile(r"(?<!\d)(\d{4})\.? $")
_DAY_AFTER = re.compile(r"\.? (\d\d?)(?!\d|[.,:]\d)")
_YEAR_AFTER = re.compile(r"\.?,? (?:[^\W\d_]{1,3} )?(\d{4})(?!\d)")
# The start of a range that names its month once: "2. bis 15. Juni", "del 2 al 15 de junio".
_RANGE_START = re.compile(r"(?<![\d.,:/$€£-])(\d\d?)\.?(?: ?[-–~〜] ?| [^\W\d_]{1,4} )$")
# Where the decimal mark is a comma, "14.30" is mostly a time, and "2.6." a day and a month.
_DOTTED_TIME = re.compile(
    r"(?<![\d.,$€£])(?!0\.)(2[0-4]|[01]?\d)\.([0-5]\d)(?![.,]?\d| ?(?:[%$€£]|[kmc]?[glm]\b))"
)
_DOTTED_DATE = re.compile(r"(?<![\d.,])(3[01]|[12]\d|0?[1-9])\.(1[0-2]|0?[1-9])(?=\.(?!\d))")
_HOUR = re.compile(r"(2[0-4]|1?\d) ?(?:[時时點点](?![間间])|시(?!간))(半| ?반)?")
_HALF_OF_DAY = re.compile(r"(?:(上午|早上|午前|오전)|下午|晚上|午後|오후) ?$")
# Thailand counts its years from the Buddha's death.
_THAI_YEAR, _BUDDHIST_ERA = re.compile(r"(?:ปี|พ\.ศ\.) ?(2[45]\d\d)(?!\d)"), 543
# The year before the first of each era of Japan, and of Taiwan's.
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911, "民国": 1911}
_ERA_YEAR = re.compile(rf"({'|'.join(_ERAS)}) ?(\d{{1,3}}|元) ?年 ?")


def find_moments(text: str, conventions: Conventions) -> Iterator[Quantity]:
    """Some overlap. `text` is in lower case."""
    yield from find_digit_dates(text)
    for date in (*_era_dates(text), *_eastern_dates(text), *_named_dates(text, conventions)):
        yield date
        yield from _range_start(text, date)
    yield from _times(text)
    for year in _THAI_YEAR.finditer(text):
        yield Quantity(Span(*year.span(1)), (Date(int(year[1]) - _BUDDHIST_ERA),))


def without_dotted(text: str, conventions: Conventions) -> str:
    """So that no time or date is taken to show the text's decimal mark."""
    if conventions.decimal_mark != ",":
        return text
    return _DOTTED_TIME.sub(" ", _DOTTED_DATE.sub(" ", text) if conventions.dots_dates else text)


def moment_readings(text: str, start: int, conventions: Conventions) -> list[Amount | Date]:
    """What else the number that starts here may be, if it has no unit."""
    readings: list[Amount | Date] = []
    if hour := _HOUR.match(text, start):
        both = _clock(hour[1], 30 if hour[2] else 0)
        half = _HALF_OF_DAY.search(text, max(0, start - 3), start)
        readings += [both[0 if half[1] else -1]] if half and hour[1] != "12" else both
    if conventions.decimal_mark == ",":
        if time := _DOTTED_TIME.match(text, start):
            readings += _clock(time[1], int(time[2]))
        if conventions.dots_dates and (date := _DOTTED_DATE.match(text, start)):
            readings.append(Date(None, int(date[2]), int(date[1])))
    return readings


def _range_start(text: str, end: Quantity) -> Iterator[Quantity]:
    """It may also be a number that only stands before a date."""
    last, start = end.readings[0], end.span.start
    first = _RANGE_START.search(text, max(0, start - 10), start)
    if first and isinstance(last, Date) and text[start].isdecimal():
        number = int(first[1])
        if 0 < number < (last.day or last.month or 0):
            date = last._replace(day=number) if last.day else last._replace(month=number)
            yield Quantity(Span(*first.span(1)), (Amount(COUNT, number, number), date), step=1)


def _era_dates(text: str) -> Iterator[Quantity]:
    for era in _ERA_YEAR.finditer(text):
        year = _ERAS[era[1]] + (1 if era[2] == "元" else int(era[2]))
        rest = _EASTERN_DATE.match(text, era.end())
        date = _eastern_date(rest) if rest else Date()
        yield Quantity(Span(era.start(), (rest or era).end()), (date._replace(year=year),))


def _eastern_dates(text: str) -> Iterator[Quantity]:
    for match in _EASTERN_DATE.finditer(text):
        yield Quantity(Span(*match.span()), (_eastern_date(match),))


def _eastern_date(match: re.Match[str]) -> Date:
    year, month, day = (int(part) if part else None for part in match.groups())
    return Date(year, month, day)


def _named_dates(text: str, conventions: Conventions) -> Iterator[Quantity]:
    for word in _WORD_START.finditer(text):
        start = word.start()
        if not (named := conventions.months.match(text, start)):
            continue
        month, end = named
        name, day, year = text[start:end], None, None
        if before := _DAY_BEFORE.search(text, max(0, start - 10), start):
            day, start = int(before[1]), before.start()
        elif before := _YEAR_BEFORE.search(text, max(0, start - 6), start):
            year, start = int(before[1]), before.start()
        if not day and not conventions.day_first and (after := _DAY_AFTER.match(text, end)):
            day, end = int(after[1]), after.end()
        if not year and (after := _YEAR_AFTER.match(text, end)):
            year, end = int(after[1]), after.end()
        if year and year > 2400 and "\u0e01" <= name[0] <= "\u0e4e":
            year -= _BUDDHIST_ERA
        is_alone = not (day or year)
        # Alone, a short or inflected name is as likely another word.
        if (day or 0) < 32 and not (
            is_alone and (len(name) < 4 or name not in conventions.months.exact)
        ):
            yield Quantity(Span(start, end), (Date(year, month, day),), incidental=is_alone)


def _times(text: str) -> Iterator[Quantity]:
    for match in _TIME.finditer(text):
        yield Quantity(Span(*match.span()), tuple(_clock(match[1], int(match[2]))))


def _clock(written: str, minutes: int) -> list[Amount]:
    hour = int(written)
    hours = [hour] if hour > 12 or int(written[0]) == 0 else [hour % 12, hour % 12 + 12]
    return [Amount(CLOCK, (60 * each + minutes) % 1440, hour + minutes / 100) for each in hours]
