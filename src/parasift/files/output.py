"""Files that appear whole or not at all, and never in place of an input."""

import glob
import gzip
import hashlib
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from parasift.errors import InputError
from parasift.files.inputs import PIPE, PathLike

STANDARD_OUTPUT = (PIPE, "/dev/stdout")
_LONGEST_NAME = 160  # in bytes, which leaves room for endings
_RENAME = "Choose another name for the output."


@contextmanager
def open_output(path: PathLike) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only if the block succeeds.

    Standard output (`-`), devices and named pipes can't be replaced, so are written directly.
    """
    if str(path) in STANDARD_OUTPUT:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    check_writable(path)
    if is_stream(path):
        with Path(path).open("wb") as file:
            yield file
        return
    target = Path(path).resolve()
    draft = beside(target, f"{secrets.token_hex(4)}.partial")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def open_table_output(path: PathLike) -> Iterator[IO[bytes]]:
    """As `open_output`, and gzipped if the name ends in `.gz`."""
    with open_output(path) as file:
        if not str(path).lower().endswith(".gz"):
            yield file
            return
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packer:
            yield cast(IO[bytes], packer)


def beside(path: PathLike, ending: str) -> Path:
    """The name of a hidden file that belongs to this output, and to no other."""
    target = Path(path).resolve()
    name = target.name
    if len(spelled := os.fsencode(name)) > _LONGEST_NAME:
        name = name[: _LONGEST_NAME // 4] + hashlib.sha256(spelled).hexdigest()[:16]
    return target.with_name(f".{name}.{ending}")


def remove_drafts(path: PathLike) -> None:
    """Clear away what `open_output` left when its process was killed."""
    start = beside(path, "")
    for draft in start.parent.glob(f"{glob.escape(start.name)}{'[0-9a-f]' * 8}.partial"):
        draft.unlink(missing_ok=True)


def check_outputs(outputs: Iterable[PathLike | None], inputs: Iterable[PathLike | None]) -> None:
    """Before any work: each output can be written, and is no input and no other output."""
    taken = {_identity(path, 0): path for path in inputs if path is not None}
    written: dict[object, PathLike] = {}
    for path in outputs:
        if path is None:
            continue
        name = "standard output" if str(path) == PIPE else path
        identity = _identity(path, 1)
        if identity in taken and not is_stream(path):
            raise InputError(f"{name}: is also the input, which is never overwritten.\n{_RENAME}")
        if identity in written and str(path) != os.devnull:
            raise InputError(f"{name}: two outputs would both be written there.\n{_RENAME}")
        written[identity] = path
        if str(path) not in STANDARD_OUTPUT:
            check_writable(path)


def _identity(path: PathLike, descriptor: int) -> object:
    """What is the same for every name of one file, through symbolic and hard links."""
    try:
        status = os.fstat(descriptor) if str(path) == PIPE else Path(path).stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


def is_stream(path: PathLike) -> bool:
    if str(path) in STANDARD_OUTPUT:
        return not stat.S_ISREG(os.fstat(1).st_mode)
    return Path(path).exists() and not Path(path).is_file()


def check_writable(path: PathLike) -> None:
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise InputError(f"{path}: is a folder.\nName a file to write.")
    if is_stream(path):
        return
    if not target.parent.is_dir():
        raise InputError(f"{path}: there is no folder {Path(path).parent}.\nMake it first.")
    if not all(os.access(each, os.W_OK) for each in (target.parent, target) if each.exists()):
        raise InputError(f"{path}: you may not write there.\nChoose another place.")
