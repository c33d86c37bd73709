"""Notes, progress and tables for people. Users' text is shown as it is, never as markup."""

import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import timedelta
from typing import TypeVar

T = TypeVar("T")

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LOG_SECONDS = 10


def printable(text: str) -> str:
    """The text with U+FFFD for each character that could steer a terminal; offsets still hold."""
    return _CONTROL.sub(lambda match: " " if match[0] == "\r" else "\ufffd", text)


def note(message: str = "") -> None:
    """Tell the user something, on standard error."""
    print(printable(message), file=sys.stderr)


def table(rows: Iterable[Sequence[str]], *, align: str = "") -> str:
    """Rows as lines of even columns. `align` has `<` or `>` for each; the default is `<`."""
    cells = [[re.sub(r"\s", " ", printable(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    sides = align.ljust(len(widths), "<")
    return "\n".join(
        "  ".join(f"{cell:{sides[at]}{widths[at]}}" for at, cell in enumerate(row)).rstrip()
        for row in cells
    )


def waiting(message: str, *, shown: bool = True) -> AbstractContextManager[object]:
    """A spinner on a terminal, for work of unknown length."""
    if not (shown and sys.stderr.isatty()):
        return nullcontext()
    from rich.console import Console
    from rich.text import Text

    return Console(stderr=True).status(Text(printable(message)))


def track(items: Iterable[T], label: str, total: int | None, *, bar: bool = True) -> Iterator[T]:
    """Pass the items on, showing progress and time left: a bar, or in a log a line now and then."""
    if bar and sys.stderr.isatty():
        return _with_bar(items, printable(label), total)
    return _with_lines(items, label, total)


def _status(done: int, total: int | None, seconds: float) -> str:
    rate = done / max(seconds, 1e-9)
    if total is None:
        return f"{done:,}, {rate:,.0f} a second"
    left = timedelta(seconds=round(max(total - done, 0) / rate))
    return f"{done:,} of {total:,}, {rate:,.0f} a second, {left} left"


def _with_bar(items: Iterable[T], label: str, total: int | None) -> Iterator[T]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=24),
        TextColumn("{task.fields[status]}", markup=False),
    )
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(label, total=total, status="")
        start = time.monotonic()
        for done, item in enumerate(items, 1):
            status = _status(done, total, time.monotonic() - start)
            progress.update(task, completed=done, status=status)
            yield item


def _with_lines(items: Iterable[T], label: str, total: int | None) -> Iterator[T]:
    start = time.monotonic()
    due = start + _LOG_SECONDS
    for done, item in enumerate(items, 1):
        if (now := time.monotonic()) >= due:
            note(f"{label}: {_status(done, total, now - start)}")
            due = now + max(_LOG_SECONDS, (now - start) / 10)
        yield item
