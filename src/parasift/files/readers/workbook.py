"""One sheet of an xlsx workbook, a row at a time."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, repeat, zip_longest
from typing import Any

import openpyxl
from openpyxl.styles.numbers import is_datetime
from openpyxl.utils import column_index_from_string, get_column_letter

from parasift.errors import InputError
from parasift.files.cells import as_text, is_blank
from parasift.files.columns import fold
from parasift.files.header import Header, distinct, find_header, heading_of
from parasift.files.inputs import Input
from parasift.files.roles import Wanted
from parasift.files.table import Row, Table

_SAMPLE_ROWS = 50
_MOST_ROWS = 1_048_576
# How a workbook spells the characters that XML can't hold.
_ESCAPE = re.compile("_x(00[01][0-9A-F]|005F|FFF[EF]|D[89A-F][0-9A-F]{2})_")
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)["']""")


def read_workbook(
    source: Input, archive: zipfile.ZipFile, wanted: Wanted, sheet: str | None
) -> Table:
    """Read the named sheet, or else the first that has both text columns."""
    with _readable(source.name):
        book = _load(source, results=True)
        formulas = _load(source, results=False) if _has_formulas(archive) else None

    def grid(title: str) -> Iterator[list[Any]]:
        with _readable(source.name):
            unsolved = formulas[title].iter_rows() if formulas else repeat(())
            for cells, spares in zip(book[title].iter_rows(), unsolved, strict=False):
                values = [_value(cell, spare) for cell, spare in zip_longest(cells, spares)]
                while values and values[-1] is None:
                    values.pop()
                yield values

    def top(title: str) -> dict[int, list[Any]]:
        rows = enumerate(islice(grid(title), _MOST_ROWS), 1)
        return dict(islice((row for row in rows if not all(map(is_blank, row[1]))), _SAMPLE_ROWS))

    tops = {title: held for title in _titles(book, sheet, source.name) if (held := top(title))}
    if not tops:
        raise InputError(f"{source.name}: is empty.\nGive a sheet with a header and a pair a row.")
    headers = {title: find_header(list(rows.values()), wanted) for title, rows in tops.items()}
    fitting = [title for title, header in headers.items() if wanted.are_among(header.columns)]
    title = (fitting or list(tops))[0]
    header, numbers = headers[title], list(tops[title])
    first_row = numbers[header.start] if header.missing else numbers[header.start - 1] + 1
    columns = _columns(header, max(map(len, tops[title].values())))
    notes = list(header.notes)
    if others := [other for other in tops if other != title]:
        notes.append(f"Read the sheet {title!r}. --sheet picks another: {', '.join(others)}.")

    with _readable(source.name):
        merged = _merged_downwards(archive, book[title]._worksheet_path)

    def rows() -> Iterator[Row]:
        above: dict[int, tuple[int, Any]] = {}
        for number, values in islice(enumerate(grid(title), 1), first_row - 1, None):
            where = f"{source.name}, sheet {title!r}, row {number}"
            if number > _MOST_ROWS:
                raise InputError(f"{where}: is past a sheet's last row.\nSave the table as CSV.")
            if not all(map(is_blank, values[len(columns) :])):
                raise InputError(
                    f"{where}: column {get_column_letter(len(values))} has a value but no "
                    "heading.\nGive the column a heading, or clear the cell."
                )
            blank = all(map(is_blank, values))
            values += [None] * (len(columns) - len(values))
            above = {at: held for at, held in above.items() if number <= held[0]}
            for at, (_, value) in above.items():
                values[at] = value
            for at, last in merged.get(number, ()):
                if at < len(columns):
                    above[at] = last, values[at]
            yield Row({} if blank else dict(zip(columns, values, strict=False)), where)

    return Table(source.name, "xlsx", columns, rows, headerless=header.missing, notes=notes)


def workbook_texts(source: Input) -> Iterator[tuple[str, str]]:
    """Every text of every sheet, with its place."""
    with _readable(source.name):
        for sheet in _load(source, results=True).worksheets:
            for number, cells in enumerate(islice(sheet.iter_rows(), _MOST_ROWS), 1):
                where = f"{source.name}, sheet {sheet.title!r}, row {number}"
                values = (_value(cell, None) for cell in cells)
                yield from ((value, where) for value in values if isinstance(value, str))


def _load(source: Input, *, results: bool) -> Any:
    # Its warnings are of styles and extensions that it drops, and which are no loss here.
    warnings.filterwarnings("ignore", module="openpyxl")
    book = openpyxl.load_workbook(
        source.seekable(), read_only=True, data_only=results, keep_links=False
    )
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # many programs declare them wrongly
    return book


def _has_formulas(archive: zipfile.ZipFile) -> bool:
    sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
    pieces = (piece for name in sheets for piece in _pieces(archive, name))
    return any(b"f>" in piece and re.search(rb"</(\w+:)?f>", piece) for piece in pieces)


def _merged_downwards(archive: zipfile.ZipFile, sheet: str) -> dict[int, set[tuple[int, int]]]:
    """Under its first row, each merged cell's column from 0 and last row.

    openpyxl tells of them only when it holds the whole sheet.
    """
    merged: dict[int, set[tuple[int, int]]] = {}
    for piece in _pieces(archive, sheet):
        for letters, first, last in _MERGED.findall(piece):
            column = column_index_from_string(letters.decode()) - 1
            merged.setdefault(int(first), set()).add((column, int(last)))
    return merged


def _pieces(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """A member's XML in pieces that overlap by more than a tag's length."""
    with archive.open(name) as member:
        tail = b""
        while chunk := member.read(1 << 20):
            yield tail + chunk
            tail = chunk[-100:]


def _titles(book: Any, sheet: str | None, name: str) -> list[str]:
    titles: list[str] = [each.title for each in book.worksheets]
    if sheet is None:
        return [title for title in titles if book[title].sheet_state == "visible"]
    found = [title for title in titles if title == sheet]
    found = found or [title for title in titles if fold(title) == fold(sheet)]
    if not found and sheet.isdecimal() and int(sheet):
        found = titles[int(sheet) - 1 :]
    if not found:
        raise InputError(
            f"{name}: has no sheet {sheet!r} (found: {', '.join(titles)}).\n"
            "Give one of those to --sheet."
        )
    return found[:1]


def _columns(header: Header, width: int) -> list[str]:
    """The header's names, and more for columns on its right that have cells but no heading."""
    headings = list(map(heading_of, header.columns))
    return distinct(headings + [""] * (width - len(headings)))


def _value(cell: Any, formula_cell: Any) -> Any:
    """What the cell shows. A formula that was never worked out is kept as its text."""
    value = cell.value
    if value is None and formula_cell is not None and cell.data_type != "str":
        value = getattr(formula_cell.value, "text", formula_cell.value)
    if isinstance(value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):
        return as_text(value).zfill(len(cell.number_format))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date() if is_datetime(cell.number_format.lower()) == "date" else value
    return value


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InputError(
            f"{name}: isn't a whole xlsx workbook ({error}).\nOpen it, and save it again."
        ) from error
