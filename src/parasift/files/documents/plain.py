"""Plain text and Markdown, exactly as they are but for a byte-order mark."""

import re

from parasift.errors import InputError
from parasift.files.decoding import Text
from parasift.files.documents.document import Document
from parasift.files.inputs import Input

_CONTROL = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f]")
# Text taken from the web has stray control characters, and other data is hardly ever valid Unicode.
_MOST_CONTROL = 0.02
_MOST_CONTROL_IN_UNICODE = 0.25
# What other encodings look like in Windows-1252: whole words of accents, or a Mac's apostrophe.
_OTHER_SCRIPT = re.compile(r"[^\x00-\x7f]{3,}")
_MOST_OTHER_SCRIPT = 0.1
_MAC_PUNCTUATION = re.compile(r"[a-z]Õ(?:s|t|re|ve|ll|d)\b|\sÒ[A-Za-z][^ÒÓ]*Ó")
# A quotation runs from its first `>` to a blank line, whether or not its later lines are marked.
_QUOTATION = re.compile(r"^ {0,3}(>[^\r\n]*(?:\r?\n[ \t]*[^\s#][^\r\n]*)*)", re.MULTILINE)


def read_plain(source: Input, data: bytes) -> Document:
    return Document(decode(source, data))


def read_markdown(source: Input, data: bytes) -> Document:
    text = decode(source, data)
    return Document(text, quotes=[found.span(1) for found in _QUOTATION.finditer(text)])


def decode(source: Input, data: bytes) -> str:
    """The text in `data`, which is all of `source`."""
    reader = Text(source)
    try:
        text: str | None = "".join(reader.chunks())
    except InputError:
        text = None
    if reader.guessed_windows and b"\0" not in data:
        text = _legacy(data, text)
    if text is None and b"\0" not in data:
        raise InputError(
            f"{source.name}: is damaged, or in a mix of encodings.\nSave it again as UTF-8."
        )
    if text is None or _is_binary(text, is_unicode=not reader.guessed_windows):
        raise InputError(f"{source.name}: is binary or damaged, not text.\nSave it again as text.")
    return text


def _is_binary(text: str, *, is_unicode: bool) -> bool:
    most = _MOST_CONTROL_IN_UNICODE if is_unicode else _MOST_CONTROL
    nulls, controls = text.count("\0"), len(_CONTROL.findall(text))
    return nulls > _MOST_CONTROL * len(text) or controls > most * len(text)


def _legacy(data: bytes, windows: str | None) -> str | None:
    """Text that is no Unicode. Detection is the last resort, as it often errs on Western text."""
    seen = windows or data.decode("latin-1")
    if sum(map(len, _OTHER_SCRIPT.findall(seen))) <= _MOST_OTHER_SCRIPT * len(seen):
        if _MAC_PUNCTUATION.search(seen):
            return data.decode("mac-roman")
        if windows:
            return windows
    from charset_normalizer import from_bytes

    best = from_bytes(data).best()
    return str(best) if best else None
