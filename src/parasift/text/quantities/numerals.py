"""Numbers in digits or words: "1,500", "2.5 million", "fifteen hundred", "two and a half"."""

import re
from dataclasses import dataclass

from parasift.text.quantities.digits import NUMBER, read_figure
from parasift.text.word_set import word_set

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
CARDINALS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
ORDINALS = {word: value for value, word in enumerate(_SMALL_ORDINALS.split(), 1)} | {
    f"{word[:-1]}ieth": 10 * value for value, word in enumerate(_TENS.split(), 2)
}
SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 1e3,
    "lakh": 1e5,
    "lakhs": 1e5,
    "million": 1e6,
    "mln": 1e6,
    "crore": 1e7,
    "crores": 1e7,
    "billion": 1e9,
    "bn": 1e9,
    "trillion": 1e12,
}
PARTS = {"half": 2, "halves": 2, "quarter": 4, "quarters": 4} | {
    word + plural: value for word, value in ORDINALS.items() if value > 2 for plural in ("", "s")
}
_SUFFIXES = word_set("st nd rd th")
_ARTICLES = ("a", "an")
_NUMERATORS = CARDINALS | {"a": 1}
_AFTER_SHARES = word_set(
    "of more less fewer are were is was in to at off higher lower shorter longer smaller larger "
    "bigger cheaper faster slower"
)
_PERIODS = word_set("minutes hours days weeks months years")
# The tokens with which a whole number can go on, but for the digits of "2 1/2".
_SEQUELS = frozenset([*PARTS, *SCALES, "-", "and", "in", "out"])
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
_LOWERED = str.maketrans(_SUPERSCRIPTS, "0123456789-+")

TOKEN = re.compile(
    rf"([a-z]++(?![^\W\d_])|[^\W\d_{_SUPERSCRIPTS}]+"  # The first is a quick way to the second.
    rf"|(?:\d+(?:\.\d+)?e[-+]?\d\d?(?!\w))|{NUMBER}|[{_SUPERSCRIPTS}]+|\S)"
)


@dataclass(slots=True)
class Numeral:
    value: float
    end: int
    """The index of the first token after it."""
    form: str = "cardinal"
    """Or "ordinal", or "fraction"."""
    scale: float = 1
    step: float = 0
    """What its last digit counts, or 0 if it has none to round."""
    out_of: float = 0
    """The 5 of "4 out of 5" and "4/5", which may be a score."""


def read_numeral(tokens: list[str], start: int) -> Numeral | None:
    """The number that starts at this lower-case token, if one does."""
    token = tokens[start]
    if token == "half" or (token == "a" and _token(tokens, start + 1) == "half"):
        end = start + 1 + (token == "a")
        return _scaled_fraction(tokens, Numeral(0.5, end, "fraction"))
    if token == "quarter" and _at(tokens, start + 1, 2) == ["of", "an"]:
        return Numeral(0.25, start + 1, "fraction")
    whole = _digits(tokens, start) or _spelled(tokens, start)
    if token in _ARTICLES and not whole:
        part = _part(tokens, Numeral(1, start + 1))
        # "A third attempt" is no fraction.
        is_share = part and (tokens[start + 1] == "quarter" or not _is_noun(tokens, part.end))
        return _scaled_fraction(tokens, part) if part and is_share else None
    if not whole or whole.form != "cardinal":
        return whole
    if _token(tokens, whole.end) not in _SEQUELS and _token(tokens, whole.end + 1) != "/":
        return whole
    if part := _part(tokens, whole) or _one_in(tokens, whole):
        return _scaled_fraction(tokens, part)
    return _scaled(tokens, with_fraction(tokens, whole))


def with_fraction(tokens: list[str], whole: Numeral) -> Numeral:
    """Take in a following "and a half" or "1/2"."""
    spelled = _token(tokens, whole.end) == "and" and whole.end + 2 < len(tokens)
    if spelled and (above := _NUMERATORS.get(tokens[whole.end + 1])):
        part = _part(tokens, Numeral(above, whole.end + 2))
    else:
        part = _digits(tokens, whole.end) if _token(tokens, whole.end + 1) == "/" else None
    if part and part.form == "fraction":
        return Numeral(whole.value + part.value, part.end)
    return whole


def _token(tokens: list[str], index: int) -> str:
    return tokens[index] if 0 <= index < len(tokens) else ""


def _at(tokens: list[str], start: int, count: int) -> list[str]:
    return tokens[start : start + count]


def _is_noun(tokens: list[str], index: int) -> bool:
    following = _token(tokens, index)
    return following.isalpha() and following not in _AFTER_SHARES


def _digits(tokens: list[str], start: int) -> Numeral | None:
    token = tokens[start]
    if "e" in token and token[0].isdecimal():
        mantissa, _, exponent = token.partition("e")
        return Numeral(float(token), start + 1, step=_step(mantissa) * 10.0 ** int(exponent))
    figure = read_figure(token)
    if not figure:
        return None
    value, following = figure.value, _token(tokens, start + 1)
    if following in _SUFFIXES:
        return Numeral(value, start + 2, "ordinal")
    below = _token(tokens, start + 2) if following == "/" else ""
    if below.isdecimal() and value < float(below[:9]) <= 100:
        out_of = float(below) if float(below) in (5, 10, 100) and value > 1 else 0
        return Numeral(value / float(below), start + 3, "fraction", out_of=out_of)
    if power := _power(tokens, start):
        return power
    times_ten = following in ("x", "×", "*", "·") and _token(tokens, start + 2) == "10"
    if times_ten and (power := _power(tokens, start + 2)):
        return Numeral(value * power.value, power.end, step=figure.step * power.value)
    return Numeral(value, start + 1, step=figure.step)


def _step(written: str) -> float:
    return 10.0 ** -len(written.partition(".")[2][:30])


def _power(tokens: list[str], start: int) -> Numeral | None:
    """ "10⁶" and "10^-3". After a longer number, a superscript is a footnote's mark."""
    base, end = tokens[start], start + 2
    exponent = _token(tokens, start + 1)
    if exponent == "^":
        end += 1 + (_token(tokens, start + 2) == "-")
        exponent = "".join(tokens[start + 2 : end])
    elif not exponent or exponent[0] not in _SUPERSCRIPTS:
        return None
    exponent = exponent.translate(_LOWERED)
    if re.fullmatch(r"[1-9]\d?", base) and re.fullmatch(r"[-+]?\d\d?", exponent):
        return Numeral(float(base) ** int(exponent), end)
    return None


def _spelled(tokens: list[str], start: int) -> Numeral | None:
    """Up to 99, and years said in two halves. "A" counts as one before a scale."""
    word = tokens[start]
    if word in _ARTICLES and _token(tokens, start + 1) in SCALES:
        return Numeral(1, start + 1)
    if word in ("dozen", "hundred", "thousand", "million", "billion"):
        return Numeral(1, start)
    number = _below_hundred(tokens, start)
    if not number or number.form == "ordinal":
        return number
    if number.value in (18, 19, 20):
        rest = _below_hundred(tokens, number.end)
        if rest and rest.value >= 10 and rest.form == "cardinal":
            return Numeral(100 * number.value + rest.value, rest.end)
    if _token(tokens, number.end) in ("point", "dot"):
        if (rest := _below_hundred(tokens, number.end + 1)) and rest.value >= 10:
            return Numeral(number.value + rest.value / 100, rest.end, step=0.01)
        end, digits = number.end + 1, ""
        while end < len(tokens) and CARDINALS.get(tokens[end], 10) < 10:
            end, digits = end + 1, digits + str(CARDINALS[tokens[end]])
        if digits:
            return Numeral(float(f"{number.value:.0f}.{digits}"), end, step=_step(f".{digits}"))
    return number


def _below_hundred(tokens: list[str], start: int) -> Numeral | None:
    word = _token(tokens, start)
    if word in ORDINALS:
        return Numeral(ORDINALS[word], start + 1, "ordinal")
    if word not in CARDINALS:
        return None
    after = _past_hyphen(tokens, start + 1)
    following = _token(tokens, after)
    if CARDINALS[word] >= 20:
        if 0 < CARDINALS.get(following, 0) < 10:
            return Numeral(CARDINALS[word] + CARDINALS[following], after + 1)
        if ORDINALS.get(following, 10) < 10 and (following != "second" or after > start + 1):
            return Numeral(CARDINALS[word] + ORDINALS[following], after + 1, "ordinal")
    return Numeral(CARDINALS[word], start + 1)


def _past_hyphen(tokens: list[str], index: int) -> int:
    return index + 1 if _token(tokens, index) == "-" else index


def _scaled(tokens: list[str], number: Numeral, below: float = 1e15) -> Numeral:
    """Take in following scales, and the smaller groups after them: "two hundred and five"."""
    while True:
        at = _past_hyphen(tokens, number.end)
        scale = SCALES.get(_token(tokens, at))
        if not scale or not number.scale < scale < below:
            return number
        number = Numeral(number.value * scale, at + 1, scale=scale, step=(number.step or 1) * scale)
        after = number.end + (_token(tokens, number.end) == "and")
        if (rest := _below_hundred(tokens, after)) and rest.form == "cardinal":
            rest = _scaled(tokens, rest, below=scale)
            # In "two million and three million", the second number is one of its own.
            if SCALES.get(_token(tokens, rest.end)) != scale:
                number = Numeral(number.value + rest.value, rest.end, scale=scale)


def _part(tokens: list[str], above: Numeral) -> Numeral | None:
    at = _past_hyphen(tokens, above.end)
    word = _token(tokens, at)
    if word in PARTS and above.value < PARTS[word] and word.endswith("s") == (above.value > 1):
        return Numeral(above.value / PARTS[word], at + 1, "fraction")
    return None


def _one_in(tokens: list[str], above: Numeral) -> Numeral | None:
    for link in (["in", "every"], ["out", "of", "every"], ["out", "of"], ["in"]):
        at = above.end + len(link)
        if _at(tokens, above.end, len(link)) == link and at < len(tokens):
            below = _digits(tokens, at) or _spelled(tokens, at)
            most = 100 if "out" in link else 20
            if below and above.value < below.value <= most and not _is_period(tokens, below.end):
                out_of = below.value if "out" in link else 0
                return Numeral(above.value / below.value, below.end, "fraction", out_of=out_of)
    return None


def _is_period(tokens: list[str], index: int) -> bool:
    following = _token(tokens, index)
    return following in SCALES or following in _PERIODS


def _scaled_fraction(tokens: list[str], part: Numeral) -> Numeral:
    """ "Half a million" is a plain number."""
    at = part.end + (_token(tokens, part.end) == "of")
    at += _token(tokens, at) in _ARTICLES
    if _token(tokens, at) in SCALES:
        return _scaled(tokens, Numeral(part.value, at))
    return part
