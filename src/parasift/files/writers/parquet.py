"""Parquet. A column's type may depend on its last cell, so batches wait on disk until the end."""

import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from parasift.files.cells import ArrowText, Codes, SpelledNumber, as_text, as_utf8
from parasift.files.table import OrderedField, WriteRow

_BATCH_ROWS = 4096
_PYTHON_TYPES = {
    str: pa.string(),
    int: pa.int64(),
    float: pa.float64(),
    Codes: pa.list_(pa.string()),
}
_MISFITS = (pa.ArrowException, OverflowError, TypeError, ValueError)
_EXACT_INTEGERS = 2**53
# Their readers trust these over the file's own schema, and so would not see an added column.
_WHOLE_SCHEMAS = (
    b"org.apache.spark.sql.parquet.row.metadata",
    b"parquet.avro.schema",
    b"iceberg.schema",
)


class _Column:
    """One column's type so far. If no one type holds all its cells exactly, it becomes text."""

    def __init__(self, declared: Any) -> None:
        self._categories: list[Any] = []
        if isinstance(declared, OrderedField):
            declared, self._categories = declared
        self.field = declared if isinstance(declared, pa.Field) else None
        self.declared = declared.type if self.field else _PYTHON_TYPES.get(declared, declared)
        self.type = pa.null() if declared is None else self.declared
        self._mixed = False
        self._has_big_integers = False

    def arrays(self, values: list[Any]) -> tuple[Any, Any]:
        """A batch of cells with a type of their own, and as text in case that is needed later."""
        nothing = pa.nulls(len(values))
        if self.declared is not None:
            exact = [v.scalar if isinstance(v, ArrowText) else v for v in values]
            # Arrow numbers categories as they first come.
            return _array(self._categories + exact, self.declared)[len(self._categories) :], nothing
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


def _array(values: list[Any], kind: Any) -> Any:
    """Arrow can't make a tensor, or a list of them, from Python's values, but can from storage."""
    if "extension<" in str(kind):
        return pa.array(values, _storage(kind)).cast(kind)
    return pa.array(values, kind)


def _storage(kind: Any) -> Any:
    if isinstance(kind, pa.BaseExtensionType):
        return pa.bool_() if kind.extension_name == "arrow.bool8" else _storage(kind.storage_type)
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_storage(field.type)) for field in kind])
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return pa.large_list(_storage(kind.value_type))
    return kind


def _still_true(metadata: Mapping[bytes, bytes], unchanged: set[str]) -> dict[bytes, bytes]:
    """The input's metadata, less what describes columns that have changed or gone."""
    kept = {key: value for key, value in metadata.items() if key not in _WHOLE_SCHEMAS}
    with suppress(KeyError, TypeError, ValueError):
        described = json.loads(kept.pop(b"pandas"))
        columns = [each for each in described["columns"] if each["field_name"] in unchanged]
        index = [c for c in described["index_columns"] if isinstance(c, dict) or c in unchanged]
        described |= {"columns": columns, "index_columns": index}
        kept[b"pandas"] = json.dumps(described).encode()
    return kept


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
    file: IO[bytes], names: Sequence[str], types: Mapping[str, Any], metadata: Mapping[bytes, bytes]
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
        fields = [
            pa.field(as_utf8(name), column.type, metadata=column.field and column.field.metadata)
            for name, column in zip(names, columns, strict=True)
        ]
        unchanged = {name for name, column in zip(names, columns, strict=True) if column.field}
        schema = pa.schema(fields, _still_true(metadata, unchanged) or None)
        with pq.ParquetWriter(file, schema) as writer:
            for size in sizes:
                held = pa.ipc.open_stream(waiting.read(size)).read_next_batch().columns
                arrays = list(map(_Column.final, columns, held[0::2], held[1::2]))
                writer.write_batch(pa.record_batch(arrays, schema=schema))
