"""Parquet, a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from parasift.errors import InputError
from parasift.files.cells import ArrowText, is_blank
from parasift.files.header import distinct
from parasift.files.inputs import Input
from parasift.files.table import OrderedField, Row, Table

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

    schema = file.schema_arrow
    types, metadata = dict(zip(columns, schema, strict=True)), schema.metadata or {}
    for at, field in enumerate(schema):
        if pa.types.is_dictionary(field.type) and field.type.ordered:
            with _readable(source.name):
                for batch in islice(file.iter_batches(1, use_threads=False), 1):
                    types[columns[at]] = OrderedField(field, batch[at].dictionary.to_pylist())
    return Table(source.name, "parquet", columns, rows, types=types, metadata=metadata)


def _values(array: Any) -> list[Any]:
    try:
        return list(_in_microseconds(array).to_pylist())
    except (ValueError, OverflowError):
        return [_value(array.slice(at, 1)) for at in range(len(array))]


def _value(cell: Any) -> Any:
    try:
        return _in_microseconds(cell)[0].as_py()
    except (ValueError, OverflowError):
        return ArrowText(cell.to_string(skip_new_lines=True, container_window=2**30)[1:-1], cell[0])


def _in_microseconds(array: Any) -> Any:
    """Or a ValueError. Else what nanoseconds become depends on whether pandas is installed."""
    return array.cast(_coarser(array.type)) if "[ns" in str(array.type) else array


def _coarser(kind: Any) -> Any:
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_coarser(field.type)) for field in kind])
    if pa.types.is_map(kind):
        return pa.map_(_coarser(kind.key_type), _coarser(kind.item_type))
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return pa.large_list(_coarser(kind.value_type))
    if getattr(kind, "unit", None) != "ns":
        return kind
    if pa.types.is_timestamp(kind):
        return pa.timestamp("us", kind.tz)
    return pa.duration("us") if pa.types.is_duration(kind) else pa.time64("us")


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise InputError(
            f"{name}: isn't a whole Parquet file ({str(error).strip()}).\n"
            "Copy or write the file again."
        ) from error
