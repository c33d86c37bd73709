from pathlib import Path
from typing import Annotated

import typer

from parasift.cli import console, judge_options, reuse_options


def index(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The sources, and those below.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="INDEX", help="The file to make or update.")
    ],
    model: reuse_options.Model = None,
    threads: judge_options.Threads = None,
    device: judge_options.Device = "cpu",
) -> None:
    """Read a folder of sources once, for `detect` to search.

    Run it again after the folder changes, or after it was stopped: it reads only what is new.

    \b
    Examples:
      parasift index library/ -o library.index
      parasift detect essay.docx --sources library.index
    """
    from parasift.reuse.index.updating import update_index

    reader = reuse_options.reader_of(model, output, threads, device)
    update = update_index(folder, output, reader, reuse_options.track)
    console.note(
        f"{output} holds {reuse_options.count(update.read + update.unchanged, 'document')}: "
        f"{update.read:,} read, {update.unchanged:,} unchanged, {update.removed:,} removed."
    )
    if update.skipped:
        console.note(
            "\n".join(["Left out, or partly:", *reuse_options.skipped_lines(update.skipped)])
        )
