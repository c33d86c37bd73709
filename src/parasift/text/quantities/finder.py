"""Every quantity in a text."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from operator import attrgetter

from parasift.text.cues import cues_in, lowered
from parasift.text.quantities.amounts import AFTER_ONE_CUES, ONE_OF, OPENERS, Amounts
from parasift.text.quantities.digit_dates import settle_order
from parasift.text.quantities.digits import decimal_mark
from parasift.text.quantities.moments import MOMENT_CUES, find_moments
from parasift.text.quantities.values import COUNT, MONEY, Quantity
from parasift.text.span import Span

# No quantity reaches across this, or depends on what lies beyond it.
_BETWEEN_PARTS = re.compile(r"\.(?<=[a-z]{3}\.)\s(?=[A-Z])")
_PART_CHARACTERS = 300
_CUES = OPENERS | ONE_OF | AFTER_ONE_CUES | MOMENT_CUES
_DIGIT = re.compile(r"\d")
_LIST_NUMBER = re.compile(
    r"(?:^[ *#>-]*|(?<=[.:;!?] )|(?<= )(?=\(?\d\d?\)))"
    r"(?:[Ss]tep |\()?(\d\d?)(?:[.):]\**|\.\)| ) +(?=\S)",
    re.MULTILINE,
)

_MORE = "more|greater|higher|longer|later|older|larger|bigger|heavier|faster"
_LESS = "less|fewer|lower|shorter|earlier|younger|smaller|lighter|slower"
_QUALIFIER = re.compile(
    rf"\b(?:(?P<lower>not? (?:{_LESS}) than|at least|minimum(?: of)?|upwards of|in excess of)"
    rf"|(?P<upper>not? (?:{_MORE}) than|at most|up to|maximum(?: of)?|within)"
    rf"|(?P<lower2>(?:{_MORE}) than|over|above|exceed(?:s|ed|ing)?)"
    rf"|(?P<upper2>(?:{_LESS}) than|under|below)"
    r"|(?P<rough>about|around|roughly|approximately|approx\.?|nearly|almost|some|close to"
    r"|estimated|circa))\s+$"
)
# At the start of a line, ">" opens a quotation.
_SIGN = re.compile(r"(?:(?P<lower>(?<=[^\n=>-])>=?|≥)|(?P<upper><=?|≤)|(?P<rough>[~≈])) ?$")
_TRAILING_BOUND = re.compile(
    rf"(?P<plus> ?\+(?! ?\d)|[ -]plus\b(?! \d))|(?:\s+\w+)?\s+"
    rf"(?:(?:or|and) (?:(?P<lower>{_MORE}|over|above)|{_LESS}|under|below)"
    r"|at (?:the )?(?:(?P<lower2>least)|most))\b(?! than)"
)
# Over a table of accounts: "(in thousands)", "Dollars in millions", "($m)", "(£'000)".
_SCALE_NOTE = re.compile(
    r"(?:\(|[$€£] ?|(?:dollars|amounts|figures)(?: are)? )in (th|m|b)(?:ousand|illion)s"
    r"|\((?:usd|eur|gbp|[$€£]),? (?:in )?(th|m|b)(?:ousand|illion)s\)"
    r"|[$€£] ?(?:'?(0)00s?|(m)[mn]?|(b)n|(m|b)illions?)\)"
)
_SCALE_CUES = ("ousands", "illions", "$", "€", "£")
_SCALES = {"0": 1e3, "th": 1e3, "m": 1e6, "b": 1e9}


def find_quantities(text: str, skip: Sequence[Span] = ()) -> list[Quantity]:
    """Those of an English text, in order, none overlapping another or any of `skip`."""
    mark = "."
    if _DIGIT.search(text):
        mark, skip = decimal_mark(text, "."), [*skip, *list_numbers(text)]
    free = masked(text, sorted(skip)) if skip else text
    found: list[Quantity] = []
    start = 0
    # A long text is read in parts, so that a cue in one doesn't have all the others searched.
    while gap := _BETWEEN_PARTS.search(free, start + _PART_CHARACTERS):
        found += _shifted(_find(free[start : gap.end()], mark), start)
        start = gap.end()
    found += _shifted(_find(free[start:], mark), start)
    lower = lowered(text) if found else ""
    for quantity in found:
        _qualify(quantity, lower)
    _scale(found, lower)
    return settle_order(found)


def list_numbers(text: str) -> list[Span]:
    """The "1." and "2)" that number a list's items, and say nothing."""
    marks = [(int(match[1]), Span(*match.span(1))) for match in _LIST_NUMBER.finditer(text)]
    numbers = [number for number, _ in marks]
    return [
        span
        for at, (number, span) in enumerate(marks)
        if number - 1 in numbers[max(0, at - 12) : at] or number + 1 in numbers[at + 1 : at + 13]
    ]


def masked(text: str, spans: Iterable[Span]) -> str:
    """The text with bars in place of the spans, which are in order."""
    parts: list[str] = []
    at = 0
    for start, end in spans:
        if end > at:
            parts += text[at:start], "|" * (end - max(start, at))
            at = end
    return "".join(parts) + text[at:]


def apart(quantities: Iterable[Quantity], text: str) -> list[Quantity]:
    """In order, those that overlap no bar and no earlier one."""
    taken: set[int] = set()
    kept = []
    for quantity in quantities:
        places = range(*quantity.span)
        if "|" not in quantity.span.of(text) and taken.isdisjoint(places):
            kept.append(quantity)
            taken.update(places)
    return sorted(kept, key=_span)


_span = attrgetter("span")


def _shifted(quantities: list[Quantity], offset: int) -> list[Quantity]:
    for quantity in quantities if offset else ():
        quantity.span = quantity.span.shifted(offset)
    return quantities


def _find(cased: str, mark: str) -> list[Quantity]:
    free = lowered(cased)
    cues = _CUES.intersection(cues_in(free))
    implied = "per" in cues or "/" in free
    implied = implied or not (ONE_OF.isdisjoint(cues) or AFTER_ONE_CUES.isdisjoint(cues))
    found: list[Quantity] = []
    if not MOMENT_CUES.isdisjoint(cues) or _DIGIT.search(free):
        found = apart(find_moments(free, cased, cues), free)
    if found:
        free = masked(free, map(_span, found))
    if implied or not OPENERS.isdisjoint(cues):
        found += Amounts(free, cased, 0, mark)
    elif digit := _DIGIT.search(free):
        # From the three words before it, which may be a sign and a currency.
        *head, _ = free[: digit.end()].rsplit(maxsplit=4)
        found += Amounts(free, cased, len(head[0]) if len(head) == 4 else 0, mark)
    return sorted(found, key=_span)


def _scale(quantities: list[Quantity], text: str) -> None:
    """A plain figure keeps its own value too, as such a table also has prices and head counts."""
    notes = list(_SCALE_NOTE.finditer(text)) if any(cue in text for cue in _SCALE_CUES) else []
    for quantity in quantities if notes else ():
        before = bisect_right(notes, quantity.span.start, key=re.Match.end)
        is_plain = all(kind == COUNT or kind.startswith(MONEY) for kind in quantity.kinds)
        if before and is_plain and not any(map(str.isalpha, quantity.span.of(text))):
            scale = _SCALES["".join(notes[before - 1].groups(""))]
            quantity.readings += tuple(
                each._replace(size=each.size * scale, figure=each.figure * scale)
                for each in quantity.amounts
            )
            quantity.is_scaled = True


def _qualify(quantity: Quantity, text: str) -> None:
    start, end = quantity.span
    words = _QUALIFIER.search(text, max(0, start - 24), start)
    words = words or _SIGN.search(text, max(0, start - 3), start)
    if words and words["rough"]:
        quantity.approximate = True
    elif words := words or _TRAILING_BOUND.match(text, end):
        said = {name for name, found in words.groupdict().items() if found}
        quantity.bound = "upper" if said.isdisjoint(["lower", "lower2", "plus"]) else "lower"
        quantity.bound_span = Span(*words.span())
        quantity.is_strict = bool(said & {"lower2", "upper2"}) or words[0].strip() in ("<", ">")
