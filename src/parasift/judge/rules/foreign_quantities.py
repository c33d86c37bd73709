"""The number rule where a text is not in English, or the two are in different languages.

Only English's number words are read, so a small or round value that the other text seems to lack
may well be there as a word, and is no fault. As in `numbers`, a finding of weight `CERTAIN` is a
conflict, and any lighter one is a doubt.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import regex

from parasift.judge.findings import CERTAIN, Finding
from parasift.text.cues import lowered
from parasift.text.quantities.finder import find_quantities
from parasift.text.quantities.localised import find_localised
from parasift.text.quantities.nearness import may_agree
from parasift.text.quantities.search import Values
from parasift.text.quantities.values import CLOCK, COUNT, MONEY, Quantity, roundness
from parasift.text.span import Span

_DOUBT = 3.0
# In a text this short, and little longer than the claim, any value of its kind is a rival.
_SHORT_BYTES = 200
# A value's rivals are looked for among so many of those that the candidate lacks, the nearest.
_MOST_RIVALS = 10
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED}]|[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]+", regex.V1)


class NumberedText(NamedTuple):
    text: str
    language: str
    quantities: list[Quantity]

    @classmethod
    def read(cls, text: str, language: str, skip: Sequence[Span] = ()) -> "NumberedText":
        """`text` is cleaned, and `language` is a code such as "en" or "pt-BR"."""
        if language == "en":
            return cls(text, language, find_quantities(text, skip))
        return cls(text, language, find_localised(text, language, skip))


class _Placed(NamedTuple):
    quantity: Quantity
    before: str
    after: str
    may_be_a_word: bool
    """In the other text."""


def check_foreign_numbers(
    source: NumberedText, candidate: NumberedText, *, both_ways: bool = False
) -> Iterator[Finding]:
    """With `both_ways`, the candidate must say all that the source does, and no more."""
    lost, new = _unmatched(source, candidate), _unmatched(candidate, source)
    one_language = source.language == candidate.language
    is_short = len(source.text.encode()) <= min(_SHORT_BYTES, 2 * len(candidate.text.encode()))
    parallel = both_ways or (is_short and len(lost) == len(new) == 1)
    explained = set()
    for at, claimed in enumerate(new):
        first = max(0, at * len(lost) // len(new) - _MOST_RIVALS // 2)
        rivals = [
            (_rivalry(known, claimed, one_language=one_language, parallel=parallel), known)
            for known in lost[first : first + _MOST_RIVALS]
        ]
        weight, rival = max(rivals, key=lambda each: each[0], default=(0, None))
        if rival and weight:
            explained.add(rival.quantity.span)
            yield Finding("number", [rival.quantity.span], [claimed.quantity.span], weight)
        elif _is_missed(claimed):
            yield Finding("adds", [], [claimed.quantity.span], _DOUBT)
    for known in lost if both_ways else ():
        if known.quantity.span not in explained and _is_missed(known):
            yield Finding("omits", [known.quantity.span], [], _DOUBT)
    if not one_language:
        yield from _left_as_written(source, candidate)


def _is_missed(placed: _Placed) -> bool:
    return not (placed.quantity.incidental or placed.may_be_a_word)


def _unmatched(text: NumberedText, other: NumberedText) -> list[_Placed]:
    values, lower = Values(other.quantities), lowered(text.text)
    unmatched = [each for each in text.quantities if not values.match(each)]
    if not unmatched:
        return []
    in_one_language = text.language == other.language
    spare = _uncounted_words(other) if in_one_language else None
    placed = []
    for quantity in unmatched:
        start = quantity.span.start
        before = _WORD.findall(lower[max(0, start - 24) : start])[-1:]
        after = _counted(quantity, lower)
        # In one language, "cinco horas" shows as one more "horas" than there are numbers before.
        has_room = spare is None or not after or spare[after] > 0 or after not in spare
        hidden = other.language != "en" and _is_easy_to_say(quantity) and has_room
        placed.append(_Placed(quantity, "".join(before), after, hidden))
    return placed


def _counted(quantity: Quantity, lower: str) -> str:
    """Its unit, or else the next word."""
    start, end = quantity.span
    own = _WORD.findall(lower[start:end]) if quantity.kinds != {COUNT} else []
    return "".join(own[-1:] or _WORD.findall(lower[end : end + 24])[:1])


def _uncounted_words(text: NumberedText) -> Counter[str]:
    lower = lowered(text.text)
    words = Counter(_WORD.findall(lower))
    words.subtract(_counted(each, lower) for each in text.quantities)
    return words


def _is_easy_to_say(quantity: Quantity) -> bool:
    if not quantity.amounts:
        return not _has_a_year(quantity)
    figure = abs(quantity.amounts[0].figure)
    if figure % 0.25 and figure < 1e15 and quantity.amounts[0].system != "fraction":
        return False
    return not _has_a_year(quantity) and not 100 * roundness(figure, 1) < figure < 1e15


def _has_a_year(quantity: Quantity) -> bool:
    return any(getattr(each, "year", None) for each in quantity.readings)


def _rivalry(known: _Placed, claimed: _Placed, *, one_language: bool, parallel: bool) -> float:
    """How sure it is that they give different values for one thing."""
    one, other = known.quantity, claimed.quantity
    if not one_language and _is_mistranslated(one, other):
        return CERTAIN
    kinds = [each.kinds - {COUNT} or {COUNT} for each in (one, other)]
    are_figures = COUNT in one.kinds & other.kinds and one.kinds | other.kinds <= {COUNT, CLOCK}
    if kinds[0].isdisjoint(kinds[1]) and not are_figures:
        measured = COUNT not in one.kinds | other.kinds and one.amounts and other.amounts
        same_figure = measured and one.amounts[0].figure == other.amounts[0].figure
        is_sure = same_figure and parallel and not one.incidental
        return (CERTAIN if one_language else _DOUBT) if is_sure else 0  # A unit may be half read.
    sides = (known.before == claimed.before, known.after == claimed.after)
    same = sum(sides) if one_language else 0
    if one.incidental or other.incidental:
        return CERTAIN if same == 2 and parallel and known.before + known.after else 0
    if (
        known.may_be_a_word
        and claimed.may_be_a_word
        and not (same == 2 or _same_figure(one, other))
    ):
        return 0 if one_language else _DOUBT * parallel
    if _may_be_loose(one, other):
        return _DOUBT
    return CERTAIN if parallel or same == 2 else _DOUBT


def _is_mistranslated(known: Quantity, claimed: Quantity) -> bool:
    """A sum with its figure kept in another currency, or "billion" taken for a million million."""
    if not (known.amounts and claimed.amounts) or known.incidental or claimed.incidental:
        return False
    low, high = sorted(each.amounts[0].figure for each in (known, claimed))
    if low == high and all(kind.startswith(MONEY) for kind in known.kinds | claimed.kinds):
        return known.kinds.isdisjoint(claimed.kinds) and not _is_easy_to_say(known)
    is_alike = claimed.kinds <= known.kinds | {COUNT}  # The claim's unit may not have been read.
    return is_alike and 1e9 <= low < 1e12 and math.isclose(high, 1000 * low)


def _same_figure(one: Quantity, other: Quantity) -> bool:
    return any(mine.figure == theirs.figure for mine in one.amounts for theirs in other.amounts)


def _may_be_loose(one: Quantity, other: Quantity) -> bool:
    """No word for "about" or "in the afternoon" is known, so either may be there."""
    for exact, loose in ((one, other), (other, one)):
        for mine, theirs in zip(exact.amounts[:1], loose.amounts[:1], strict=False):
            is_round = roundness(theirs.figure, loose.step) >= 10
            if is_round and may_agree(exact, replace(loose, approximate=True)):
                return True
            if mine.figure - theirs.figure == 12 and mine.figure <= 24 and mine.unit in (1, 3600):
                return mine.dimension in (COUNT, "duration")
    return may_agree(one, other)


def _left_as_written(source: NumberedText, candidate: NumberedText) -> Iterator[Finding]:
    """A translation that keeps "1,500" as it is may make it a thousand times smaller."""
    spelled = {each.spelling: each for each in source.quantities if each.spelling}
    for claimed in candidate.quantities:
        known = spelled.get(claimed.spelling)
        if known and not replace(known, spelling="", day_and_month=None).covers(claimed):
            yield Finding("number", [known.span], [claimed.span], _DOUBT)
