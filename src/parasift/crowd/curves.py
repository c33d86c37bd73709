"""A filter's measured precision and recall, from what `evaluate` wrote or from any such table."""

import math
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from parasift.crowd.cost import OperatingPoint, at_good_share
from parasift.errors import InputError
from parasift.files.cells import as_text, is_blank
from parasift.files.columns import fold
from parasift.files.inputs import PathLike
from parasift.files.pairs import open_pairs


@dataclass(frozen=True)
class MeasuredCurve:
    """`good_share` is that of the rows on which the points were measured, where it is known."""

    name: str
    points: list[OperatingPoint]
    good_share: float | None

    def on_work(self, good_share: float) -> list[OperatingPoint]:
        """The points that pass any good work, as they would be with this share of it."""
        measured = self.good_share or good_share
        return [
            at_good_share(point, measured, good_share)
            for point in self.points
            if point.precision and point.recall
        ]

    def at_precision(self, precision: float, good_share: float) -> OperatingPoint:
        """The point of most recall among those of this precision or more."""
        points = self.on_work(good_share)
        if reaching := [point for point in points if point.precision >= precision]:
            return max(reaching, key=lambda point: (point.recall, point.precision))
        best = max((point.precision for point in points), default=0)
        raise InputError(
            f"{self.name}: no threshold reaches precision {precision:g}; the best is "
            f"{math.floor(best * 1000) / 1000:g}.\nLower --precision, or measure a better filter."
        )


def read_curve(path: PathLike) -> MeasuredCurve:
    """A table with `precision` and `recall` columns, and perhaps `threshold` and `good_share`."""
    try:
        with open_pairs(path, source="precision", candidate="recall") as file:
            name, rows = file.name, [(row.cells, row.where) for row in file]
    except InputError as error:
        cause = str(error).splitlines()[0]
        raise InputError(
            f"{cause}\nGive a table with the columns precision and recall, as "
            "`parasift evaluate --curve` writes."
        ) from error
    if not rows:
        raise InputError(f"{name}: has no rows.\nGive a precision and a recall in each row.")
    first, where = rows[0]
    if isinstance(first.get("curve"), list):  # the output of `evaluate --json`
        rows = [(cells, where) for cells in first["curve"] if isinstance(cells, dict)]
    points = [_point(cells, where) for cells, where in rows]
    return MeasuredCurve(name, points, _number(first, "good_share", where))


def _point(cells: Mapping[str, Any], where: str) -> OperatingPoint:
    precision, recall = (_number(cells, column, where) for column in ("precision", "recall"))
    if precision is None or recall is None:
        raise InputError(f"{where}: lacks its precision or recall.\nComplete or remove the row.")
    return OperatingPoint(precision, recall, _number(cells, "threshold", where, share=False))


def _number(
    cells: Mapping[str, Any], column: str, where: str, *, share: bool = True
) -> float | None:
    value = next((value for name, value in cells.items() if fold(name) == fold(column)), None)
    if is_blank(value):
        return None
    text = unicodedata.normalize("NFKC", as_text(value)).strip()
    try:
        number = float(text.removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)
    except ValueError:
        number = math.nan
    if (
        not share
    ):  # a threshold is only shown, and other tools end their curves with an infinite one
        return number if math.isfinite(number) else None
    if not 0 <= number <= 1:
        raise InputError(
            f"{where}: the {column} {text[:60]!r} is not a share.\nWrite it as 0.95 or as 95%."
        )
    return number
