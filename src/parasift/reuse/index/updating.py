"""Bringing an index up to date with its folder, in steps that each leave it whole."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

from parasift.errors import InputError, ModelError
from parasift.files.database import Database, memory_database, open_database
from parasift.files.documents import DocumentEntry, find_entries
from parasift.reuse.index.store import (
    SCHEMA,
    Index,
    are_strays,
    drop_contents,
    put_contents,
    put_details,
)
from parasift.reuse.reading.reader import MULTILINGUAL, Reader
from parasift.reuse.results.matches import Skipped

T = TypeVar("T")

_WAITING = "Indexing stopped before it. Run `parasift index` again."
_AT_ONCE = 50
_WORTH_MERGING = 0.1


class Track(Protocol):
    """Shows how far a loop has come."""

    def __call__(self, items: Sequence[T], label: str, /) -> Iterable[T]: ...


@dataclass(frozen=True)
class Update:
    read: int
    unchanged: int
    removed: int
    skipped: list[Skipped]


def silently(items: Sequence[T], label: str) -> Sequence[T]:
    return items


def update_index(folder: Path, path: Path, reader: Reader, track: Track = silently) -> Update:
    if folder.is_file() and folder.suffix.lower() != ".zip":
        raise InputError(f"{folder}: is a file.\nName the folder that holds the sources.")
    own = {os.path.realpath(path), f"{os.path.realpath(path)}-journal"}
    entries = [entry for entry in entries_in(folder) if os.path.realpath(entry.name) not in own]
    with open_database(path, SCHEMA, "create") as database:
        before = Index(database)
        if not before.is_new and (old := Path(before.folder)) != folder.resolve() and old.exists():
            raise InputError(
                f"{path}: is the index of {before.folder}, and was left as it is.\n"
                f"Name another file for the index of {folder}."
            )
        update = _update(database, str(folder) if folder.parts else "", entries, reader, track)
        if update.read > _WORTH_MERGING * update.unchanged:
            with database.writing() as connection:  # A search looks each term up in each segment.
                connection.execute("INSERT INTO stretches (stretches) VALUES ('optimize')")
        _add_details(Index(database))
        _add_multilingual(Index(database), reader, track)
        return update


@contextmanager
def index_in_memory(
    folder: str, entries: Sequence[DocumentEntry], reader: Reader, track: Track = silently
) -> Iterator[Index]:
    with memory_database(SCHEMA) as database:
        _update(database, folder, entries, reader, track)
        yield Index(database, folder)


def entries_in(path: Path) -> list[DocumentEntry]:
    if not (entries := [entry for entry in find_entries(path) if not SCHEMA.marks(entry.name)]):
        raise InputError(f"{path}: holds no documents.\nCheck the name.")
    return entries


def _update(
    database: Database, folder: str, entries: Sequence[DocumentEntry], reader: Reader, track: Track
) -> Update:
    start = os.path.join(folder, "")  # noqa: PTH118
    named = {os.fsencode(entry.name.removeprefix(start)): entry for entry in entries}
    with database.writing() as connection:
        stored = connection.execute("SELECT space FROM collection").fetchone()
        if stored and stored["space"] != reader.space:
            connection.execute("UPDATE documents SET stamp = NULL, sha256 = NULL")
        connection.execute("DELETE FROM collection")
        row = [os.fsencode(os.path.realpath(folder)), reader.space]
        connection.execute("INSERT INTO collection VALUES (?, ?)", row)
        waiting, removed = _take_stock(connection, named)
    unread = [entry for entry in entries if entry.name in waiting]
    for batch in reader.read(track(unread, "Reading sources")):
        with database.writing() as connection:
            for read in batch:
                document, stamp, checksum = waiting[read.name]
                drop_contents(connection, document)  # Another run may have come first.
                if read.prose:
                    put_contents(connection, document, read.prose, read.quotes)
                connection.execute(
                    "UPDATE documents SET stamp = ?, sha256 = ?, problem = ? WHERE id = ?",
                    [*((stamp, checksum) if read.prose else (None, None)), read.problem, document],
                )
    index = Index(database, folder)
    read_now = len(waiting.keys() & index.names.values())
    skipped = [Skipped(name, problem) for name, problem in index.problems.items()]
    return Update(read_now, len(index.names) - read_now, removed, skipped)


def _take_stock(
    connection: sqlite3.Connection, files: dict[bytes, DocumentEntry]
) -> tuple[dict[str, tuple[int, str | None, str | None]], int]:
    """Mark what must be read, so that a search names it as missing until then. Drop what's gone.

    Returns the id, stamp and checksum of each file to read, and how many were dropped.
    """
    known = {row["path"]: row for row in connection.execute("SELECT * FROM documents")}
    gone = {row["id"]: row for name, row in known.items() if name not in files}
    gone_by_checksum = {row["sha256"]: row["id"] for row in gone.values() if row["sha256"]}
    waiting = {}
    for name, file in files.items():
        row, stamp = known.get(name), file.stamp()
        if row and stamp and row["stamp"] == stamp:
            continue
        checksum = file.checksum()
        if not row and checksum in gone_by_checksum:  # It was only renamed.
            row = gone.pop(gone_by_checksum.pop(checksum))
        if row and checksum and row["sha256"] == checksum:
            values = [name, stamp, row["id"]]
            connection.execute("UPDATE documents SET path = ?, stamp = ? WHERE id = ?", values)
            continue
        if row:
            drop_contents(connection, row["id"])
        document = connection.execute(
            "REPLACE INTO documents (id, path, problem) VALUES (?, ?, ?)",
            [row["id"] if row else None, name, _WAITING],
        ).lastrowid
        waiting[file.name] = (document or 0, stamp, checksum)
    for document in gone:
        drop_contents(connection, document)
        connection.execute("DELETE FROM documents WHERE id = ?", [document])
    return waiting, len(gone)


def _add_details(index: Index) -> None:
    with index.database.writing() as connection:
        for document in index.undetailed:
            put_details(connection, document, index.text(document))


def _add_multilingual(index: Index, reader: Reader, track: Track) -> None:
    """Where the encoder can't be had, `default` goes on without it, and a search says so."""
    everything = reader.model == MULTILINGUAL
    if not reader.space or (are_strays(index.languages) and not everything):
        return
    with index.database.reading() as connection:
        done = {row["id"] for row in connection.execute("SELECT id FROM multilingual")}
    wanted = [n for n, name in index.languages.items() if (name or everything) and n not in done]
    batches = [wanted[start : start + _AT_ONCE] for start in range(0, len(wanted), _AT_ONCE)]
    with suppress(*[] if everything else [ModelError]):
        for batch in track(batches, "Reading for other languages") if batches else ():
            proses = [index.contents(document, vectors=False)[0] for document in batch]
            made = zip(batch, reader.vectors(proses, MULTILINGUAL), strict=True)
            with index.database.writing() as connection:
                connection.executemany(
                    "REPLACE INTO multilingual VALUES (?, ?, ?)",
                    [(document, vectors.tobytes(), len(vectors)) for document, vectors in made],
                )
