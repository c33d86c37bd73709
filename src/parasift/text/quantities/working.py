"""Working that a text shows, such as "2 × $12 + $7"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from parasift.text.quantities.values import COUNT, NO_FIGURE, SHARE, Amount, Quantity
from parasift.text.span import Span

# A few words may say what the number before it counts: "2 notebooks × $12", "15 mg/kg × 20 kg".
_OPERATOR = re.compile(r"(?:[ /][a-z]+){0,3}?(?: ?([×*+÷−]) ?| ([-x/]) )")


class Working(NamedTuple):
    terms: list[list[Quantity]]
    """The factors of each."""
    value: float

    @property
    def operands(self) -> list[Quantity]:
        return [each for term in self.terms for each in term]

    @property
    def span(self) -> Span:
        return Span(self.terms[0][0].span.start, self.terms[-1][-1].span.end)

    def gives(self, result: Quantity) -> bool:
        """To the digits that the result is written with, and in the unit of every term."""
        room = max(result.step / 2, 1e-9 * abs(self.value))
        return not result.span.overlaps(self.span) and any(
            abs(each.figure - self.value) <= room and all(_is_in(each, term) for term in self.terms)
            for each in result.amounts
        )


def _is_in(result: Amount, term: list[Quantity]) -> bool:
    """Counts and shares only scale what they are multiplied by."""
    units = [(each.amounts[0].dimension, each.amounts[0].unit) for each in term]
    measured = [unit for unit in units if unit[0] not in (COUNT, SHARE)] or units[:1]
    return measured.count((result.dimension, result.unit)) == 1


def find_working(text: str, quantities: Sequence[Quantity]) -> Iterator[Working]:
    """Sums of products. Brackets end one."""
    found: list[tuple[list[list[Quantity]], list[float]]] = []
    end = None
    for quantity in quantities:
        if not (number := _number(quantity)):
            continue
        between = end and _OPERATOR.fullmatch(text, end, quantity.span.start)
        operator, end = (between[1] or between[2]) if between else "+", quantity.span.end
        if not between:
            found.append(([], []))
        terms, values = found[-1]
        if operator in "+-−":
            terms.append([quantity])
            values.append(number if operator == "+" else -number)
        else:
            terms[-1].append(quantity)
            values[-1] *= 1 / number if operator in "/÷" else number
    workings = (Working(terms, sum(values)) for terms, values in found)
    return (each for each in workings if len(each.operands) > 1)


def _number(quantity: Quantity) -> float | None:
    if quantity.incidental or not quantity.amounts or quantity.amounts[0].figure == NO_FIGURE:
        return None
    amount = quantity.amounts[0]
    return amount.size if amount.dimension == SHARE else amount.figure
