"""Values in a notation of their own: "Henry VIII", "5 pm PST", "t.i.d." and "(202) 555-0143"."""

import re
from collections.abc import Iterator

from parasift.text.quantities.amounts import CODE, INTERVAL, LABEL
from parasift.text.quantities.units import Unit
from parasift.text.quantities.values import COUNT, NO_FIGURE, Amount, Quantity
from parasift.text.span import Span
from parasift.text.word_set import word_set

_ONES = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
# A single letter is more often an initial.
_ROMAN = {
    numeral: number
    for number in range(40)
    if len(numeral := "X" * (number // 10) + _ONES[number % 10]) > 1
}
_NUMBERED = re.compile(
    r"\b(?:[A-Z][a-z]+\.?|phase|type|stage|grade|class|part|chapter|volume) ([XVI]{2,7})\b"
)
# Summer time counts as its zone's standard time, as people write either all year.
_ZONES = ["ET|E[SD]T|Eastern", "CT|C[SD]T|Central(?! E)", "MT|M[SD]T|Mountain", "PT|P[SD]T|Pacific"]
_ZONES += ["UTC|GMT", "BST", "CES?T|Central European", "IST", "JST", "AE[SD]T"]
_ZONE = re.compile(
    r"(?:\d|[apAP]\.?[mM]\.?|noon|midnight) \(?"
    rf"(?P<zone>(?:({')|('.join(_ZONES)}))"
    r"(?:(?i:(?: standard| daylight)? time)|(?<=[A-Z])|(?! [A-Z])))\b(?![+-]\d)"
)
_DOSES = re.compile(r"\b(?:([BTQ])ID\b|([btq])\.i\.d\b\.?|[qQ](\d\d?)[hH]\b)")
_A_DAY = Unit(INTERVAL, -86400)
_NTH = ["first", "second", "third", "fourth", "1st", "2nd", "3rd", "4th"]
_PART_OF_YEAR = re.compile(
    rf"\b({'|'.join(_NTH)})[ -](?:fiscal )?"
    r"(quarter\b|half(?= of (?:\d{4}|(?:the|this|next|last) year)))"
)
_PHONE = re.compile(r"(?<![\w.-])(?:\+?1[-. ])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}\b")
# Elsewhere a number starts with its country's code, or at home with a 0.
_OTHER_PHONE = re.compile(
    r"(?<![\w.,+-])(?<!\d )(?:\+[2-9](?![\d ]{0,9} 000\b)"
    # Not a date, a span of hours, a postcode or a row of small numbers.
    r"|\(?0(?=[1-9])(?!\d[-.]\d\d[-.]\d{4}|\d{3,4} ?- ?\d{4}\b|\d(?: \d\d\b){3}))"
    r"(?:(?: ?\(0\) ?|\) |[ -])?\d){8,12}"
    r"(?![a-z\d:/]|[.,]\d|(?<= \d) |(?<= \d\d) (?:[ap]\.?m|hours|days|h|uhr)\b)"
)

_ROMAN_CUES, _PART_CUES = frozenset(map(str.lower, _ROMAN)), word_set("quarter half")
NOTATION_CUES = _ROMAN_CUES | _PART_CUES | word_set("noon midnight bid tid qid d")


def find_phones(text: str) -> Iterator[Quantity]:
    """Each is known by its digits after the country's code, which may have one to three."""
    for pattern in (_PHONE, _OTHER_PHONE):
        for match in pattern.finditer(text):
            digits = "".join(filter(str.isdecimal, match[0].replace("(0)", "")))
            skips = [-10] if pattern is _PHONE else [1, 2, 3] if match[0][0] == "+" else [1]
            codes = (Amount(f"{CODE} {digits[skip:]}", 0, NO_FIGURE) for skip in skips)
            yield Quantity(Span(*match.span()), tuple(codes))


def find_notations(text: str, cased: str, cues: frozenset[str]) -> Iterator[Quantity]:
    """`text` is `cased` in lower case."""
    yield from find_phones(text)
    for match in _NUMBERED.finditer(cased) if cues & _ROMAN_CUES else ():
        if number := _ROMAN.get(match[1]):  # "IV" is a drip too.
            count = Amount(COUNT, number, number)
            yield Quantity(Span(*match.span(1)), (count,), incidental=match[1] == "IV")
    for match in _ZONE.finditer(cased):
        zone = Amount("time zone", [*map(bool, match.groups()[1:])].index(True), NO_FIGURE)
        yield Quantity(Span(*match.span("zone")), (zone,), incidental=True)
    for match in _DOSES.finditer(cased):
        if match[3]:
            dose = Unit(INTERVAL, 3600).amount(int(match[3]))
        else:
            dose = _A_DAY.amount("btq".index((match[1] or match[2]).lower()) + 2)
        yield Quantity(Span(*match.span()), (dose,))
    # These are read as "Q3" and "H1" are.
    for match in _PART_OF_YEAR.finditer(text) if cues & _PART_CUES else ():
        number = _NTH.index(match[1]) % 4 + 1
        part = Amount(f"{LABEL} {match[2][0]}", number, number)
        yield Quantity(Span(*match.span()), (part,), incidental=number < 3)
