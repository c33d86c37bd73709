"""What a reproduction finds: tables with our figures beside the paper's, and plots."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from parasift import __version__

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Cell(NamedTuple):
    """Our figure and the paper's, either of which may be lacking, with a format for each."""

    ours: float | None
    paper: float | None = None
    format: str = ".3f"
    paper_format: str = ".2f"
    flagged: bool = False

    def spelled(self) -> tuple[str, str]:
        """Our figure, and the paper's in brackets."""
        ours = "" if self.ours is None else format(self.ours, self.format)
        paper = "" if self.paper is None else f"({self.paper:{self.paper_format}})"
        return ours, paper + "*" * self.flagged


def exact(ours: float | None, paper: float | None = None, format: str = ",") -> Cell:
    """A cell whose two figures are shown alike."""
    return Cell(ours, paper, format, format)


class Plot(NamedTuple):
    caption: str
    draw: Callable[["Figure"], object]
    size: tuple[float, float] = (6.4, 4.0)


@dataclass(frozen=True)
class Section:
    """One table, named `key` in JSON. Each of `rows` has a cell for each of `columns`."""

    key: str
    title: str
    note: str
    columns: Sequence[str]
    rows: Mapping[str, Sequence[Cell]]
    plot: Plot | None = None

    def to_dict(self) -> dict[str, Any]:
        rows = {
            name: {
                column: {"ours": cell.ours, "paper": cell.paper, "flagged": cell.flagged}
                for column, cell in zip(self.columns, cells, strict=True)
            }
            for name, cells in self.rows.items()
        }
        return {"title": self.title, "note": self.note, "rows": rows}


@dataclass(frozen=True)
class Reproduction:
    """`headline` holds the figures of the paper's own choice of system, named in `system`."""

    title: str
    system: str
    headline: dict[str, Cell]
    sections: list[Section]

    def to_dict(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "system": self.system,
            **{name: cell.ours for name, cell in self.headline.items()},
            "paper": {name: cell.paper for name, cell in self.headline.items()},
            "tables": {section.key: section.to_dict() for section in self.sections},
            "version": __version__,
        }

    def to_html(self) -> str:
        from parasift.reports.page import render_page
        from parasift.reports.plots import plot_svg

        plots = {
            section.key: plot_svg(plot.draw, plot.caption, size=plot.size)
            for section in self.sections
            if (plot := section.plot)
        }
        return render_page("reproduction.html", reproduction=self, plots=plots)
