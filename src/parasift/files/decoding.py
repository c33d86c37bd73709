"""Bytes to text, in any usual encoding, as a stream."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain

from parasift.errors import InputError
from parasift.files.inputs import Input, PathLike, open_input

MAX_DOCUMENT_BYTES = 20_000_000
MAX_ROW_CHARACTERS = 100_000_000

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",  # before UTF-16's, with which it starts
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_HEAD_BYTES = 16


class Text:
    """An input read as text.

    Unless an encoding is given or marked, the first piece that isn't ASCII decides between UTF-8
    and Windows-1252, however late it comes. Bytes that don't fit after that are an error.
    """

    def __init__(self, source: Input, encoding: str | None = None) -> None:
        self.name = source.name
        self.guessed_windows = False
        self._source = source
        self._encoding = _checked(encoding) if encoding else _evident(source.head(_HEAD_BYTES))

    def chunks(self) -> Iterator[str]:
        """The text in pieces, without its byte-order mark, and with line ends as they are."""
        decoder = None
        line, at_start = 1, True
        raw = self._source.chunks()
        for data in chain(raw, [b""]):
            if self._encoding is None and not data.isascii():
                if not data[-4:].isascii():  # a character may be cut in two
                    data += next(raw, b"")
                self.guessed_windows = not _is_mostly_utf8(data)
                self._encoding = "cp1252" if self.guessed_windows else "utf-8"
            if decoder is None and self._encoding:
                decoder = codecs.getincrementaldecoder(self._encoding)()
            try:
                text = decoder.decode(data, final=not data) if decoder else data.decode("ascii")
            except UnicodeError as error:
                raise self._undecodable(error, line) from error
            line += text.count("\n")
            if text and at_start:
                text, at_start = text.lstrip("\ufeff"), False
            if text:
                yield text

    def lines(self) -> Iterator[str]:
        """Each line with its end. Only CR, LF and CRLF end a line."""
        held: list[str] = []
        count = 0
        for chunk in self.chunks():
            held.append(chunk)
            if "\n" in chunk or "\r" in chunk:
                text = "".join(held)
                # A last CR waits for the next piece, which may start with its LF.
                end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
                lines, held = io.StringIO(text[:end], newline="").readlines(), [text[end:]]
                count += len(lines)
                yield from lines
            if sum(map(len, held)) > MAX_ROW_CHARACTERS:
                raise row_too_long(f"{self.name}, line {count + 1}")
        yield from re.findall(r"[^\r]*\r|[^\r]+", "".join(held))

    def _undecodable(self, error: UnicodeError, line: int) -> InputError:
        if isinstance(error, UnicodeDecodeError):
            before = error.object[: error.start].decode(self._encoding or "ascii", "replace")
            line += before.count("\n")
        return InputError(
            f"{self.name}, line {line}: has bytes that aren't {self._encoding} text.\n"
            "Save the file as UTF-8, or name a table's encoding, as in --encoding cp1252."
        )


def row_too_long(where: str) -> InputError:
    return InputError(
        f"{where}: the row runs past {MAX_ROW_CHARACTERS:,} characters.\n"
        "Check that the file is a table, with a row for each pair."
    )


def read_text(path: PathLike) -> str:
    """A plain text file's content, with line ends as they are."""
    with open_input(path) as source:
        if len(source.head(MAX_DOCUMENT_BYTES + 1)) > MAX_DOCUMENT_BYTES:
            raise InputError(f"{source.name}: is larger than the limit of 20 MB.\nSplit it.")
        text = "".join(Text(source).chunks())
    if "\0" in text or text.startswith("%PDF-"):
        raise InputError(f"{source.name}: isn't plain text.\nSave it as a .txt file.")
    return text


def _checked(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(
            f"There is no encoding called {encoding!r}.\n"
            "Usual ones are utf-8, utf-16, cp1252, latin-1 and mac-roman."
        ) from error
    return encoding


def _evident(head: bytes) -> str | None:
    """The encoding that a byte-order mark, or UTF-16's zero in every other byte, shows."""
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and not min(even, odd):
        return "utf-16-be" if even else "utf-16-le"
    return None


def _is_mostly_utf8(data: bytes) -> bool:
    """Windows-1252 text is hardly ever valid UTF-8, so a few bad bytes among good mean damage."""
    text, _ = codecs.utf_8_decode(data, "surrogateescape", False)
    bad = len(re.findall("[\udc80-\udcff]", text))
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    return good > bad
