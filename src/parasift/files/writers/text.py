"""CSV, TSV, JSON and JSON Lines, in UTF-8."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, Any

from parasift.files.cells import as_json, as_text, as_utf8
from parasift.files.header import heading_of
from parasift.files.table import WriteRow

# In TSV a quote inside a cell is left alone, which suits both `cut` and CSV parsers.
_NEEDS_QUOTES = {",": re.compile(r'[",\r\n]'), "\t": re.compile(r'^"|[\t\r\n]')}


@contextmanager
def write_delimited(file: IO[bytes], columns: Sequence[str], separator: str) -> Iterator[WriteRow]:
    needs_quotes = _NEEDS_QUOTES[separator].search

    def write_line(cells: Iterable[str]) -> None:
        quoted = ('"' + c.replace('"', '""') + '"' if needs_quotes(c) else c for c in cells)
        file.write(as_utf8(separator.join(quoted) + "\n"))

    write_line(map(heading_of, columns))
    yield lambda row: write_line(as_text(row.get(column)) for column in columns)


@contextmanager
def write_json_lines(file: IO[bytes]) -> Iterator[WriteRow]:
    def write(row: Mapping[str, Any]) -> None:
        file.write(_line(row) + b"\n")

    yield write


@contextmanager
def write_json(file: IO[bytes]) -> Iterator[WriteRow]:
    before = b"\n"

    def write(row: Mapping[str, Any]) -> None:
        nonlocal before
        file.write(before + _line(row))
        before = b",\n"

    file.write(b"[")
    yield write
    file.write(b"\n]\n")


def _line(row: Mapping[str, Any]) -> bytes:
    """A row as JSON, with no character that any reader would take for a line's end."""
    return as_utf8(re.sub("[\x85\u2028\u2029]", lambda m: f"\\u{ord(m[0]):04x}", as_json(row)))
