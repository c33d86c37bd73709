"""Parquet. A column's type may depend on its last cell, so batches wait on disk until the end."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from parasift.files.cells import ArrowText, Codes, SpelledNumber, as_text, as_utf8
from parasift.files.table import WriteRow

_BATCH_ROWS = 4096
_PYTHON_TYPES = {
    str: pa.string(),
    int: pa.int64(),
    float: pa.float64(),
    Codes: pa.list_(pa.string()),
}
_MISFITS = (pa.ArrowException, OverflowError, TypeError, ValueError)
_EXACT_INTEGERS = 2**53


class _Column:
    """One column's type so far. If no one type holds all its cells exactly, it becomes text."""

    def __init__(self, declared: Any) -> None:
        self.declared = _PYTHON_TYPES.get(declared, declared)
        self.type = pa.null() if declared is None else self.declared
        self._mixed = False
        self._has_big_integers = False

    def arrays(self, values: list[Any]) -> tuple[Any, Any]:
        """A batch of cells with a type of their own, and as text in case that is needed later."""
        nothing = pa.nulls(len(values))
        if self.declared is not None:
            exact = [v.scalar if isinstance(v, ArrowText) else v for v in values]
            return pa.array(exact, self.declared), nothing
        typed = nothing if self._mixed else self._inferred(values)
        if typed is None:
            self._mixed, self.type, typed = True, pa.string(), nothing
        if typed.type == pa.string():
            return typed, nothing
        texts = [None if value is None else as_utf8(as_text(value)) for value in values]
        return typed, pa.array(texts, pa.string())

    def final(self, typed: Any, text: Any) -> Any:
        if self._mixed:
            return typed if typed.type == pa.string() else text
        return typed if typed.type == self.type else pa.array(typed.to_pylist(), self.type)

    def _inferred(self, values: list[Any]) -> Any:
        types = set(map(type, values)) - {type(None)}
        leaves = [] if types == {str} else list(_leaves(values))
        self._has_big_integers |= any(type(v) is int and abs(v) > _EXACT_INTEGERS for v in leaves)
        kinds = {float if issubclass(kind, float) else kind for kind in types}
        if (len(kinds) > 1 and kinds != {int, float}) or any(map(_is_inexact, leaves)):
            return None
        try:
            array = pa.array(values)
            schemas = [pa.schema([("cells", kind)]) for kind in (self.type, array.type)]
            self.type = pa.unify_schemas(schemas, promote_options="permissive").types[0]
        except _MISFITS:
            return None
        spelled = str(self.type)
        if "struct<>" in spelled or (self._has_big_integers and "double" in spelled):
            return None
        return array


def _leaves(values: Any) -> Iterator[Any]:
    for value in values:
        if isinstance(value, dict | list):
            yield from _leaves(value.values() if isinstance(value, dict) else value)
        else:
            yield value


def _is_inexact(value: Any) -> bool:
    """Whether a number was written with more digits than a double holds."""
    if not isinstance(value, SpelledNumber) or value != value:
        return False
    spelled = Decimal(value.spelling)
    return spelled not in (Decimal(float.__repr__(value)), Decimal(f"{value:.17g}"))


@contextmanager
def write_parquet(
    file: IO[bytes], names: Sequence[str], types: Mapping[str, Any]
) -> Iterator[WriteRow]:
    columns = [_Column(types.get(name)) for name in names]
    rows: list[Mapping[str, Any]] = []
    sizes: list[int] = []
    with tempfile.TemporaryFile() as waiting:

        def set_aside() -> None:
            arrays = [
                array
                for name, column in zip(names, columns, strict=True)
                for array in column.arrays([row.get(name) for row in rows])
            ]
            batch = pa.record_batch(arrays, names=[str(at) for at in range(len(arrays))])
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, batch.schema) as stream:
                stream.write_batch(batch)
            sizes.append(waiting.write(sink.getvalue()))
            rows.clear()

        def write(row: Mapping[str, Any]) -> None:
            rows.append(row)
            if len(rows) == _BATCH_ROWS:
                set_aside()

        yield write
        if rows:
            set_aside()
        waiting.seek(0)
        schema = pa.schema(
            (as_utf8(name), column.type) for name, column in zip(names, columns, strict=True)
        )
        with pq.ParquetWriter(file, schema) as writer:
            for size in sizes:
                held = pa.ipc.open_stream(waiting.read(size)).read_next_batch().columns
                arrays = list(map(_Column.final, columns, held[0::2], held[1::2]))
                writer.write_batch(pa.record_batch(arrays, schema=schema))
