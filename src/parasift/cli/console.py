"""Notes, progress and tables for people. Users' text is shown as it is, never as markup."""

import re
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import timedelta
from typing import TypeVar

T = TypeVar("T")

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LOG_SECONDS = 10
_UPDATE_SECONDS = 0.1
_RATE_SECONDS = 60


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


def _statuses(
    items: Iterable[T], total: int | None, show: Callable[[int, str], None]
) -> Iterator[T]:
    """The rate is the recent one: a resumed run races through what it had saved."""
    recent = deque([(0, time.monotonic())])
    for done, item in enumerate(items, 1):
        if (now := time.monotonic()) >= recent[-1][1] + _UPDATE_SECONDS:
            while len(recent) > 1 and recent[1][1] < now - _RATE_SECONDS:
                recent.popleft()
            rate = (done - recent[0][0]) / max(now - recent[0][1], 1e-9)
            recent.append((done, now))
            show(done, _status(done, total, rate))
        yield item


def _status(done: int, total: int | None, rate: float) -> str:
    speed = f"{rate:,.0f} a second" if rate >= 1 else f"{3600 * rate:,.0f} an hour"
    if total is None:
        return f"{done:,}, {speed}"
    left = timedelta(seconds=round(max(total - done, 0) / rate))
    return f"{done:,} of {total:,}, {speed}, {left} left"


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
        yield from _statuses(
            items, total, lambda done, status: progress.update(task, completed=done, status=status)
        )


def _with_lines(items: Iterable[T], label: str, total: int | None) -> Iterator[T]:
    start = time.monotonic()
    due = start + _LOG_SECONDS

    def show(_: int, status: str) -> None:
        nonlocal due
        if (now := time.monotonic()) >= due:
            note(f"{label}: {status}")
            due = now + max(_LOG_SECONDS, (now - start) / 10)

    return _statuses(items, total, show)
