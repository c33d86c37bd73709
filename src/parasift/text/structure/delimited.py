"""Tables whose cells are parted by commas, semicolons, tabs or bars, wherever they stand."""

import re
from collections import Counter
from collections.abc import Iterator

from parasift.text.span import Span
from parasift.text.structure.blocks import Block, table_row
from parasift.text.structure.inline import one_line

# What is in a fence is code, and counts as one line.
_LINE = re.compile(r"```.*?```|~~~.*?~~~|[^\r\n]+", re.S)
_EMPTY_ROW = re.compile(r"[ \t,;]*")
_CELLS = {mark: re.compile(rf'(?:"((?:[^"]|"")*)"|([^{mark}]*))([{mark}]?)') for mark in "\t|;,"}
_NAME = re.compile(r"[^\W\d][\w ()%$€£/#&-]{0,40}")
_YEAR = re.compile(r"(?:19|20)\d\d")
# What spreadsheets and pandas put over the rows' own names.
_CORNER = re.compile(r"|Unnamed: 0")
_FIGURE = re.compile(r"[\d\W]*")
_NUMBER = re.compile(r" *[-$€£]?\d[\d.]*%? *")
_RULE = re.compile(r"[ :+|]*-[-:+| ]*")


def delimited_tables(text: str, span: Span) -> Iterator[tuple[Span, list[Block]]]:
    """Each is a header of short names, and the lines under it that have as many cells."""
    lines = [Span(*each.span()) for each in _LINE.finditer(text, *span)]
    # Bars with a rule under them are Markdown's, or a database shell's.
    is_ruled = any("|" in (line := each.of(text)) and _RULE.fullmatch(line) for each in lines)
    is_ruled = is_ruled or "-+-" in span.of(text)
    marks, at = [mark for mark in _CELLS if not (is_ruled and mark == "|")], 0
    tries: Counter[int] = Counter()
    while at < len(lines) - 1:
        mark = next((mark for mark in marks if mark in lines[at].of(text).strip()), None)
        rows, last = _rows(text, lines, at, mark) if mark else ([], at)
        # In the midst of prose, one row could be chance.
        if len(rows) > 1 or (rows and len(lines) == 2):
            yield Span(lines[at].start, lines[last].end), rows
            at = last
        # A title may stand over the header, but a long run of prose is not read again and again.
        tries[last] += 1
        at = max(at + 1, last if tries[last] > 2 else 0)


def _rows(text: str, lines: list[Span], at: int, mark: str) -> tuple[list[Block], int]:
    """With the last line that has as many cells, even if they are no table."""
    names = [cell.of(text) for cell in _cells(text, lines[at], mark)]
    # Prose has a space after its commas too, so such a table must have a column of figures.
    is_spaced = mark in ",;" and any(name.startswith(" ") for name in names)
    names = [name.strip() for name in names]
    has_last_mark = len(names) > 3 and not names[-1]
    names = names[: len(names) - has_last_mark]
    if len(names) > 2 and _CORNER.fullmatch(names[0]):
        names[0] = ""
    elif len(names) < 2 or not _NAME.fullmatch(names[0]):
        return [], at
    if not all(
        _NAME.fullmatch(each) or (names[2:] and not is_spaced and _YEAR.fullmatch(each))
        for each in names[1:]
    ):
        return [], at
    header = [name.replace("_", " ") for name in names]
    rows: list[list[Span]] = []
    end = at
    for index in range(at + 1, len(lines)):
        cells = _cells(text, lines[index], mark)
        gap = text[lines[index - 1].end : lines[index].start]
        if _EMPTY_ROW.fullmatch(text, *lines[index]) and (rows or mark in lines[index].of(text)):
            continue
        is_new = index > end + 1 and bool(rows) and _is_unlike(text, cells, rows[-1])
        if len(cells) != len(header) + has_last_mark or gap.count("\n") > 1 or is_new:
            break
        rows.append(cells)
        end = index
    columns = zip(*rows, strict=True)
    has_figures = (all(_NUMBER.fullmatch(text, *each) for each in column) for column in columns)
    if is_spaced and not (names[2:] and rows[1:] and any(has_figures)):
        return [], end
    # Two columns may well be names and their values, with no header.
    is_plain = at == 0 and len(rows) == len(lines) - 1 and mark != "|"
    if not (names[2:] or is_plain or all(_FIGURE.fullmatch(each[1].of(text)) for each in rows)):
        return [], end
    return [table_row(header, [one_line(text, cell) for cell in cells]) for cells in rows], end


def _is_unlike(text: str, cells: list[Span], above: list[Span]) -> bool:
    """Whether a line is prose or another header, by its spaces and its want of figures."""
    looks = (
        (
            any(text.startswith(" ", *each) for each in row),
            any(_NUMBER.fullmatch(text, *each) for each in row),
        )
        for row in (cells, above)
    )
    return next(looks) != next(looks)


def _cells(text: str, line: Span, mark: str) -> list[Span]:
    cells = []
    for match in _CELLS[mark].finditer(text, *line):
        cells.append(Span(*match.span(1 if match[1] is not None else 2)))
        if not match[3]:
            break
    is_framed = mark == "|" and not (cells[0].of(text) + cells[-1].of(text)).strip()
    return cells[1:-1] if is_framed else cells
