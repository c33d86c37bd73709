"""`parasift cost`: plan a crowd collection in money and hours."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from parasift.cli import console, labelled

Wanted = Annotated[
    int, typer.Option("--wanted", metavar="N", min=1, help="How many good rewrites you need.")
]
Pay = Annotated[float, typer.Option("--pay", metavar="MONEY", help="A worker's pay for one task.")]
Wage = Annotated[
    float, typer.Option("--wage", metavar="MONEY", help="What an hour of a reader's time costs.")
]
ReadMinutes = Annotated[
    float, typer.Option("--read-minutes", metavar="MIN", help="How long one rewrite takes to read.")
]
Curve = Annotated[
    str | None,
    typer.Option(
        "--curve",
        metavar="FILE",
        help="The filter's precision and recall: a table, or what `evaluate --json` prints.",
    ),
]
Precision = Annotated[
    float,
    typer.Option(
        "--precision",
        metavar="0..1",
        callback=labelled.share,
        help="The share of good rewrites among those that the filter passes unread.",
    ),
]
Recall = Annotated[
    float | None,
    typer.Option(
        "--recall", metavar="0..1", help="The filter's recall at that precision, with no --curve."
    ),
]
GoodShare = Annotated[
    float | None,
    typer.Option(
        "--good-share",
        metavar="0..1",
        help="The share of tasks that come back good. Default: as where the curve was measured.",
    ),
]
Fee = Annotated[
    float, typer.Option("--fee", metavar="0..1", max=1, help="The platform's share on top of pay.")
]
PayRejected = Annotated[
    bool, typer.Option("--pay-rejected", help="Pay for the work that a reader rejects, too.")
]
SetupHours = Annotated[
    float,
    typer.Option(
        "--setup-hours", metavar="H", help="Time to label a sample and set up the filter."
    ),
]


def cost(
    wanted: Wanted,
    pay: Pay,
    wage: Wage,
    read_minutes: ReadMinutes,
    curve: Curve = None,
    precision: Precision = labelled.PRECISION,
    recall: Recall = None,
    good_share: GoodShare = None,
    fee: Fee = 0,
    pay_rejected: PayRejected = False,
    setup_hours: SetupHours = 0,
    as_json: labelled.Json = False,
    report: labelled.Report = None,
) -> None:
    """Plan a crowd collection, in money and hours.

    Compares three ways to the same number of good rewrites: read everything, discard what the
    filter doubts, or read only what it doubts. Use any one currency.

    \b
    Examples:
      parasift evaluate pilot.csv --folds 10 --curve curve.csv
      parasift cost --wanted 4000 --pay 2 --wage 30 --read-minutes 1 --curve curve.csv
      parasift cost --wanted 4000 --pay 2 --wage 30 --read-minutes 1 \\
          --precision 0.98 --recall 0.52 --good-share 0.5
    """
    from parasift.crowd import cost_report
    from parasift.crowd.cost import Collection, OperatingPoint, plans
    from parasift.crowd.curves import read_curve
    from parasift.errors import InputError
    from parasift.files.output import check_outputs
    from parasift.reports.page import write_page

    if (curve is None) == (recall is None):
        raise InputError(
            "cost needs to know how good the filter is, in just one way.\n"
            "Give --curve FILE, as `parasift evaluate --curve` writes, or else --recall with "
            "--precision."
        )
    check_outputs([report], [curve])
    measured = None if curve is None else read_curve(curve)
    if good_share is None and measured:
        good_share = measured.good_share
    if good_share is None:
        raise InputError(
            "cost needs the share of tasks that come back good.\nGive it, as in --good-share 0.6"
        )
    collection = Collection(
        wanted=wanted,
        pay=pay,
        wage=wage,
        read_minutes=read_minutes,
        good_share=good_share,
        fee=fee,
        pay_rejected=pay_rejected,
        setup_hours=setup_hours,
    )
    if measured:
        point = measured.at_precision(precision, good_share)
    else:
        point = OperatingPoint(precision, recall or 0)
    options = plans(collection, point)

    if report:
        points = measured.on_work(good_share) if measured else []
        write_page(report, cost_report.cost_page(collection, point, points))
    if as_json:
        listed = [{**asdict(plan), "total": plan.total} for plan in options]
        print(json.dumps({**asdict(collection), "filter": point._asdict(), "plans": listed}))
    else:
        labelled.print_paragraphs(
            "\n".join(cost_report.premises(collection, point)),
            console.table(cost_report.plan_table(options), align="<>>>"),
            cost_report.conclusion(options),
        )
