"""The report of `evaluate` on PAN's folders, and its plot as a picture."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from markupsafe import Markup
from matplotlib.figure import Figure

from parasift.files.output import open_output
from parasift.reports.page import render_page
from parasift.reports.plots import COLOURS, plot_svg
from parasift.reuse.pan.evaluation import MEASURES, PanEvaluation

_BAR = 0.38
_LONGEST_NAME = 30


def pan_page(evaluation: PanEvaluation) -> str:
    tiles = zip(MEASURES, evaluation.table()[-1][-len(MEASURES) :], strict=True)
    return render_page("pan.html", evaluation=evaluation, tiles=tiles, plot=_plot(evaluation))


def write_plot(path: Path, evaluation: PanEvaluation) -> None:
    """As PNG or SVG, on white, so that it can be read on any page."""
    with open_output(path) as file:
        kind = path.suffix[1:].lower()
        _plot(evaluation, lambda figure: figure.savefig(file, format=kind, dpi=130))


def _plot(evaluation: PanEvaluation, also: Callable[[Figure], object] | None = None) -> Markup:
    classes = [each for each in evaluation.classes.items() if each[1].measures.cases]
    rows = [*classes, ("all", evaluation.overall)]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        places = np.arange(len(rows))
        for shift, name, colour in ((-0.5, "precision", "accent"), (0.5, "recall", "review")):
            values = [getattr(scores.measures, name) for _, scores in rows]
            bars = axes.barh(
                places + shift * _BAR, values, _BAR, label=name.title(), color=COLOURS[colour]
            )
            axes.bar_label(bars, fmt="%.3f", padding=3, fontsize=9)
        axes.set_yticks(places, [name[:_LONGEST_NAME] for name, _ in rows])
        axes.set(xlim=(0, 1.12), xticks=np.linspace(0, 1, 6), ylim=(len(rows) - 0.4, -0.6))
        axes.tick_params(axis="y", length=0, labelcolor=COLOURS["ink"])
        axes.grid(axis="x")
        figure.legend(loc="outside upper right", ncols=2)
        if also:
            also(figure)

    description = "Precision and recall for each class of obfuscation"
    return plot_svg(draw, description, size=(6.6, 0.9 + 0.55 * len(rows)))
