import json
from pathlib import Path
from typing import Annotated

import typer

from parasift.cli import console, judge_options, reuse_options, table_options
from parasift.cli.detect_output import listing, summary
from parasift.errors import InputError


def detect(
    suspicious: Annotated[
        Path, typer.Argument(help="The document to check, or a folder or zip archive of them.")
    ],
    sources: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR|INDEX",
            help="A folder, zip, file or index. With none, the documents are compared in pairs.",
        ),
    ] = None,
    ignore: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Text that all may share, such as the task. Repeatable."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the matches as JSON.")] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="R.html", help="Write the texts side by side.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write the pairs as a table."),
    ] = None,
    raw_cells: table_options.RawCells = False,
    every_pair: Annotated[
        bool,
        typer.Option("--every-pair", help="Compare the files in one student's folder too."),
    ] = False,
    threshold: Annotated[
        float,
        typer.Option(
            metavar="0..1", help="The least score of a match. Lower finds more, wrongly too."
        ),
    ] = 0.5,
    pairs: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Check only these: a line has a document, then a source."
        ),
    ] = None,
    pan_xml: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each pair's matches as PAN's XML.")
    ] = None,
    model: reuse_options.Model = None,
    threads: judge_options.Threads = None,
    device: judge_options.Device = "cpu",
) -> None:
    """Find passages that were copied, reworded or translated, and where from.

    It reads plain text, Markdown, HTML, docx, ODT, RTF, PPTX and PDF, and a course's export as a
    zip archive. A match is evidence for a person to weigh.

    \b
    Examples:
      parasift detect essay.docx --sources readings/ --report report.html
      parasift detect export.zip --ignore assignment.txt -o pairs.csv
      parasift detect susp/ --sources src/ --pairs pairs --pan-xml found/
    """
    from parasift.files.formulas import guard_note
    from parasift.files.output import check_outputs
    from parasift.reuse.request import Request

    request = Request.checked(
        suspicious, sources, pairs, ignore or [], threshold, every_pair=every_pair
    )
    check_outputs([report, output, Path("-") if as_json else None], [*request.inputs(), pairs])
    if output:
        from parasift.files.writing import output_format

        output_format(output)
    if pan_xml and pan_xml.exists() and not pan_xml.is_dir():
        raise InputError(f"{pan_xml}: is a file.\nName a folder for --pan-xml.")
    reader = reuse_options.reader_of(model, sources, threads, device)
    findings = request.run(reader, reuse_options.track)
    if as_json:
        print(json.dumps(findings.to_dict()))
    elif findings.compared and not pan_xml and "-" not in (str(report), str(output)):
        print(console.printable("\n".join(listing(findings))))
    if report:
        from parasift.reuse.report.page import write_report

        write_report(report, findings)
    if output and findings.compared:
        from parasift.reuse.report.table import write_pairs

        if guarded := write_pairs(output, findings, raw_cells=raw_cells):
            console.note(guard_note(guarded))
    if pan_xml:
        request.write_pan(pan_xml, findings)
    console.note("\n".join(summary(findings)))
    findings.require_compared()
