"""Choosing a document's reader: by its first bytes where they tell, since names can lie."""

import re
import stat
from pathlib import Path

from parasift.errors import InputError
from parasift.files.decoding import MAX_DOCUMENT_BYTES
from parasift.files.documents.document import (
    MAX_FILE_BYTES,
    RECOGNISE,
    Document,
    check_file_size,
    check_size,
    damaged,
)
from parasift.files.documents.plain import decode, read_markdown, read_plain
from parasift.files.documents.submissions import is_receipt, typed_in_receipt
from parasift.files.inputs import Input, PathLike, open_input

_PLAIN = ("", "txt", "text", "rst", "tex")
_MARKDOWN = ("md", "markdown")
_HTML = ("html", "htm", "xhtml")
_PICTURES = ("png", "jpg", "jpeg", "gif", "tif", "tiff", "bmp", "heic", "webp")
_ENDING = re.compile(r"\.([a-z][a-z0-9]{0,4}|markdown)(?:\.gz)?$")
_HTML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype\s+html|html)\b", re.IGNORECASE)
_SIGNATURE_BYTES = 8
_CONVERT = "Save it as docx, ODT, RTF, PPTX, PDF, HTML, Markdown or plain text."


def read_document(path: PathLike) -> Document:
    """A file's text. `InputError` names the file, and says why it has none to give."""
    try:
        _check_file(Path(path))
        # A file can be called "-", which `open_input` would take for a pipe.
        with open_input("./-" if str(path) == "-" else path) as source:
            return read_input(source)
    except FileNotFoundError as error:
        cause = "is a link that leads nowhere" if Path(path).is_symlink() else "no such file"
        raise InputError(f"{path}: {cause}.\nCheck the name and the folder.") from error
    except PermissionError as error:
        raise InputError(f"{path}: you may not read it.\nChange its permissions.") from error
    except OSError as error:
        raise InputError(f"{path}: can't be read: {error.strerror}.\nCopy it again.") from error


def read_input(source: Input) -> Document:
    document = _read(source)
    if not document.text.strip():
        raise InputError(f"{source.name}: has no text.\nCheck that it is the right file.")
    return document


def _check_file(path: Path) -> None:
    status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        next(path.iterdir(), None)  # One that can't be opened is refused for that.
        raise InputError(f"{path}: is a folder.\nName a file in it.")
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{path}: is a pipe, socket or device.\nSave the text as a file.")
    check_file_size(str(path), status.st_size)
    path.open("rb").close()


def _read(source: Input) -> Document:
    name, data = source.name, source.head(_SIGNATURE_BYTES)
    ending = found[1] if (found := _ENDING.search(Path(name).name.lower())) else ""
    if not data:
        raise InputError(f"{name}: is empty.\nCopy or save it again.")
    if data.startswith(b"%PDF-") or ending == "pdf":
        from parasift.files.documents.pdf import read_pdf

        return read_pdf(name, _whole(source))
    if data.startswith(b"PK\x03\x04"):
        from parasift.files.documents.office import read_office

        return read_office(source, ending)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{name}: is an old Office file, or one with a password.\n"
            "Save it as docx with no password."
        )
    if data.startswith(b"{\\rtf"):
        from parasift.files.documents.rtf import read_rtf

        return read_rtf(name, _whole(source))
    if ending in _PICTURES:
        raise InputError(f"{name}: is a picture.\n{RECOGNISE}")
    data = source.head(MAX_DOCUMENT_BYTES + 1)
    check_size(name, len(data))
    if ending in _HTML or (ending in ("", "doc") and _HTML_START.match(data)):
        from parasift.files.documents.html import read_html

        return read_html(source, data)
    if is_receipt(name) and (typed := typed_in_receipt(name, decode(source, data))):
        from parasift.files.documents.html import parse_html

        return parse_html(name, typed)
    if ending in _MARKDOWN:
        return read_markdown(source, data)
    if ending in _PLAIN:
        return read_plain(source, data)
    if ending in ("docx", "odt", "pptx", "rtf", "zip"):
        raise damaged(name, ending)
    raise InputError(f"{name}: parasift can't read .{ending} files.\n{_CONVERT}")


def _whole(source: Input) -> bytes:
    data = source.seekable()
    data.seek(0)
    check_file_size(source.name, len(whole := data.read(MAX_FILE_BYTES + 1)))
    return whole
