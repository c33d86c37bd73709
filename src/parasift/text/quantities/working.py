"""Working that a text shows, such as "2 × $12 + $7"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from parasift.text.quantities.values import NO_FIGURE, SHARE, Quantity
from parasift.text.span import Span

# A few words may say what the number before it counts: "2 notebooks × $12", "15 mg/kg × 20 kg".
_OPERATOR = re.compile(r"(?:[ /][a-z]+){0,3}?(?: ?([×*+÷−]) ?| ([-x/]) )")


class Working(NamedTuple):
    operands: list[Quantity]
    value: float

    @property
    def span(self) -> Span:
        return Span(self.operands[0].span.start, self.operands[-1].span.end)

    def gives(self, result: Quantity) -> bool:
        """To the digits that the result is written with."""
        room = max(result.step / 2, 1e-9 * abs(self.value))
        figures = (each.figure for each in result.amounts)
        is_near = any(abs(figure - self.value) <= room for figure in figures)
        return is_near and not result.span.overlaps(self.span)


def find_working(text: str, quantities: Sequence[Quantity]) -> Iterator[Working]:
    """Sums of products. Brackets end one."""
    operands: list[Quantity] = []
    terms: list[float] = []
    for quantity in quantities:
        if not (number := _number(quantity)):
            continue
        between = operands and _OPERATOR.fullmatch(text, operands[-1].span.end, quantity.span.start)
        operator = (between[1] or between[2]) if between else None
        if not operator:
            yield from [Working(operands, sum(terms))] * (len(operands) > 1)
            operands, terms = [], [number]
        elif operator in "+-−":
            terms.append(number if operator == "+" else -number)
        else:
            terms[-1] *= 1 / number if operator in "/÷" else number
        operands.append(quantity)
    yield from [Working(operands, sum(terms))] * (len(operands) > 1)


def _number(quantity: Quantity) -> float | None:
    if quantity.incidental or not quantity.amounts or quantity.amounts[0].figure == NO_FIGURE:
        return None
    amount = quantity.amounts[0]
    return amount.size if amount.dimension == SHARE else amount.figure
