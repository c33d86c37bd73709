"""Plots as inline SVG that takes its colours from the page, whether light or dark."""

import io
import re
from collections.abc import Callable

import matplotlib.style
from cycler import cycler
from markupsafe import Markup, escape
from matplotlib.figure import Figure

# Draw with these. Each stands for the variable of the same name in `templates/base.css`.
COLOURS = {
    "ink": "#1c2128",
    "muted": "#59636e",
    "line": "#d5dae0",
    "accent": "#2563c9",
    "accept": "#0b7f6b",
    "review": "#a86a00",
    "reject": "#c23a4b",
}

_SERIES = ("accent", "review", "accept", "reject", "muted")
_STYLE = {
    "svg.fonttype": "none",
    "font.size": 11,
    "text.color": COLOURS["ink"],
    "text.parse_math": False,
    "axes.edgecolor": COLOURS["line"],
    "axes.labelcolor": COLOURS["ink"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=[COLOURS[name] for name in _SERIES]),
    "grid.color": COLOURS["line"],
    "xtick.color": COLOURS["muted"],
    "ytick.color": COLOURS["muted"],
    "legend.frameon": False,
}


def plot_svg(
    draw: Callable[[Figure], object], description: str, *, size: tuple[float, float] = (5.4, 4.0)
) -> Markup:
    """Let `draw` fill a figure of `size` inches. `description` is for those who can't see it."""
    with matplotlib.style.context(["default", {**_STYLE, "svg.hashsalt": description}]):
        figure = Figure(figsize=size, layout="constrained")
        draw(figure)
        file = io.StringIO()
        figure.savefig(file, format="svg", transparent=True)
    svg = file.getvalue()
    box = re.findall(r'viewBox="[^"]*"', svg)[0]
    body = svg[svg.index("</metadata>") + len("</metadata>") :]
    # A style sheet inside the SVG would apply to the whole page, and group ids would repeat in it.
    body = re.sub(r"<style.*?</style>", "", body, flags=re.DOTALL)
    body = re.sub(r'<g id="[^"]*"', "<g", body)
    body = re.sub(r"font-family: [^;\"]*;?|\n\s*(?=<)", "", body)
    for name, colour in COLOURS.items():
        body = body.replace(f": {colour}", f": var(--{name})")
    return Markup(f'<svg class="plot" role="img" aria-label="{escape(description)}" {box}>{body}')
