"""Rows out to a table in any format, whole or not at all."""

import gzip
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import IO, Any, cast

from parasift.errors import InputError
from parasift.files.formats import FORMATS, format_named, format_of
from parasift.files.inputs import PathLike
from parasift.files.output import STANDARD_OUTPUT, is_stream, open_output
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


@contextmanager
def open_writer(
    path: PathLike,
    columns: Sequence[str],
    *,
    format: str | None = None,
    types: Mapping[str, Any] | None = None,
) -> Iterator[WriteRow]:
    """Give a function that writes one row, a mapping from column names to cells.

    JSON holds each row's own keys; the other formats hold `columns`. `types` gives Parquet columns
    their Arrow types, or `str`, `int`, `float` or `Codes`; the others are found from the cells.
    """
    format = output_format(path, format)
    with ExitStack() as stack:
        file = stack.enter_context(open_output(path))
        if str(path).lower().endswith(".gz"):
            packer = gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0)
            file = cast(IO[bytes], stack.enter_context(packer))
        if format == "parquet":
            from parasift.files.writers.parquet import write_parquet

            writer = write_parquet(file, columns, types or {})
        elif format == "xlsx":
            from parasift.files.writers.workbook import write_workbook

            writer = write_workbook(file, columns, str(path))
        elif format == "json":
            writer = write_json(file)
        elif format == "jsonl":
            writer = write_json_lines(file)
        else:
            writer = write_delimited(file, columns, "\t" if format == "tsv" else ",")
        yield stack.enter_context(writer)
