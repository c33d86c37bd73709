"""`parasift evaluate TRUTH --detections OUT`: PAN's measures of a detector."""

import json
from pathlib import Path
from typing import Annotated

import typer

from parasift.cli import console, labelled
from parasift.errors import InputError

_OWN_OPTIONS = ("file", "detections", "as_json", "report", "plot")

Detections = Annotated[
    Path | None,
    typer.Option(
        "--detections",
        metavar="DIR",
        help="Measure this folder of PAN's XML against FILE, a folder of truth.",
    ),
]
Plot = Annotated[
    Path | None,
    typer.Option(
        "--plot",
        metavar="OUT",
        help="With --detections: also write precision and recall by class as a PNG or SVG.",
    ),
]


def refuse_pan_input(file: str, plot: Path | None) -> None:
    """For a run with no --detections."""
    folder = Path(file)
    if plot or (folder.is_dir() and (any(folder.glob("*.xml")) or (folder / "pairs").is_file())):
        raise InputError(
            f"{'--plot' if plot else f'{file}: a folder of truth'} needs detections to measure.\n"
            "Name their folder with --detections."
        )


def evaluate_detections(
    context: typer.Context,
    truth: Path,
    detections: Path,
    as_json: bool,
    report: Path | None,
    plot: Path | None,
) -> None:
    from parasift.files.output import check_outputs
    from parasift.reuse.pan.evaluation import evaluate_folders

    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if option.name not in _OWN_OPTIONS and source and source.name == "COMMANDLINE":
            raise InputError(f"{option.opts[0]} does nothing with --detections.\nDrop it.")
    if plot and plot.suffix.lower() not in (".png", ".svg"):
        raise InputError(f"{plot}: a plot is a PNG or SVG.\nEnd its name with .png or .svg.")
    check_outputs([report, plot], [*truth.rglob("*.xml"), *detections.rglob("*.xml")])

    evaluation = evaluate_folders(truth, detections)
    if report or plot:
        from parasift.reports.page import write_page
        from parasift.reuse.pan.page import pan_page, write_plot

        if report:
            write_page(report, pan_page(evaluation))
        if plot:
            write_plot(plot, evaluation)
    if as_json:
        print(json.dumps(evaluation.to_dict()))
    else:
        table = console.table(evaluation.table(), align="<>>>>>>>")
        labelled.print_paragraphs(table, "\n".join(evaluation.remarks()))
    for warning in evaluation.warnings():
        console.note(f"Warning: {warning}")
