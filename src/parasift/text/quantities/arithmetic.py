"""Whether a number follows from a few others by one step of arithmetic."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import Literal, NamedTuple

from parasift.text.quantities.values import (
    CLOCK,
    COUNT,
    GREATEST_SLACK,
    MONEY,
    NO_FIGURE,
    SHARE,
    Amount,
    Date,
    Quantity,
    in_terms_of,
    roundness,
)

Operation = Literal[
    "rounding", "sum", "difference", "product", "ratio", "percentage", "percentage change", "mean"
]
# More are not looked at, so the work is bounded.
MOST_OPERANDS = 12
# A match is believed only if the results that were tried would hit so few other values by chance.
_MOST_CHANCE = 0.15
_YEAR = 365.25 * 86400


# So much for each so much: "15 mg" and "per kg".
Rate = tuple[Quantity, Quantity]


class Derivation(NamedTuple):
    operation: Operation
    operands: tuple[Quantity, ...]


class _Operand(NamedTuple):
    quantity: Quantity
    dimension: str
    size: float
    """In the base unit of the dimension."""
    unit: float


class _Result(NamedTuple):
    operation: Operation
    dimension: str
    size: float
    operands: tuple[_Operand, ...]


def derive(claimed: Quantity, operands: Sequence[Quantity]) -> Derivation | None:
    """How `claimed` follows from `operands`, if it does, to the digits that it is written with.

    Give the quantities of the question and of the sentences that support the claim, the likeliest
    first. Where so many results lie near `claimed` that one would fit by chance, none counts.
    """
    usable = _usable(operands)
    for operand in usable:
        if operand.quantity.rounds_to(claimed):
            return Derivation("rounding", (operand.quantity,))
    return _believed(claimed, list(_results(usable)))


def derive_at_rate(
    claimed: Quantity, rates: Sequence[Rate], others: Sequence[Quantity]
) -> Derivation | None:
    """By the rule of three: 15 mg per kg is 300 mg for 20 kg. The last operand is of `others`."""
    usable = _usable(others)
    results = [
        _Result(
            "product",
            amount.dimension,
            amount.size * other.size / basis.size,
            (amount, basis, other),
        )
        for amount, basis in (map(_operand, rate) for rate in rates[:MOST_OPERANDS])
        if amount and basis
        for other in usable
        if other.dimension == basis.dimension and other.size != basis.size
    ]
    return _believed(claimed, results)


def _usable(quantities: Sequence[Quantity]) -> list[_Operand]:
    return list(filter(None, map(_operand, quantities[: 4 * MOST_OPERANDS])))[:MOST_OPERANDS]


def _believed(claimed: Quantity, results: list[_Result]) -> Derivation | None:
    for amount in claimed.amounts:
        if amount.figure in (0, NO_FIGURE):
            continue
        figures = [(figure, each) for each in results if (figure := _figure(each, amount, claimed))]
        room = _room(claimed, amount)
        hits = [each for figure, each in figures if abs(figure - abs(amount.figure)) <= room]
        # Of the values from half of it to twice it, the share that some other result would fit.
        others = {
            round(figure, 9)
            for figure, _ in figures
            if 0.5 <= figure / abs(amount.figure) <= 2 and abs(figure - abs(amount.figure)) > room
        }
        width = max(2 * room, roundness(amount.figure, claimed.step) / 5, claimed.step)
        if hits and (len(others) - 1) * width / (1.5 * abs(amount.figure)) <= _MOST_CHANCE:
            return Derivation(hits[0].operation, tuple(each.quantity for each in hits[0].operands))
    return None


def _operand(quantity: Quantity) -> _Operand | None:
    """Its likeliest reading. A year is no count, and a date or a code is no operand."""
    dates = [each for each in quantity.readings if isinstance(each, Date)]
    if not quantity.is_cardinal:
        return None
    if dates:
        year = dates[0].year if dates[0].years == 1 else None
        return _Operand(quantity, "year", year, 1) if year else None
    amounts = quantity.amounts
    amount = next((each for each in amounts if each.dimension != COUNT), amounts[0])
    if amount.figure == NO_FIGURE or amount.unit < 0 or not 0 < abs(amount.size) < 1e18:
        return None
    if amount.dimension == "temperature":
        return _Operand(quantity, f"degrees {amount.system}", amount.figure, 1)
    if quantity.incidental and amount.dimension == COUNT:
        return None
    return _Operand(quantity, amount.dimension, amount.size, amount.unit)


def _results(operands: list[_Operand]) -> Iterator[_Result]:
    kinds: dict[str, list[_Operand]] = {}
    for operand in operands:
        kinds.setdefault(operand.dimension, []).append(operand)
    for dimension, alike in kinds.items():
        yield from _between_alike(
            dimension, [each for each in alike if not each.quantity.incidental]
        )
    for each in kinds.get(COUNT, ()):  # 0.85 is 85%, and as a ratio it is 15% less.
        if 0 < each.size < 2 and each.size % 1:
            yield _Result("percentage", SHARE, each.size, (each,))
            yield _Result("percentage change", SHARE, abs(1 - each.size), (each,))
    for both in permutations(operands, 2):
        yield from _between_any(*both)


def _between_alike(dimension: str, alike: list[_Operand]) -> Iterator[_Result]:
    for both in combinations(alike, 2):
        one, other = both[0].size, both[1].size
        gap = abs(one - other)
        if dimension in ("year", CLOCK):
            yield _Result(
                "difference", "duration", gap * (60 if dimension == CLOCK else _YEAR), both
            )
            continue
        yield _Result("difference", dimension, gap, both)
        if dimension == SHARE:
            yield _Result("difference", "points", 100 * gap, both)
        if dimension.startswith("degrees"):
            continue
        yield _Result("sum", dimension, one + other, both)
        yield _Result("ratio", "", max(one, other) / min(one, other), both)
        yield _Result("percentage change", SHARE, gap / one, both)
        yield _Result("percentage change", SHARE, gap / other, both)
        yield _Result("percentage", SHARE, min(one, other) / max(one, other), both)
    if len(alike) > 2 and dimension not in ("year", CLOCK):
        total = math.fsum(each.size for each in alike)
        yield _Result("sum", dimension, total, tuple(alike))
        yield _Result("mean", dimension, total / len(alike), tuple(alike))
    if dimension == SHARE:
        for each in alike:
            yield _Result("difference", SHARE, 1 - each.size, (each,))


def _between_any(one: _Operand, other: _Operand) -> Iterator[_Result]:
    """`one` keeps its dimension, and `other` scales it or shifts it."""
    both = one, other
    if one.dimension == "year" and other.dimension == "duration" and other.unit >= _YEAR:
        yield _Result("sum", "year", one.size + other.size / _YEAR, both)
        yield _Result("difference", "year", one.size - other.size / _YEAR, both)
    if one.dimension in ("year", CLOCK, SHARE) or any(each.quantity.incidental for each in both):
        return
    if other.dimension == SHARE:
        for factor in (other.size, 1 + other.size, 1 - other.size):
            yield _Result("percentage", one.dimension, one.size * factor, both)
    elif other.dimension == COUNT or _is_priced_by(one, other):
        number = other.size / other.unit
        yield _Result("product", one.dimension, one.size * number, both)
        yield _Result("ratio", one.dimension, one.size / number, both)


def _is_priced_by(one: _Operand, other: _Operand) -> bool:
    """As "$20 an hour" is by "3 hours", and "5 mg a day" by "7 days"."""
    measured = other.dimension not in (one.dimension, "year", CLOCK)
    is_rate = one.dimension.startswith(MONEY) or other.dimension == "duration"
    return measured and is_rate and not other.dimension.startswith(MONEY)


def _figure(result: _Result, amount: Amount, claimed: Quantity) -> float | None:
    """The result in the claim's unit, if the claim can be of that kind."""
    is_year = any(isinstance(each, Date) and each.year for each in claimed.readings)
    if result.dimension == "year":
        return result.size if is_year else None
    if result.dimension == f"degrees {amount.system}":
        return abs(result.size)
    if amount.dimension == COUNT:
        if result.dimension == "duration" and result.operands[0].dimension == "year":
            return result.size / _YEAR  # An age.
        is_bare = result.dimension in (COUNT, "") and len(claimed.amounts) == 1
        return abs(result.size) if is_bare else None
    if result.dimension != amount.dimension:
        return None
    systems = {each.system for one in result.operands for each in one.quantity.amounts} - {""}
    system = systems.pop() if len(systems) == 1 else ""
    return in_terms_of(Amount(result.dimension, abs(result.size), 0, system), amount)


def _room(claimed: Quantity, amount: Amount) -> float:
    """How far the exact result may be from the claim's figure."""
    figure = abs(amount.figure)
    if claimed.approximate or claimed.bound:
        return min(GREATEST_SLACK * figure, roundness(figure, claimed.step))
    if amount.system == "fraction":
        return 0.005
    is_rounded = amount.dimension != COUNT or claimed.step != 1
    return claimed.step / 2 if is_rounded and figure >= 10 * claimed.step > 0 else 1e-9 * figure
