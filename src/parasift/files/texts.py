"""Every text in a file, whatever its shape: a list of lines, or a table with any columns."""

from collections.abc import Iterator
from contextlib import nullcontext, suppress
from typing import Any

from parasift.errors import InputError
from parasift.files.decoding import DecodedText
from parasift.files.formats import is_named_a_table
from parasift.files.inputs import PathLike, open_input
from parasift.files.pairs import read_table
from parasift.files.passages import passages_in
from parasift.files.roles import Wanted, is_usual_name

_TABLE_STARTS = (b"PAR1", b"PK\x03\x04", b'{"', b"[{")


def read_texts(path: PathLike) -> Iterator[tuple[str, str]]:
    """Each text with the file and line that it stands on."""
    with open_input(path) as source:
        text = DecodedText(source)
        if not (is_named_a_table(path) or source.head(4).startswith(_TABLE_STARTS)):
            yield from _lines(text)
            return
        table = read_table(source, text, None, Wanted(), None)
        if table.format == "xlsx":
            from parasift.files.readers.workbook import workbook_texts

            for cell, where in workbook_texts(source):
                yield from ((each, where) for each in _strings(cell))
            return
        is_delimited = table.format in ("csv", "tsv")
        # With one column or no header, it may be a list whose commas part no cells.
        is_list = is_delimited and (table.headerless or len(table.columns) == 1)
        if is_list:
            yield from _lines(text)
        for name in table.columns:  # A first row of texts can't always be told from a header.
            if len(name.split()) > 2 or (is_delimited and not is_usual_name(name)):
                yield name, table.name
        with suppress(InputError) if is_list else nullcontext():
            for cells, where in table.rows():
                yield from ((cell, where) for cell in _strings(cells))


def _lines(text: DecodedText) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(text.lines(), 1):
        if "\0" in line or line.startswith("%PDF-"):
            raise InputError(
                f"{text.name}: is neither a table nor plain text.\n"
                "Save it as a .txt file with a text on each line."
            )
        yield from ((cell.strip(), f"{text.name}, line {number}") for cell in line.split("\t"))


def _strings(value: Any) -> Iterator[str]:
    value = passages_in(value) if isinstance(value, str) else value
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
