"""A record, as JSON or as Python prints it, read as facts."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from parasift.text.mapped import Piece
from parasift.text.span import Span
from parasift.text.structure.blocks import Block, table_row

# A bracket, a colon or a comma, or the pieces of a key or a value.
Token = str | list[Piece]

_MARKS = frozenset("{[()]}:,")
_TOKEN = re.compile(
    r"""\[\]|[][{}():,]|"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|[^][{}():,\s]+""", re.S
)
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\.|\s{2,}|[^\S ]", re.S)
_CONSTANTS = {"true": "yes", "false": "no", "null": "unknown", "none": "unknown", "[]": "none"}
_WORD_BREAK = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])")
# A value this long is prose, and is read by itself.
_LONG_VALUE = 80
# The short fields of one object stay together, up to this many characters.
_ROW_CHARACTERS = 200
_DEEPEST_PATH = 3
# Beside a structured answer, these fields speak of the answer and not of its subject.
_ABOUT_ANSWER = re.compile(r"confidence(?: \w+)?|score|sources?|citations?|references?", re.I)


@dataclass
class _Container:
    path: list[str | int]
    is_object: bool
    key: str | None = None
    children: int = 0
    labels: list[str] = field(default_factory=list)
    cells: list[list[Piece]] = field(default_factory=list)
    first: Block | None = None


def record_blocks(text: str, span: Span, *, is_answer: bool) -> list[Block] | None:
    """None if the text is no record."""
    written = span.of(text).strip()
    if written[:1] in ("{", "[") and (record := _record(written)):
        return list(facts(_tokens(text, span), is_answer=is_answer and "answer" in record))
    return None


def _record(written: str) -> Collection[object]:
    try:
        try:
            value = json.loads(written, strict=False)
        except ValueError:
            with warnings.catch_warnings(action="ignore"):
                value = ast.literal_eval(written)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return ()
    return value if isinstance(value, dict | list) else ()


def _tokens(text: str, span: Span) -> Iterator[Token]:
    """The parsers give no positions, so the tokens of a record known to be sound are walked."""
    for token in _TOKEN.finditer(text, *span):
        yield token[0] if token[0] in _MARKS else scalar(text, Span(*token.span()))


def facts(tokens: Iterable[Token], *, is_answer: bool = False) -> Iterator[Block]:
    stack: list[_Container] = []
    for token in tokens:
        inner = stack[-1] if stack else None
        if token in ("{", "[", "("):
            stack.append(_Container(_path_within(inner), token == "{"))
            yield from _flushed(inner) if inner else ()
        elif inner is None or token == ":":
            continue
        elif token == ",":
            inner.key = None
        elif isinstance(token, str):
            yield from _flushed(stack.pop())
        elif inner.is_object and inner.key is None:
            inner.key = _WORD_BREAK.sub(" ", "".join(piece.text for piece in token)).strip()[:60]
        elif not (is_answer and _ABOUT_ANSWER.fullmatch(stack[0].key or "")):
            sizes = [sum(len(piece.text) for piece in cell) for cell in (*inner.cells, token)]
            if sizes[-1] > _LONG_VALUE or sum(sizes) + 12 * len(sizes) > _ROW_CHARACTERS:
                yield from _flushed(inner)
            inner.labels.append(inner.key or "")
            inner.cells.append(token)
            yield from _flushed(inner) if sizes[-1] > _LONG_VALUE else ()


def _path_within(outer: _Container | None) -> list[str | int]:
    if outer is None:
        return []
    outer.children += 1
    path = [*outer.path, outer.key or outer.children]
    # A place in a list means nothing once the list's name is cut off.
    cut = path[-_DEEPEST_PATH:]
    return cut[1:] if cut != path and isinstance(cut[0], int) else cut


def _flushed(container: _Container) -> Iterator[Block]:
    """An object's first facts mostly name it, so they lead into its others."""
    row = table_row(container.labels, container.cells)
    container.labels, container.cells = [], []
    if row.pieces:
        if container.path:
            path = Piece.inserted(
                f"{' '.join(map(str, container.path))}: ", row.pieces[0].origin.start
            )
            row.pieces.insert(0, path)
        row.lead_in = container.first
        container.first = container.first or row
        yield row


def scalar(text: str, span: Span) -> list[Piece]:
    if text[span.start] not in "\"'":
        return [Piece(_CONSTANTS.get(span.of(text).lower(), span.of(text)), span)]
    pieces, at = [], span.start + 1
    for escape in _ESCAPE.finditer(text, at, span.end - 1):
        pieces.append(Piece.of(text, Span(at, escape.start())))
        pieces.append(Piece(_unescaped(escape[0]), Span(*escape.span())))
        at = escape.end()
    pieces.append(Piece.of(text, Span(at, span.end - 1)))
    return [piece for piece in pieces if piece.text]


def _unescaped(escape: str) -> str:
    if escape.startswith("\\u") and len(escape) > 2:
        return re.sub(r"\s", " ", json.loads(f'"{escape}"'))
    return " " if escape.isspace() or escape[1] in "nrtbf\n\r" else escape[1]
