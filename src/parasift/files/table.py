"""What every reader gives: named columns, and rows that know where they came from."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

WriteRow = Callable[[Mapping[str, Any]], None]


class Row(NamedTuple):
    """A wholly blank row has no cells. `where` is the file and line, for messages."""

    cells: dict[str, Any]
    where: str


class OrderedField(NamedTuple):
    """An Arrow field of ordered categories. Its type doesn't say which they are, or their order."""

    field: Any
    categories: list[Any]


@dataclass
class Table:
    """`rows` starts from the top at each call.

    Where `ragged`, as in JSON, each row names its own cells, so `columns` holds only those of the
    first rows. `types` and `metadata` hold the fields and the metadata of an Arrow schema. `notes`
    are what the reader assumed, for the user to see.
    """

    name: str
    format: str
    columns: list[str]
    rows: Callable[[], Iterator[Row]]
    ragged: bool = False
    headerless: bool = False
    types: dict[str, Any] = field(default_factory=dict)
    metadata: dict[bytes, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
