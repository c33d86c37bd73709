"""An xlsx workbook of one sheet, in which text is always text and never a formula."""

import datetime
import errno
import math
import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from typing import IO, Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.writer.excel import ExcelWriter

from parasift.errors import InputError
from parasift.files.cells import as_text
from parasift.files.header import heading_of
from parasift.files.table import WriteRow

_MOST_ROWS = 1_048_575  # below the header
_MOST_COLUMNS = 16_384
_MOST_CHARACTERS = 32_767
_MOST_DIGITS = 15
_NO_DATE = (1980, 1, 1, 0, 0, 0)  # the earliest that a zip can hold
_CURE = "Write CSV, JSON Lines or Parquet instead."
# What XML can't hold or would alter, and an underscore that would read as the start of an escape.
_TO_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class _UndatedZip(zipfile.ZipFile):
    """So that the same rows give the same bytes, whenever they are written."""

    def open(self, name: str | zipfile.ZipInfo, *rest: Any, **options: Any) -> IO[bytes]:
        if isinstance(name, zipfile.ZipInfo):
            name.date_time = _NO_DATE
        return super().open(name, *rest, **options)


def check_fits(cells: Mapping[str, Any], number: int, where: str) -> None:
    """Refuse the `number`th row if a sheet can't hold all of it."""
    if number > _MOST_ROWS or len(cells) > _MOST_COLUMNS:
        raise InputError(
            f"{where}: an xlsx sheet holds only {_MOST_ROWS:,} rows of {_MOST_COLUMNS:,} "
            f"columns.\n{_CURE}"
        )
    for column, value in cells.items():
        text = as_text(value)
        if len(text.encode("utf-16-le", "surrogatepass")) > 2 * _MOST_CHARACTERS:
            raise InputError(
                f"{where}: {column} has {len(text):,} characters, and an xlsx cell holds only "
                f"{_MOST_CHARACTERS:,}.\n{_CURE}"
            )


@contextmanager
def write_workbook(file: IO[bytes], columns: Sequence[str], name: str) -> Iterator[WriteRow]:
    try:
        with _workbook(file, columns, name) as write:
            yield write
    except Exception as error:
        if type(error).__name__ != "SerialisationError":
            raise
        # lxml, which openpyxl uses where it finds it, has its own error for a full disk.
        number = getattr(errno, str(error).removeprefix("IO_"), errno.EIO)
        raise OSError(number, os.strerror(number)) from error


@contextmanager
def _workbook(file: IO[bytes], columns: Sequence[str], name: str) -> Iterator[WriteRow]:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("parasift")
    sheet.freeze_panes = "A2"
    sheet.append([_cell(sheet, heading_of(column)) for column in columns])
    count = 0

    def write(row: Mapping[str, Any]) -> None:
        nonlocal count
        count += 1
        check_fits(row, count, f"{name}, row {count + 1}")
        sheet.append([_cell(sheet, row.get(column)) for column in columns])

    try:
        yield write
    except BaseException:
        with suppress(Exception):  # It may be the sheet's own file that failed.
            sheet.close()
        raise
    with tempfile.TemporaryFile() as whole:  # a zip is written with seeks, which `file` may lack
        book.properties.created = book.properties.modified = datetime.datetime(*_NO_DATE)
        with _UndatedZip(whole, "w", zipfile.ZIP_DEFLATED) as archive:
            ExcelWriter(book, archive).save()
        whole.seek(0)
        shutil.copyfileobj(whole, file)


def _cell(sheet: Any, value: Any) -> Any:
    if value is None or isinstance(value, bool) or _is_sheet_time(value):
        return value
    text = as_text(value)
    if not text:
        return None
    # Set past openpyxl's `value`, which makes formulas of text and rounds numbers to 16 digits.
    cell = WriteOnlyCell(sheet)
    cell.data_type = "n" if _is_sheet_number(value) else "s"
    cell._value = _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@")):
        cell.quotePrefix = True  # so that it stays text when someone edits it
    return cell


def _is_sheet_number(value: Any) -> bool:
    if isinstance(value, int | Decimal):
        return len(Decimal(value).as_tuple().digits) <= _MOST_DIGITS
    return isinstance(value, float) and math.isfinite(value)


def _is_sheet_time(value: Any) -> bool:
    """A sheet's times have no zone, count whole milliseconds, and start in 1900."""
    return (
        isinstance(value, datetime.date | datetime.time | datetime.timedelta)
        and getattr(value, "tzinfo", None) is None
        and getattr(value, "microsecond", 0) % 1000 == 0
        and getattr(value, "year", 1900) >= 1900
    )
