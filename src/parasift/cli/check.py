import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parasift.cli import judge_options
from parasift.errors import InputError

if TYPE_CHECKING:
    from parasift.judge.verdict import Verdict

_EXIT_CODES = {"accept": 0, "reject": 1, "review": 3}
_TEXT_FILE_SUFFIXES = (".txt", ".md", ".text")


def check(
    source: Annotated[str, typer.Argument(help="The original: a text, or a text file.")],
    candidate: Annotated[str, typer.Argument(help="The rewrite: a text, or a text file.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the verdict as JSON.")] = False,
    literal: Annotated[
        bool, typer.Option("--text", help="Take both as texts, even if they name files.")
    ] = False,
    model: judge_options.Model = "default",
    task: judge_options.Task = None,
    allow: judge_options.Allow = None,
    min_rewording: judge_options.MinRewording = None,
    max_copied_run: judge_options.MaxCopiedRun = None,
    glossary: judge_options.Glossary = None,
    protect: judge_options.Protect = None,
    threads: judge_options.Threads = None,
    device: judge_options.Device = "cpu",
) -> None:
    """Judge one pair, and show the evidence.

    Exits 0 for accept, 1 for reject, 3 for review and 2 for bad input.

    \b
    Examples:
      parasift check "The town has 41,000 residents." "Some 410,000 people live there."
      parasift check article.txt summary.txt --task faithful --json
      parasift check -- "-5 degrees tonight" "Tonight it is minus five."
    """
    if not literal:
        source, candidate = _texts(source, candidate)
    judge = judge_options.load_judge(
        model, task, allow, min_rewording, max_copied_run, glossary, protect, threads, device
    )
    verdict = judge.check(source, candidate)
    if as_json:
        print(json.dumps(verdict.to_dict()))
    else:
        _show(verdict, source, candidate)
    if judge.caveat:
        print(judge.caveat, file=sys.stderr)
    raise typer.Exit(_EXIT_CODES[verdict.decision])


def _texts(source: str, candidate: str) -> tuple[str, str]:
    """Two files are read. A mistyped file name must not be judged as though it were a text."""
    from parasift.cli.console import note
    from parasift.files.decoding import read_text

    found = [_is_file(source), _is_file(candidate)]
    for argument, is_file, other_is_file in zip(
        (source, candidate), found, found[::-1], strict=True
    ):
        like_a_path = Path(argument).suffix[1:].isalpha() or "/" in argument
        suspect = argument.endswith(_TEXT_FILE_SUFFIXES) or (other_is_file and like_a_path)
        if not is_file and suspect and len(argument.split()) == 1:
            raise InputError(f"{argument}: no such file.\nIf it is meant as a text, add --text.")
    if found[0] != found[1]:
        note(f"Reading {source if found[0] else candidate} as a file; --text takes it as a text.")
    return (
        read_text(source) if found[0] else source,
        read_text(candidate) if found[1] else candidate,
    )


def _is_file(argument: str) -> bool:
    """Pipes count, for `<(command)`."""
    try:
        return Path(argument).is_file() or Path(argument).is_fifo()
    except OSError:  # A long text is no possible file name.
        return False


def _show(verdict: "Verdict", source: str, candidate: str) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from parasift.cli.console import printable
    from parasift.reports.excerpts import excerpt

    console = Console(highlight=False)
    colour = {"accept": "green", "review": "yellow", "reject": "red"}[verdict.decision]
    # Where there is no colour, brackets show the evidence.
    marked = "{}" if console.color_system and not console.no_color else "[{}]"
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for label, text, spans in (
        ("source", source, [span for each in verdict.evidence for span in each.source_spans]),
        (
            "rewrite",
            candidate,
            [span for each in verdict.evidence for span in each.candidate_spans],
        ),
    ):
        shown = Text()
        for kind, part in excerpt(text.rstrip(), spans, limit=4000):
            if kind == "marked":
                shown.append(marked.format(printable(part)), f"bold underline {colour}")
            else:
                shown.append(printable(part) if kind == "plain" else " … ")
        grid.add_row(Text(label, "dim"), shown)
    grid.add_row()
    figures = (
        f"score {verdict.score:.2f}, meaning {verdict.meaning:.2f}, "
        f"rewording {verdict.rewording:.2f}"
    )
    grid.add_row(Text(verdict.decision, f"bold {colour}"), Text(figures))
    for each in verdict.evidence:
        grid.add_row(Text(each.reason, colour), Text(printable(each.message)))
    console.print(grid)
