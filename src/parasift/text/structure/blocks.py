"""The parts of a text that its layout sets apart."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from parasift.text.mapped import Piece
from parasift.text.span import Span

Kind = Literal["text", "item", "heading", "row", "code"]

# The unit at the end of a column's or a field's name. "Min" and "C" alone mean other things too.
_UNIT = re.compile(
    r"(?:[ (](cents|usd|eur|gbp|[$€£%]|pct|percent|ms|secs?|seconds|mins|minutes|hrs|hours|days"
    r"|weeks|months|mg|g|kg|lbs?|mm|cm|km|miles|kwh|[kmgt]b|°[cf])"
    r"|(?:duration|time|wait|eta|delay)\b.*[ (](min)"
    r"|(?:temp\w*|high|low)[ (]+(?P<degrees>[cf]))\)?$",
    re.I,
)
# Under such a heading, each row of two cells names its own field.
_VALUES = ("value", "detail", "details")
# In such a name, the unit is not that of the figure as it stands.
_NO_UNIT = re.compile(r"\b(?:per|thousands?|\w+illions?|k|m|bn)\b|\d|.{80}", re.I)
_FIGURE = re.compile(r"-?\d[\d,.]*")


class Citation(NamedTuple):
    """A marker in the text as given, and the passages that it names, counted from 1."""

    span: Span
    passages: tuple[int, ...]


@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, list item, heading, table row or piece of code, less its markup."""

    kind: Kind
    pieces: list[Piece]
    lead_in: "Block | None" = None
    """What introduces the list or table that it is in."""
    heading: "Block | None" = None
    passage: int = 0
    number: str = ""
    """That of the numbered item that it is, or is part of."""
    citations: list[Citation] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join([piece.text for piece in self.pieces])


def table_row(header: list[str], cells: list[list[Piece]]) -> Block:
    """A row reads as "Plan: Pro; Price: $20.". A bare figure takes the unit of its column."""
    pieces: list[Piece] = []
    if len(header) == len(cells) == 2 and header[1].lower() in _VALUES and all(cells):
        name = "".join(piece.text for piece in cells[0])
        row = table_row([name], cells[1:])
        return Block(
            "row", [*cells[0], Piece.inserted(": ", cells[0][-1].origin.end), *row.pieces[1:]]
        )
    for at, cell in enumerate(cells):
        if not cell:
            continue
        label = f"{header[at]}: " if at < len(header) and header[at] else ""
        pieces += [Piece.inserted(("; " if pieces else "") + label, cell[0].origin.start), *cell]
        if len(cell) == 1 and _FIGURE.fullmatch(cell[0].text) and (unit := _unit(label[:-2])):
            pieces.append(Piece.inserted(unit, cell[0].origin.end))
    if pieces and not pieces[-1].text.endswith((".", "?", "!")):
        pieces.append(Piece.inserted(".", pieces[-1].origin.end))
    return Block("row", pieces)


def _unit(name: str) -> str | None:
    if _NO_UNIT.search(name) or not (unit := _UNIT.search(name)):
        return None
    return f"°{unit['degrees'].upper()}" if unit["degrees"] else f" {unit[1] or unit[2]}"
