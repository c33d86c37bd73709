"""Parquet, a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from parasift.errors import InputError
from parasift.files.cells import ArrowText, is_blank
from parasift.files.header import distinct
from parasift.files.inputs import Input
from parasift.files.table import Row, Table

_BATCH_ROWS = 1024


def read_parquet(source: Input) -> Table:
    with _readable(source.name):
        file = pq.ParquetFile(source.seekable(), buffer_size=1 << 20, pre_buffer=False)
    columns = distinct(file.schema_arrow.names)

    def rows() -> Iterator[Row]:
        number = 0
        with _readable(source.name):
            for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                for values in zip(*map(_values, batch.columns), strict=True):
                    number += 1
                    blank = all(map(is_blank, values))
                    cells = {} if blank else dict(zip(columns, values, strict=True))
                    yield Row(cells, f"{source.name}, row {number}")

    types = dict(zip(columns, file.schema_arrow.types, strict=True))
    return Table(source.name, "parquet", columns, rows, types=types)


def _values(array: Any) -> list[Any]:
    try:
        return list(array.to_pylist())
    except (ValueError, OverflowError):
        return [_value(array.slice(at, 1)) for at in range(len(array))]


def _value(cell: Any) -> Any:
    try:
        return cell[0].as_py()
    except (ValueError, OverflowError):
        return ArrowText(cell.to_string(skip_new_lines=True, container_window=2**30)[1:-1], cell[0])


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise InputError(
            f"{name}: isn't a whole Parquet file ({str(error).strip()}).\n"
            "Copy or write the file again."
        ) from error
