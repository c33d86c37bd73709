"""Finding and reading the two papers' corpora."""

from pathlib import Path

from parasift.errors import InputError
from parasift.files.pairs import open_pairs
from parasift.learn.labels import Labelled, read_labelled

_MSRP_FILES = ("msr_paraphrase_train.txt", "msr_paraphrase_test.txt")
_WEBIS = "webis-cpc-11"
# The largest experiment needs 10 folds of each class, with rows to spare for small samples.
_FEWEST_OF_A_CLASS = 50


def find_msrp(path: Path) -> Path | None:
    """MSRP's folder, given one of its files, the folder itself or the folder above."""
    if path.is_file():
        folders = [path.parent] if path.name.startswith("msr_paraphrase") else []
    else:
        folders = [path, *sorted(path.glob("*/"))]
    holding = (each for each in folders if all((each / name).is_file() for name in _MSRP_FILES))
    return next(holding, None)


def read_msrp(path: Path) -> tuple[Labelled, Labelled]:
    """The training split and the test split."""
    folder = find_msrp(path)
    if folder is None:
        raise InputError(
            f"{path}: {'MSRP is not here' if path.exists() else 'no such file or folder'}.\n"
            f"Name the folder with {' and '.join(_MSRP_FILES)}: the Microsoft Research "
            "Paraphrase Corpus, from Microsoft's download centre."
        )
    train, test = (_read(folder / name, None) for name in _MSRP_FILES)
    return train, test


def find_webis(path: Path) -> Path:
    """Webis-CPC-11's archive or unpacked folder, given that or the folder that holds it."""
    if path.is_file() and path.suffix.lower() == ".zip":
        return path
    if path.is_dir():
        inside = [each for each in sorted(path.iterdir()) if _WEBIS in each.name.lower()]
        for place in (path, *inside):
            if place.suffix.lower() == ".zip" or any(place.glob("*-original.txt")):
                return place
    raise InputError(
        f"{path}: {'Webis-CPC-11 is not here' if path.exists() else 'no such file or folder'}.\n"
        "Name Webis-CPC-11.zip or its unpacked folder, from https://zenodo.org/record/3251771"
    )


def read_webis(path: Path) -> Labelled:
    """The corpus, grouped by worker."""
    return _read(find_webis(path), "worker_id")


def _read(path: Path, group: str | None) -> Labelled:
    with open_pairs(path) as file:
        corpus = read_labelled(file, group=group)
    good, bad = int(corpus.labels.sum()), int((~corpus.labels).sum())
    if min(good, bad) < _FEWEST_OF_A_CLASS:
        raise InputError(
            f"{path}: has only {good} good and {bad} bad pairs.\nGive the whole corpus."
        )
    return corpus
