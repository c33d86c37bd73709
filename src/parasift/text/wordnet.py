"""WordNet's database files, from a folder, Debian's `wordnet-base` or NLTK's data."""

import os
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from parasift.errors import InputError, ModelError

PARTS = ("noun", "verb", "adj", "adv")
ANTONYM, HYPERNYM, HYPONYM, SIMILAR = "!", "@", "~", "&"

_CURE = (
    "Install it with `apt install wordnet-base` or `python -m nltk.downloader wordnet`, or unpack "
    "it from wordnet.princeton.edu and name the folder with --wordnet."
)

_Folder = Path | zipfile.Path


class WordNet:
    """Lemmas are in lower case, with `_` for a space. A sense is known by its offset."""

    def __init__(self, folder: _Folder) -> None:
        self._senses: dict[tuple[str, str], list[str]] = {}
        self._uses: dict[tuple[str, str], int] = {}
        self._synsets: dict[tuple[str, str], str] = {}
        self.irregular: dict[tuple[str, str], str] = {}
        """The lemma of each form, with its part of speech, that the usual endings don't explain."""
        for part in PARTS:
            for fields in map(str.split, _lines(folder / f"index.{part}")):
                senses = int(fields[2])
                self._senses[fields[0], part] = fields[-senses:]
                self._uses[fields[0], part] = int(fields[-senses - 1])
            self._synsets |= {(line[:8], part): line for line in _lines(folder / f"data.{part}")}
            for form, lemma, *_ in map(str.split, _lines(folder / f"{part}.exc")):
                self.irregular[form, part] = lemma
        for (lemma, part), offsets in self._senses.items():
            if (offsets[-1], part) not in self._synsets:
                raise ValueError(f"data.{part} lacks {lemma!r}")

    @classmethod
    def load(cls, folder: Path | None = None) -> "WordNet":
        """From `folder`, or else from the first usual place that has it."""
        for place in [folder] if folder else _usual_places():
            try:
                for inner in _folders(place):
                    if (inner / "index.noun").is_file():
                        return cls(inner)
            except (OSError, ValueError, IndexError, zipfile.BadZipFile, zlib.error) as error:
                raise ModelError(f"{place}: WordNet is damaged ({error}).\n{_CURE}") from error
        if folder:
            raise InputError(f"{folder}: holds no WordNet (no index.noun).\n{_CURE}")
        raise ModelError(f"Can't find WordNet.\n{_CURE}")

    def senses(self, lemma: str, part: str) -> list[str]:
        """The commonest first."""
        return self._senses.get((lemma, part), [])

    def uses(self, lemma: str, part: str) -> int:
        """How many of its senses were seen in WordNet's tagged texts; -1 if it is unknown."""
        return self._uses.get((lemma, part), -1)

    def words(self, sense: str, part: str) -> list[str]:
        """As they are written: names have capitals."""
        fields = self._synsets[sense, part].split()
        words = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
        return [word.partition("(")[0] for word in words]

    def linked(self, sense: str, part: str, link: str) -> list[str]:
        return re.findall(rf" {link} (\d{{8}}) ", self._synsets[sense, part])


def _usual_places() -> list[Path]:
    nltk = [
        *os.environ.get("NLTK_DATA", "").split(os.pathsep),
        "~/nltk_data",
        "~/AppData/Roaming/nltk_data",
        *(f"{root}/nltk_data" for root in (sys.prefix, "/usr/share", "/usr/local/share")),
    ]
    places = [os.environ.get("WNSEARCHDIR"), "/usr/share/wordnet", *nltk]
    return [Path(place).expanduser() for place in places if place]


def _folders(place: Path) -> Iterator[_Folder]:
    yield from (place, place / "dict", place / "corpora" / "wordnet")
    for archive in (place, place / "corpora" / "wordnet.zip"):
        if archive.suffix == ".zip" and archive.is_file():
            yield zipfile.Path(archive, "wordnet/")


def _lines(path: _Folder) -> list[str]:
    """Those of the licence start with a space."""
    return [line for line in path.read_bytes().decode("latin-1").splitlines() if line[:1].strip()]
