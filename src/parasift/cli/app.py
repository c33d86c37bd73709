"""The `parasift` command. Commands import their work when they run, so that start-up is quick."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from parasift import __version__
from parasift.cli.calibrate import calibrate
from parasift.cli.campaign import campaign
from parasift.cli.check import check
from parasift.cli.compare import compare
from parasift.cli.console import note
from parasift.cli.cost import cost
from parasift.cli.detect import detect
from parasift.cli.evaluate import evaluate
from parasift.cli.features import features
from parasift.cli.filter import filter_file
from parasift.cli.index import index
from parasift.cli.obfuscate import obfuscate
from parasift.cli.reproduce import reproduce
from parasift.cli.review import review
from parasift.cli.serve import serve
from parasift.cli.train import train
from parasift.errors import ParasiftError

BAD_INPUT = 2

app = typer.Typer(
    name="parasift",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"parasift {__version__}")
        raise typer.Exit


@app.callback()
def root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Is this rewrite a good paraphrase? It must keep the meaning and really change the words."""


app.command()(check)
app.command("filter")(filter_file)
app.command()(review)
app.command()(calibrate)
app.command()(serve)
app.command()(detect)
app.command()(index)
app.command()(obfuscate)
app.command()(features)
app.command()(train)
app.command()(evaluate)
app.command()(compare)
app.command()(reproduce)
app.command()(cost)
app.add_typer(campaign, name="campaign")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A terminal may not have every character.
        sys.stdout.reconfigure(errors="backslashreplace")
    # A short command spends a tenth of its time collecting among imports, which make no garbage.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        app()
    except ParasiftError as error:
        note(str(error))
        sys.exit(BAD_INPUT)
    except OSError as error:
        where = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        note(f"{where}{error.strerror or error}")
        sys.exit(BAD_INPUT)
