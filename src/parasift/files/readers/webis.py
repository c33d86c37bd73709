"""Webis-CPC-11 as published: `N-original.txt`, `N-paraphrase.txt` and `N-metadata.txt`."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from parasift.errors import InputError
from parasift.files.decoding import MAX_DOCUMENT_BYTES, encoding_of, sample_of
from parasift.files.table import Row, Table

_COLUMNS = ["id", "original", "paraphrase", "hit_id", "worker_id", "work_seconds", "label"]
_ORIGINAL = re.compile(r"((?:.*/)?(\d+))-original\.txt")


def read_webis_archive(name: str, archive: zipfile.ZipFile) -> Table:
    def read(member: str) -> bytes:
        with archive.open(member) as file:
            return file.read(MAX_DOCUMENT_BYTES + 1)

    return _table(name, "archive", archive.namelist(), read)


def read_webis_folder(folder: Path) -> Table:
    def read(member: str) -> bytes:
        with (folder / member).open("rb") as file:
            return file.read(MAX_DOCUMENT_BYTES + 1)

    found = [*folder.glob("*-original.txt"), *folder.glob("*/*-original.txt")]
    members = (path.relative_to(folder).as_posix() for path in found)
    return _table(str(folder), "folder", members, read)


def _table(name: str, kind: str, members: Iterable[str], read: Callable[[str], bytes]) -> Table:
    matches = filter(None, map(_ORIGINAL.fullmatch, members))
    stems = sorted((int(match[2]), match[1]) for match in matches)
    if not stems:
        cure = {
            "archive": "Save a spreadsheet as xlsx or CSV, or unpack the table that it holds.",
            "folder": "Name one table file in it; `filter --ray` takes shards.",
        }
        raise InputError(
            f"{name}: this {kind} is neither an xlsx workbook nor Webis-CPC-11.\n{cure[kind]}"
        )

    def content(member: str) -> bytes:
        try:
            data = read(member)
        except (KeyError, OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(
                f"{name}: {member} is missing or damaged.\nDownload the corpus again."
            ) from error
        if len(data) > MAX_DOCUMENT_BYTES:
            raise InputError(f"{name}: {member} is larger than the limit of 20 MB.\nRemove it.")
        return data

    texts = (content(f"{stem}-{side}.txt") for _, stem in stems for side in _COLUMNS[1:3])
    encoding = encoding_of(sample_of(data for data in texts if not data.isascii()))

    def text(member: str) -> str:
        try:
            return content(member).decode(encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            raise InputError(
                f"{name}: {member} isn't {encoding} text, as the rest are.\nSave all as UTF-8."
            ) from error

    def rows() -> Iterator[Row]:
        for number, stem in stems:
            facts = dict(re.findall(r"(\w+):[ \t]*(\S*)", text(f"{stem}-metadata.txt")))
            seconds = facts.get("WorkTimeInSeconds", "")
            values = (
                number,
                text(f"{stem}-original.txt"),
                text(f"{stem}-paraphrase.txt"),
                facts.get("HITId"),
                facts.get("WorkerId"),
                int(seconds) if seconds.isdecimal() else None,
                {"yes": 1, "no": 0}.get(facts.get("Paraphrase", "").lower()),
            )
            yield Row(dict(zip(_COLUMNS, values, strict=True)), f"{name}, pair {number}")

    return Table(name, "webis", list(_COLUMNS), rows)
