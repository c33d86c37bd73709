"""Working that a text shows, such as "2 × $12 + $7"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from parasift.text.quantities.values import COUNT, NO_FIGURE, SHARE, Amount, Quantity
from parasift.text.span import Span

# A few words may say what the number before it counts: "2 notebooks × $12", "15 mg/kg × 20 kg".
_OPERATOR = re.compile(r"(?:[ /][a-z]+){0,3}?(?: ?([×*+÷−]) ?| ([-x/]) )")
# Before working, and after its result, these show that there is more of it.
_GOES_ON, _IS_OPERAND = re.compile(r"[-+×*÷−/)]|\bx\b"), re.compile(r" ?[-+×*÷−/]| x ")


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


def wrong_results(text: str, quantities: Sequence[Quantity]) -> Iterator[Quantity]:
    """The "$33" of "2 × $12 + $7 = $33", or of "$33 (2 × $12 + $7)".

    Only for sums of things of one unit, each perhaps times a count, which leave no doubt.
    """
    after, before = ({each.span[end]: each for each in quantities} for end in (0, 1))
    for working in find_working(text, quantities):
        start, end = working.span
        if text.startswith(" = ", end) and not _GOES_ON.search(text, max(0, start - 3), start):
            result = after.get(end + 3)
        else:
            is_aside = text[start - 2 : start] + text[end : end + 1] == " ()"
            result = (
                before.get(start - 2) if is_aside and "-" not in working.span.of(text) else None
            )
        if not (result and result.amounts) or result.approximate or working.gives(result):
            continue
        units = [each.amounts[0] for each in working.operands if each.amounts[0].dimension != COUNT]
        said = result.amounts[0]
        is_plain = len(units) == len(working.terms) and all(
            _is_in(units[0], each) for each in working.terms
        )
        if not is_plain or units[0].dimension == SHARE or _IS_OPERAND.match(text, result.span.end):
            continue
        is_off = abs(said.figure - working.value) > max(result.step, 0.01 * abs(working.value))
        is_in_unit = (said.dimension, said.unit) == (units[0].dimension, units[0].unit)
        if (is_in_unit and is_off) or (said.dimension == SHARE and not is_off):
            yield result


def _number(quantity: Quantity) -> float | None:
    if quantity.incidental or not quantity.amounts or quantity.amounts[0].figure == NO_FIGURE:
        return None
    amount = quantity.amounts[0]
    return amount.size if amount.dimension == SHARE else amount.figure
