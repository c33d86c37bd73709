"""A document that is yet to be read: a file, a member of a zip archive, or a text in memory."""

import hashlib
import io
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Protocol

from parasift.errors import InputError
from parasift.files.documents.document import (
    MAX_FILE_BYTES,
    Document,
    check_file_size,
    check_size,
    damaged,
)
from parasift.files.documents.finding import find_documents, is_hidden
from parasift.files.documents.reading import read_document, read_input
from parasift.files.documents.submissions import EmptyReceiptError, is_receipt
from parasift.files.inputs import MAX_UNPACKED_BYTES, Input, PathLike

# A course's export may hold a student's own archive.
_MOST_NESTED = 2
# An export with many pictures is large, and hardly packed. One that swells like this is no export.
_MOST_SWELLING = 20


class DocumentEntry(Protocol):
    @property
    def name(self) -> str:
        """A member is named as if its archive were a folder."""

    def read(self) -> Document:
        """`InputError` starts with the name, and says why there is no text."""

    def stamp(self) -> str | None:
        """Changes when the content does, and is known without reading it."""

    def checksum(self) -> str | None:
        """None for what `read` will refuse."""


@dataclass(frozen=True)
class FileEntry:
    name: str

    def read(self) -> Document:
        return read_document(self.name)

    def stamp(self) -> str | None:
        try:
            status = Path(self.name).stat()
        except OSError:
            return None
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

    def checksum(self) -> str | None:
        path = Path(self.name)
        try:
            if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
                return None
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError:
            return None


@dataclass(frozen=True)
class MemberEntry:
    name: str
    archive: zipfile.ZipFile
    member: zipfile.ZipInfo

    def read(self) -> Document:
        check_file_size(self.name, self.member.file_size)
        if self.member.flag_bits & 1:
            raise InputError(f"{self.name}: is locked with a password.\nUnpack the archive first.")
        try:
            data = self.archive.read(self.member)
        except Exception as error:  # Each method of packing has errors of its own.
            raise InputError(f"{self.name}: can't be unpacked.\nDownload it again.") from error
        with ExitStack() as stack:
            file = stack.enter_context(tempfile.TemporaryFile())
            file.write(data)
            file.seek(0)
            return read_input(Input(self.name, io.FileIO(file.fileno(), closefd=False), stack))

    def stamp(self) -> str:
        return f"{self.member.file_size} {self.member.CRC}"

    def checksum(self) -> None:
        return None


@dataclass(frozen=True)
class TextEntry:
    name: str
    text: str

    def read(self) -> Document:
        check_size(self.name, len(self.text))
        return Document(self.text)

    def stamp(self) -> None:
        return None

    def checksum(self) -> None:
        return None


def find_entries(path: PathLike) -> list[DocumentEntry]:
    """The documents in a file, folder or zip archive, and in the archives there, in order."""
    entries: list[DocumentEntry] = []
    for file in find_documents(path):
        packed = file.suffix.lower() == ".zip" and os.path.isfile(file)  # noqa: PTH113
        try:
            entries += list(_members(str(file), file, 1)) if packed else [FileEntry(str(file))]
        except InputError:
            if file == Path(path):
                raise
            entries.append(FileEntry(str(file)))
    return [entry for entry in entries if not _is_empty_receipt(entry)] or entries


def _is_empty_receipt(entry: DocumentEntry) -> bool:
    try:
        if is_receipt(entry.name):
            entry.read()
    except InputError as error:
        return isinstance(error, EmptyReceiptError)
    return False


def _members(name: str, file: Path | IO[bytes], depth: int) -> Iterator[DocumentEntry]:
    try:
        archive = _opened(file)
    except (zipfile.BadZipFile, OSError, RuntimeError, ValueError) as error:
        raise damaged(name, "zip") from error
    members = sorted(archive.infolist(), key=lambda member: member.filename)
    size, packed = (sum(getattr(m, key) for m in members) for key in ("file_size", "compress_size"))
    if size > max(MAX_UNPACKED_BYTES, _MOST_SWELLING * packed):
        raise InputError(f"{name}: unpacks to more than the limit of 1 GB.\nUnpack it first.")
    taken: set[str] = set()
    for member in members:
        inside = PurePosixPath(member.filename.replace("\\", "/"))
        parts = [part for part in inside.parts if part.strip("/") not in ("", "..")]
        if member.filename.endswith(("/", "\\")) or not parts or any(map(is_hidden, parts)):
            continue
        while (path := Path(name, *parts)).as_posix() in taken:  # An archive can repeat a name.
            parts[-1] = f"another {parts[-1]}"
        taken.add(path.as_posix())
        entry = MemberEntry(str(path), archive, member)
        nested = inside.suffix.lower() == ".zip" and depth < _MOST_NESTED
        yield from _nested(entry, depth) if nested else [entry]


def _opened(file: Path | IO[bytes]) -> zipfile.ZipFile:
    """A Mac writes names in UTF-8, and doesn't set the flag that says so."""
    try:
        return zipfile.ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(file)


def _nested(entry: MemberEntry, depth: int) -> list[DocumentEntry]:
    try:
        return list(_members(entry.name, entry.archive.open(entry.member), depth + 1))
    except Exception:  # Reading it will name the cause.
        return [entry]
