"""Documents as a user gives them: paths, texts, or lists and mappings of those."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import cast

from parasift.errors import InputError
from parasift.files.documents import DocumentEntry
from parasift.files.documents.entries import FileEntry, TextEntry
from parasift.files.inputs import PathLike
from parasift.reuse.index.store import SCHEMA
from parasift.reuse.index.updating import entries_in

Documents = PathLike | Iterable[PathLike] | Mapping[str, str]

# A mistyped path must not be checked as if it were an essay, and be called clean.
_FILE_NAME = re.compile(
    r".{1,250}\.(?:txt|md|html?|docx?|pages|odt|rtf|pptx|pdf|zip|index)", re.IGNORECASE
)
_BARE_NAME = re.compile(r"[\w~./\\:-]{1,250}|.{1,250}[/\\]", re.ASCII)
_LONGEST_PATH = 250


@dataclass(frozen=True)
class Given:
    entries: list[DocumentEntry]
    folder: str = ""
    """What all the names begin with, where one path was given."""
    index: Path | None = None
    named: list[Path] = field(default_factory=list)

    @classmethod
    def of(cls, given: Documents, noun: str) -> "Given":
        """A text with no name is called by the `noun` and its number."""
        if isinstance(given, Mapping):
            return cls([TextEntry(str(key), _text(text, noun)) for key, text in given.items()])
        single = isinstance(given, str | os.PathLike) or not isinstance(given, Iterable)
        items = cast(list[PathLike], [given] if single else list(cast(Iterable[object], given)))
        paths = _paths(items)
        if single and (path := paths[0]):
            if noun == "source" and SCHEMA.marks(path):
                return cls([], index=path, named=[path])
            entries = entries_in(path)
            folder = path.parent if entries[0].name == str(path) else path
            return cls(entries, str(folder) if folder.parts else "", named=[path])
        found = {
            entry.name: entry
            for number, (item, path) in enumerate(zip(items, paths, strict=True), 1)
            for entry in (
                entries_in(path) if path else [TextEntry(f"{noun} {number}", _text(item, noun))]
            )
        }
        return cls(list(found.values()), named=[path for path in paths if path])

    @property
    def files(self) -> list[Path]:
        files = [Path(entry.name) for entry in self.entries if isinstance(entry, FileEntry)]
        return [*self.named, *files]

    def less(self, ignored: "Given") -> "Given":
        """Without the files that are to be ignored, unless there are no others."""
        if not (known := {os.path.realpath(path) for path in ignored.files}):
            return self
        kept = [
            entry
            for entry in self.entries
            if isinstance(entry, TextEntry) or os.path.realpath(entry.name) not in known
        ]
        return replace(self, entries=kept or self.entries)

    def require_distinct_names(self) -> None:
        texts: dict[str, str] = {}
        for entry in self.entries:
            if (
                isinstance(entry, TextEntry)
                and texts.setdefault(entry.name, entry.text) != entry.text
            ):
                raise InputError(
                    f"A document and a source are both called {entry.name!r}, and differ.\n"
                    "Give each its own name."
                )


def _paths(items: list[PathLike]) -> list[Path | None]:
    """None for a text. Among texts, an answer such as "N/A" or "." is a text too."""
    words = [item for item in items if isinstance(item, str) and not _FILE_NAME.fullmatch(item)]
    named = all(map(_may_be_path, words))
    texts = set() if named else set(words)
    return [
        Path(item) if isinstance(item, str | os.PathLike) and item not in texts else None
        for item in items
    ]


def _may_be_path(word: str) -> bool:
    """Whether it is there, has a name's form, or would lie in a folder that is there."""
    in_folder = len(word) <= _LONGEST_PATH and os.path.isdir(os.path.dirname(word))  # noqa: PTH112, PTH120
    return in_folder or os.path.lexists(word) or bool(_BARE_NAME.fullmatch(word))


def _text(item: object, noun: str) -> str:
    if not isinstance(item, str):
        raise InputError(f"A {noun} is of the type {type(item).__name__}.\nGive a text or a path.")
    return item
