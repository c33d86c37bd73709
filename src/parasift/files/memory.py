"""Rows that a program holds, read as a file's would be."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from parasift.errors import InputError
from parasift.files.pairs import PairFile
from parasift.files.roles import Wanted
from parasift.files.table import Row, Table

_NAME = "your data"
_TUPLE = ("source", "candidate", "label")


def pairs_in_memory(given: Iterable[Any], wanted: Wanted) -> PairFile:
    """From a pandas, Polars or Arrow table, a mapping of columns, or rows.

    A row is a mapping, or `(source, candidate, label)`.
    """
    numbered = enumerate(_records(given), 1)
    rows = [_row(record, f"{_NAME}, row {number}") for number, record in numbered]
    columns = list(dict.fromkeys(name for row in rows for name in row.cells))
    pairs = PairFile(Table(_NAME, "json", columns, rows.__iter__, ragged=True), wanted, [], [])
    pairs.survey()
    return pairs


def _records(given: Any) -> Iterable[Any]:
    if isinstance(given, Mapping):
        if len({len(column) for column in given.values()}) > 1:
            raise InputError("The columns differ in length.\nGive each a cell a row.")
        return (dict(zip(given, cells, strict=True)) for cells in zip(*given.values(), strict=True))
    records: Iterable[Any] = given
    if hasattr(given, "iloc"):
        records = given.astype(object).where(given.notna(), None).to_dict("records")
    elif to_rows := getattr(given, "to_dicts", None) or getattr(given, "to_pylist", None):
        records = to_rows()
    return records


def _row(record: Any, where: str) -> Row:
    if {"source", "candidate"} & set(getattr(record, "_fields", ())):
        record = record._asdict()
    elif isinstance(record, tuple | list) and len(record) == len(_TUPLE):
        record = dict(zip(_TUPLE, record, strict=True))
    if not isinstance(record, Mapping):
        raise InputError(
            f"{where}: is {record!r:.80}.\nGive (source, candidate, label), or a mapping."
        )
    return Row({str(name): _plain(cell) for name, cell in record.items()}, where)


def _plain(cell: Any) -> Any:
    cell = cell.tolist() if hasattr(cell, "tolist") else cell
    if isinstance(cell, float) and math.isnan(cell):
        return None
    return list(cell) if isinstance(cell, tuple) else cell
