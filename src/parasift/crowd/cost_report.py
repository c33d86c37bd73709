"""The three plans for a collection, in words, as a table and as a page."""

from collections.abc import Sequence
from operator import attrgetter

from markupsafe import Markup
from matplotlib.figure import Figure

from parasift.crowd.cost import Collection, OperatingPoint, Plan, plans
from parasift.errors import InputError
from parasift.reports.page import render_page
from parasift.reports.plots import COLOURS, plot_svg


def premises(collection: Collection, point: OperatingPoint) -> list[str]:
    threshold = "" if point.threshold is None else f" (a score of {point.threshold:.4g} or more)"
    return [
        f"To end with {collection.wanted:,} good rewrites, when {collection.good_share:.1%} of "
        "tasks come back good.",
        f"The filter passes {point.recall:.1%} of the good ones at precision "
        f"{point.precision:.3f}{threshold}. The rest are the doubtful.",
        "All work is paid."
        if collection.pay_rejected
        else "Work that a reader rejects is not paid. Unread work is.",
    ]


def plan_table(options: Sequence[Plan]) -> list[list[str]]:
    """A column for each plan. Savings are against the first."""
    base = options[0]
    return [
        ["", *(plan.strategy.capitalize() for plan in options)],
        ["Tasks bought", *(f"{plan.tasks:,.0f}" for plan in options)],
        ["Rewrites read", *(f"{plan.read:,.0f}" for plan in options)],
        ["Precision of all kept", *(f"{plan.precision:.3f}" for plan in options)],
        ["Workers and fees", *(f"{plan.worker_pay:,.2f}" for plan in options)],
        ["Your staff", *(f"{plan.staff_pay:,.2f}" for plan in options)],
        ["Total cost", *(f"{plan.total:,.2f}" for plan in options)],
        ["Staff hours", *(f"{plan.hours:,.1f}" for plan in options)],
        ["Money saved", "", *(f"{base.total - plan.total:,.2f}" for plan in options[1:])],
        ["Hours saved", "", *(f"{base.hours - plan.hours:,.1f}" for plan in options[1:])],
    ]


def conclusion(options: Sequence[Plan]) -> str:
    cheapest, quickest = (min(options, key=attrgetter(key)) for key in ("total", "hours"))
    return f"Cheapest: {cheapest.strategy}. Fewest staff hours: {quickest.strategy}."


def cost_page(
    collection: Collection, point: OperatingPoint, curve: Sequence[OperatingPoint]
) -> str:
    """With a `curve` of several points, the page also plots what each precision would cost."""
    options = plans(collection, point)
    by_precision = {}
    for each in sorted(curve, key=attrgetter("precision", "recall")):
        try:
            by_precision[each.precision] = plans(collection, each)
        except InputError:  # a point that can't occur at this share of good work
            continue
    by_precision[point.precision] = options
    by_precision = dict(sorted(by_precision.items()))
    return render_page(
        "cost.html",
        collection=collection,
        premises=premises(collection, point),
        conclusion=conclusion(options),
        table=plan_table(options),
        plots={
            title: _plot(by_precision, point.precision, measure, title)
            for measure, title in (("total", "Total cost"), ("hours", "Staff hours"))
            if len(by_precision) > 1
        },
    )


def _plot(by_precision: dict[float, list[Plan]], chosen: float, measure: str, title: str) -> Markup:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for strategy in zip(*by_precision.values(), strict=True):
            values = [getattr(plan, measure) for plan in strategy]
            axes.plot(list(by_precision), values, label=strategy[0].strategy.capitalize())
        axes.axvline(chosen, color=COLOURS["muted"], linestyle=":")
        # Near precision 1, discarding costs without bound, and would flatten the other two.
        top = 1.5 * max(getattr(plan, measure) for plan in by_precision[chosen]) or 1
        axes.set(xlabel="The filter's precision", ylabel=title, ylim=(-top / 50, top))
        axes.yaxis.set_major_formatter("{x:,.7g}")
        axes.grid()
        axes.legend(loc="best")

    return plot_svg(draw, f"{title} of each plan, against the filter's precision")
