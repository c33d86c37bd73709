"""How a language writes numbers, dates and units, from Babel's copy of Unicode's locale data."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Generic, TypeVar

from babel import Locale, UnknownLocaleError
from babel.numbers import get_currency_name, get_decimal_symbol
from babel.units import UnknownUnitError, format_unit

from parasift.text.cleaning import clean
from parasift.text.cues import lowered
from parasift.text.quantities.numerals import TOKEN
from parasift.text.quantities.units import Unit, read_unit

_Meaning = TypeVar("_Meaning")

# Babel's name for each ends in one that `read_unit` knows.
_MEASURES = (
    "mass-microgram mass-milligram mass-gram mass-kilogram mass-tonne mass-pound "
    "length-millimeter length-centimeter length-meter length-kilometer length-mile length-foot "
    "volume-milliliter volume-liter area-hectare concentr-percent temperature-celsius "
    "temperature-fahrenheit power-watt power-kilowatt power-megawatt"
)
_DURATIONS = "second minute hour day week month year"
_CURRENCIES = ("USD", "EUR", "GBP", "JPY", "CNY", "INR", "CHF")
# One of each plural form that a language may have.
_COUNTS = (1, 2, 3, 5, 11, 100)
# South Asia's languages use these in Latin letters too.
_LATIN_SCALES = {"lakh": 1e5, "lakhs": 1e5, "crore": 1e7, "crores": 1e7}
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af"
IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_THAI_INITIALS = re.compile("[\u0e01-\u0e2e]{1,2}")
_LETTER = r"[^\W\d_]|[\u0900-\u0dff]"  # The vowel signs of India's scripts are no `\w`.


class Names(Generic[_Meaning]):
    """Words in lower case, each with its meaning. A long one may be inflected."""

    def __init__(self, meanings: Mapping[str, _Meaning]) -> None:
        # Each word as it is, and only then each with another ending.
        words = sorted(filter(None, meanings), key=lambda word: (-len(word), word))
        long = [word for word in words if len(word) > 4 and not IS_UNSPACED(word)]
        shapes = [re.escape(word) + _ending(word) for word in words]
        shapes += [f"{re.escape(word[:-1])}(?:{_LETTER}){{0,4}}(?!{_LETTER})" for word in long]
        self._meanings = [meanings[word] for word in (*words, *long)]
        self._pattern = re.compile("|".join(f"({shape})" for shape in shapes) or "(?!)")
        self.exact = meanings

    def match(self, text: str, start: int) -> tuple[_Meaning, int] | None:
        """The meaning of the word that starts here, and its end."""
        match = self._pattern.match(text, start)
        return (
            (self._meanings[match.lastindex - 1], match.end())
            if match and match.lastindex
            else None
        )


def _ending(word: str) -> str:
    """Words of a script with no spaces may run on, but so few Thai letters start many others."""
    if _THAI_INITIALS.fullmatch(word):
        return "(?![\u0e01-\u0e4e])"
    return "" if IS_UNSPACED(word[-1]) else f"(?!{_LETTER})"


@dataclass(frozen=True)
class Conventions:
    decimal_mark: str
    day_first: bool | None
    """In a date of digits. None where the year comes first."""
    months: Names[int]
    scales: Names[float]
    leading_scales: Mapping[str, float]
    """Swahili puts its "milioni" before the number."""
    units: Names[list[Unit]]
    dots_dates: bool = False
    """Whether a date in digits has full stops, as 2.6.2025 does."""


@cache
def conventions_of(language: str) -> Conventions:
    """For a code such as "de" or "pt-BR". A language that Babel lacks has only digits."""
    try:
        locale = Locale.parse(language.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        return Conventions(".", None, Names({}), Names(_LATIN_SCALES), {}, Names({}))
    order = re.sub("[^dMy]", "", locale.date_formats["short"].pattern)
    scales = list(_scales(locale))
    return Conventions(
        "," if get_decimal_symbol(locale) == "," else ".",
        {"d": True, "M": False}.get(order[0]),
        Names(dict(_months(locale))),
        Names(_LATIN_SCALES | {word: size for word, size, leads in scales if not leads}),
        {word: size for word, size, leads in scales if leads},
        Names(dict(_units(locale))),
        "." in locale.date_formats["short"].pattern,
    )


def _plain(name: str) -> str:
    return lowered(clean(name).text).strip(" .")


def _months(locale: Locale) -> Iterator[tuple[str, int]]:
    for widths in locale.months.values():
        for width in ("abbreviated", "wide"):
            for number, name in widths[width].items():
                if not any(map(str.isdecimal, name)):
                    yield _plain(name).removeprefix("de ").removeprefix("d'"), number


def _scales(locale: Locale) -> Iterator[tuple[str, float, bool]]:
    """From patterns such as "00 Millionen", which is how ten millions are written."""
    for width in ("short", "long"):
        for patterns in locale.compact_decimal_formats[width].values():
            for magnitude, pattern in patterns.items():
                shape = pattern.pattern.partition(";")[0].replace("'", "")
                word = _plain(shape.replace("0", ""))
                # A single Latin letter is as likely a unit.
                if "0" in shape and word and (len(word) > 1 or IS_UNSPACED(word)):
                    yield word, int(magnitude) / 10 ** (shape.count("0") - 1), shape[-1] == "0"


def _units(locale: Locale) -> Iterator[tuple[str, list[Unit]]]:
    measures = [(name, width) for name in _MEASURES.split() for width in ("short", "long")]
    for name, width in [*measures, *((f"duration-{name}", "long") for name in _DURATIONS.split())]:
        units, _ = read_unit([name.partition("-")[2]], 0)
        for count in _COUNTS:
            try:
                said = format_unit(count, name, length=width, locale=locale)  # type: ignore[arg-type]
            except UnknownUnitError:
                break
            word = _plain(said.removeprefix(str(count)))
            if said.startswith(str(count)) and (len(word) > 1 or not word.isascii()):
                yield word, units
    for code in _CURRENCIES:
        for count in _COUNTS:
            name = _plain(get_currency_name(code, count, locale))
            yield name, read_unit(TOKEN.findall(code.lower()), 0)[0]
