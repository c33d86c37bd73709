"""Bytes to text, in any usual encoding, as a stream."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from parasift.errors import InputError
from parasift.files.inputs import Input, PathLike, open_input

MAX_DOCUMENT_BYTES = 20_000_000
MAX_ROW_CHARACTERS = 100_000_000

_SAMPLE_BYTES = 65_536
# The middle of a long stretch of ASCII. It tells nothing, and would drown out what does.
_PLAIN = re.compile(rb"(?<![\x01-\x7f])([\x01-\x7f]{40})[\x01-\x7f]+([\x01-\x7f]{40})")
# What spreadsheets and editors save. Among all encodings, a lone ° or ½ often picks a rare one.
_USUAL = [
    *(f"utf-{form}" for form in ("8", "8-sig", "16", "16-be", "16-le", "32", "32-be", "32-le")),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
    *(f"iso8859-{part}" for part in (2, 5, 6, 7)),
    *("ascii", "big5hkscs", "euc_jis_2004", "gb18030", "koi8-r", "koi8-u"),
    *("cp866", "mac-cyrillic", "mac-roman"),
]


def encoding_of(data: bytes, *, may_declare: bool = False) -> str:
    """The one place where an encoding is guessed. What is no text fails later, as UTF-8."""
    import chardet

    if _is_damaged_utf8(data):
        return "utf-8"
    among = None if may_declare else _USUAL
    found = chardet.detect(
        data, max_bytes=len(data) + 1, prefer_superset=True, include_encodings=among
    )
    return found["encoding"] or "utf-8"


def sample_of(pieces: Iterable[bytes]) -> bytes:
    """The first bytes that aren't ASCII, with the words around them."""
    sample = b""
    for piece in pieces:
        sample = _PLAIN.sub(rb"\1 \2", sample + piece)
        if len(sample) > _SAMPLE_BYTES:
            break
    return sample


class DecodedText:
    """An input read as text. Bytes that don't fit its encoding are an error.

    ASCII reads the same in any encoding, so unless one is given, `encoding` is None until the
    first other byte, however late that comes.
    """

    def __init__(self, source: Input, encoding: str | None = None) -> None:
        self.name = source.name
        self.encoding = encoding and _checked(encoding)
        self._source = source
        self._is_guessed = not encoding

    @property
    def notes(self) -> list[str]:
        """The encoding in a sentence for the user, unless it is UTF-8."""
        if codecs.lookup(self.encoding or "utf-8").name.startswith("utf-8"):
            return []
        doubt = " If its letters look wrong, name another with --encoding." * self._is_guessed
        return [f"Read {self.name} in the encoding {self.encoding}.{doubt}"]

    def chunks(self) -> Iterator[str]:
        """The text in pieces, without its byte-order mark, and with line ends as they are."""
        decoder = None
        line, at_start = 1, True
        raw = self._source.chunks()
        for data in chain(raw, [b""]):
            if not self.encoding and (not data.isascii() or (at_start and b"\0" in data[:4])):
                if not data[-4:].isascii():  # a character may be cut in two
                    data += next(raw, b"")
                pieces = [data] if self._source.is_pipe else self._source.chunks()
                self.encoding = encoding_of(sample_of(pieces))
            if decoder is None and self.encoding:
                decoder = codecs.getincrementaldecoder(self.encoding)()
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
            before = error.object[: error.start].decode(self.encoding or "ascii", "replace")
            line += before.count("\n")
        return InputError(
            f"{self.name}, line {line}: has bytes that aren't {self.encoding} text.\n"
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
        text = "".join(DecodedText(source).chunks())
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


def _is_damaged_utf8(data: bytes) -> bool:
    """A few bad bytes among good ones must stop the run. Some other encoding would fit them all."""
    text, _ = codecs.utf_8_decode(data, "surrogateescape", False)
    bad = len(re.findall("[\udc80-\udcff]", text))
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    return good > bad > 0
