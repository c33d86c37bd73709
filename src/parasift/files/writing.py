"""Rows out to a table in any format, whole or not at all."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from parasift.errors import InputError
from parasift.files.formats import FORMATS, format_named, format_of
from parasift.files.formulas import guarded
from parasift.files.inputs import PathLike
from parasift.files.output import STANDARD_OUTPUT, is_stream, open_table_output
from parasift.files.table import WriteRow
from parasift.files.writers.text import write_delimited, write_json, write_json_lines


def output_format(path: PathLike, format: str | None = None, *, piped: str = "csv") -> str:
    """The format asked for, or else the extension's, or else `piped` for a pipe or device."""
    if format:
        return format_named(format)
    if found := format_of(path) or ((str(path) in STANDARD_OUTPUT or is_stream(path)) and piped):
        return found
    raise InputError(
        f"{path}: can't tell the format from the name.\n"
        f"End it with one of .{', .'.join(FORMATS)}, and with .gz after that to compress it."
    )


class RowWriter:
    """Call it with each row. `guarded` counts the cells that were kept from being formulas."""

    write: WriteRow

    def __init__(self) -> None:
        self.guarded = 0

    def __call__(self, row: Mapping[str, Any]) -> None:
        self.write(row)

    def guard(self, text: str) -> str:
        cell = guarded(text)
        self.guarded += cell is not text
        return cell


@contextmanager
def open_writer(
    path: PathLike,
    columns: Sequence[str],
    *,
    format: str | None = None,
    types: Mapping[str, Any] | None = None,
    metadata: Mapping[bytes, bytes] | None = None,
    raw_cells: bool = False,
) -> Iterator[RowWriter]:
    """Give a function that writes one row, a mapping from column names to cells.

    JSON holds each row's own keys; the other formats hold `columns`. `types` gives Parquet columns
    their Arrow types, or `str`, `int`, `float` or `Codes`; the others are found from the cells.
    `metadata` is that of the Parquet file that the rows came from.
    In CSV and TSV, a formula gets an apostrophe in front, unless `raw_cells`.
    """
    rows = RowWriter()
    format = output_format(path, format)
    with ExitStack() as stack:
        file = stack.enter_context(open_table_output(path))
        if format == "parquet":
            from parasift.files.writers.parquet import write_parquet

            writer = write_parquet(file, columns, types or {}, metadata or {})
        elif format == "xlsx":
            from parasift.files.writers.workbook import write_workbook

            writer = write_workbook(file, columns, str(path))
        elif format == "json":
            writer = write_json(file)
        elif format == "jsonl":
            writer = write_json_lines(file)
        else:
            separator = "\t" if format == "tsv" else ","
            writer = write_delimited(file, columns, separator, str if raw_cells else rows.guard)
        rows.write = stack.enter_context(writer)
        yield rows
