"""The table formats, and the file names that stand for them."""

from pathlib import Path

from parasift.errors import InputError
from parasift.files.inputs import PathLike

FORMATS = ("csv", "tsv", "json", "jsonl", "parquet", "xlsx")
_ALIASES = {"tab": "tsv", "txt": "tsv", "ndjson": "jsonl", "jsonlines": "jsonl", "pq": "parquet"}


def format_named(name: str) -> str:
    """The format that a user's `--input-format` or `--output-format` means."""
    if found := _known(name.lstrip(".")):
        return found
    raise InputError(f"There is no format called {name!r}.\nUse one of: {', '.join(FORMATS)}.")


def format_of(path: PathLike) -> str | None:
    """The format that a file's extension stands for, looking past `.gz`."""
    return _known(Path(Path(path).name.lower().removesuffix(".gz")).suffix.lstrip("."))


def is_named_a_table(path: PathLike) -> bool:
    """A `.txt` file may as well hold a text on each line."""
    return bool(format_of(path)) and not str(path).lower().endswith((".txt", ".txt.gz"))


def _known(name: str) -> str | None:
    name = _ALIASES.get(name.lower(), name.lower())
    return name if name in FORMATS else None
