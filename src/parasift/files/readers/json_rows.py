"""JSON and JSON Lines: an array of objects, objects one after another, or rows inside one."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from parasift.errors import InputError
from parasift.files.cells import SpelledNumber, is_blank
from parasift.files.chats import roles_in
from parasift.files.decoding import MAX_ROW_CHARACTERS, DecodedText, row_too_long
from parasift.files.header import distinct
from parasift.files.roles import Wanted
from parasift.files.table import Row, Table

_SPACE = re.compile(r"[\s\ufeff]*")
_NEXT_LINE = re.compile(r"\r?\n(?=\{)")
_LONGEST_TOKEN = 16  # an error this near the end of what was read may be only a cut `-Infinity`
_DEEPEST = 100


def _integer(spelling: str) -> int | float:
    return SpelledNumber(spelling) if spelling == "-0" or len(spelling) > 300 else int(spelling)


def _object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    cells = dict(members)
    if len(cells) < len(members):
        [(twice, _)] = Counter(key for key, _ in members).most_common(1)
        raise ValueError(f"the key {twice!r} comes twice")
    return cells


_DECODER = json.JSONDecoder(
    parse_float=SpelledNumber,
    parse_int=_integer,
    parse_constant=SpelledNumber,
    object_pairs_hook=_object,
)


class _Scanner:
    """Reads one JSON value at a time, holding little more than that value."""

    def __init__(self, text: DecodedText) -> None:
        self.line = 1
        self._name = text.name
        self._chunks = text.chunks()
        self._buffer = ""
        self._at = 0

    @property
    def where(self) -> str:
        return f"{self._name}, line {self.line}"

    def peek(self) -> str:
        """The next character after any white space, or nothing at the end."""
        if (mark := self._buffer[self._at : self._at + 1]) == "{":
            return mark
        while True:
            space = _SPACE.match(self._buffer, self._at)
            self._advance(space.end() if space else self._at)
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def take(self, mark: str) -> bool:
        found = self.peek() == mark
        self._at += found
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                near_end = error.pos > len(self._buffer) - _LONGEST_TOKEN
                line = self.line + self._buffer.count("\n", self._at, error.pos)
                if (near_end or error.msg.startswith("Unterminated")) and self._read_more():
                    continue
                cause = error.msg.removesuffix(" at").removesuffix(" starting")
                cause = cause[0].lower() + cause[1:]
                raise self.broken(cause + f" on line {line}" * (line > self.line)) from error
            except ValueError as error:
                raise self.broken(str(error)) from error
            except RecursionError as error:
                raise self.broken("nested too deeply") from error
            spelled = self._buffer[self._at : end]
            if spelled.count("[") + spelled.count("{") > _DEEPEST and _is_too_deep(value):
                raise self.broken("nested too deeply")
            self._advance(end)
            return value

    def plain_lines(self) -> Iterator[Row]:
        """A quick way through objects that each start a line. `value` deals with anything else."""
        buffer = self._buffer
        while start := _NEXT_LINE.match(buffer, self._at):
            try:
                cells, end = _DECODER.raw_decode(buffer, start.end())
            except (ValueError, RecursionError):
                return
            spelled = buffer[start.end() : end]
            if "\n" in spelled or spelled.count("[") + spelled.count("{") > _DEEPEST:
                return
            self._at, self.line = end, self.line + 1
            yield _row(cells, self.where)

    def broken(self, cause: str) -> InputError:
        return InputError(f"{self.where}: broken JSON ({cause}).\nMend or remove that row.")

    def _advance(self, end: int) -> None:
        self.line += self._buffer.count("\n", self._at, end)
        self._at = end

    def _read_more(self) -> bool:
        """Double what is held, so that parsing a long value again and again stays linear."""
        held = self._buffer[self._at :]
        if len(held) > MAX_ROW_CHARACTERS:
            raise row_too_long(self.where)
        more, size = [], 0
        for chunk in self._chunks:
            more.append(chunk)
            size += len(chunk)
            if size >= len(held):
                break
        self._buffer, self._at = held + "".join(more), 0
        return bool(more)


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(_DEEPEST):
        level = [
            item
            for part in level
            if isinstance(part, dict | list)
            for item in (part.values() if isinstance(part, dict) else part)
        ]
    return bool(level)


def read_json(text: DecodedText, wanted: Wanted, sample_rows: int) -> Table:
    scanner = _Scanner(text)
    if not scanner.peek():
        raise InputError(f"{text.name}: is empty.\nGive JSON with an object for each pair.")
    kind, inner = "json", None
    if scanner.peek() == "{":
        first = scanner.value()
        inner = None if scanner.peek() else _rows_inside(first, wanted)
        kind = "jsonl" if inner is None else "json"

    def rows() -> Iterator[Row]:
        if inner is None:
            return _stream(_Scanner(text))
        return (_row(cells, f"{text.name}, row {at}") for at, cells in enumerate(inner, 1))

    top = islice((row for row in rows() if row.cells), sample_rows)
    columns = list(dict.fromkeys(key for row in top for key in row.cells))
    return Table(text.name, kind, columns, rows, ragged=True)


def _stream(scanner: _Scanner) -> Iterator[Row]:
    last_line = 0
    while scanner.peek():
        for _ in range(scanner.line - last_line - 1):
            yield Row({}, scanner.where)
        if scanner.take("["):
            yield from _array(scanner)
        else:
            yield _next_row(scanner)
            yield from scanner.plain_lines()
        last_line = scanner.line
        scanner.take(",")


def _array(scanner: _Scanner) -> Iterator[Row]:
    while not scanner.take("]"):
        yield _next_row(scanner)
        if not scanner.take(",") and scanner.peek() != "]":
            raise scanner.broken("expecting ',' or ']'")


def _next_row(scanner: _Scanner) -> Row:
    scanner.peek()
    where = scanner.where
    return _row(scanner.value(), where)


def _row(value: Any, where: str) -> Row:
    if value is None:
        return Row({}, where)
    if not isinstance(value, dict):
        raise InputError(
            f"{where}: the row isn't a JSON object.\n"
            'Write each pair as {"source": "…", "candidate": "…"}.'
        )
    return Row({} if all(map(is_blank, value.values())) else value, where)


def _rows_inside(document: dict[str, Any], wanted: Wanted) -> list[Any] | None:
    """The rows of a file that is one object, or None if that object is itself the only row."""
    match document:
        case {"columns": list(names), "data": list(rows)} if all(
            isinstance(row, list) and len(row) == len(names) for row in rows
        ):  # pandas' `split`, in which MLflow saves a table
            columns = distinct(list(map(str, names)))
            return [dict(zip(columns, row, strict=True)) for row in rows]
    values = list(document.values())
    if wanted.are_among(list(document)):
        if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
            return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
        if all(isinstance(value, dict) and all(map(str.isdecimal, value)) for value in values):
            # What pandas writes by default: each column maps row numbers to cells.
            return [{name: document[name].get(row) for name in document} for row in values[0]]
        return None
    if any((name or "").split(".")[0] in document for name in (wanted.source, wanted.candidate)):
        return None
    if any(map(roles_in, values)):
        return None
    lists = [value for value in values if isinstance(value, list) and value]
    lists = [value for value in lists if isinstance(value[0], dict)]
    lists = [value for value in lists if wanted.are_among(list(value[0]))] or lists
    if len(lists) == 1:
        return lists[0]
    if _are_rows(values, wanted):
        return [{"_key": key, **cells} for key, cells in document.items()]
    return None


def _are_rows(values: list[Any], wanted: Wanted) -> bool:
    """Whether an object's values are rows, each under its id: objects with like keys."""
    if not values or not all(isinstance(value, dict) for value in values):
        return False
    alike = all(value.keys() & values[0].keys() for value in values)
    return alike and (len(values) > 2 or wanted.are_among(list(values[0])))
