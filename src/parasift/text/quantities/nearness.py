"""Quantities that don't agree, but that don't conflict either."""

from collections.abc import Iterator

from parasift.text.quantities.units import BUSINESS_TIME
from parasift.text.quantities.values import (
    CLOCK,
    COUNT,
    GREATEST_SLACK,
    NO_FIGURE,
    Amount,
    Quantity,
    in_terms_of,
    roundness,
)

# How far a round number may be from its exact value in another unit: 2 miles are 3 km.
_CONVERSION_SLACK = 0.12
_FRACTION_SLACK = 0.025


def may_agree(one: Quantity, other: Quantity) -> bool:
    """Whether one may be a loose way to say the other, as "over 500" is of 548."""
    return _is_loose(one, other) or _is_loose(other, one)


def satisfies(known: Quantity, claimed: Quantity) -> bool:
    """Whether `claimed` is a limit that `known` keeps, however far from it."""
    if known.bound or not claimed.bound:
        return False
    sign = 1 if claimed.bound == "lower" else -1
    return any(
        sign * (figure - theirs.figure) > 0 for figure, _, theirs in _figures(known, claimed)
    )


def is_same_limit(one: Quantity, other: Quantity) -> bool:
    """Whether both count whole things, and are as "more than three" and "four or more" are."""
    if not one.bound or one.bound != other.bound or one.is_strict == other.is_strict:
        return False
    strict, inclusive = (one, other) if one.is_strict else (other, one)
    step = 1 if one.bound == "lower" else -1
    return one.kinds == other.kinds == {COUNT} and any(
        figure % 1 == 0 and figure + step == theirs.figure
        for figure, _, theirs in _figures(strict, inclusive)
    )


def _is_loose(exact: Quantity, loose: Quantity) -> bool:
    if exact.covers(loose):
        return True
    if BUSINESS_TIME in exact.kinds and "duration" in loose.kinds:
        return loose.amounts[0].size == exact.amounts[0].size * 7 / 5  # Five are a week.
    for figure, mine, theirs in _figures(exact, loose):
        gap, size = abs(figure - theirs.figure), abs(theirs.figure)
        round_to = roundness(theirs.figure, loose.step)
        if theirs.system == "fraction" and not loose.bound:  # 18% is nearly one in five.
            close = gap <= min(_FRACTION_SLACK, size / 5)
        elif loose.bound:
            close = satisfies(exact, loose) and gap < min(round_to, size / 3)
        elif loose.approximate:
            close = not exact.approximate and gap <= min(round_to / 2, size / 5)
        elif COUNT != mine.dimension == theirs.dimension and mine.system != theirs.system:
            close = gap <= min(round_to / 2, _CONVERSION_SLACK * size)
        elif loose.step > 1 or (loose.step and figure % 1 and size >= 10):
            # "$4.8 million" as "$5 million", and "12.48%" as "12%".
            close = gap <= min(loose.step / 2, GREATEST_SLACK * size)
        else:  # "41,250" as "41,000".
            close = round_to >= 1000 and figure > 1000 and gap <= min(round_to / 2, 0.02 * size)
        if close:
            return True
    return False


def _figures(known: Quantity, claimed: Quantity) -> Iterator[tuple[float, Amount, Amount]]:
    """The known figure in the claim's unit, for each way to read the two."""
    for mine, theirs in known.comparable(claimed):
        if isinstance(mine, Amount) and isinstance(theirs, Amount) and theirs.figure != NO_FIGURE:
            figure = in_terms_of(mine, theirs)
            if figure is not None and CLOCK not in (mine.dimension, theirs.dimension):
                yield figure, mine, theirs
