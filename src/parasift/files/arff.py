"""Weka's ARFF: numeric attributes, then a class where the rows have labels."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path

from parasift.files.inputs import PathLike
from parasift.files.output import open_table_output

# The same in every file, or Weka would refuse to train on one and test on another.
_RELATION = "parasift"
_CLASSES = {False: "0", True: "1", None: "?"}


def is_arff(path: PathLike, format: str | None) -> bool:
    """Whether the format asked for, or else the file's name, says ARFF."""
    if format:
        return format.lower().lstrip(".") == "arff"
    return Path(path).name.lower().endswith((".arff", ".arff.gz"))


def write_arff(
    path: PathLike,
    names: Sequence[str],
    rows: Iterable[tuple[Sequence[float], bool | None]],
    *,
    labelled: bool,
) -> None:
    """Each row is its values and its label. NaN and None are written as missing."""
    header = [f"@relation {_RELATION}", "", *(f"@attribute {name} numeric" for name in names)]
    if labelled:
        header.append("@attribute label {0,1}")
    with open_table_output(path) as file:
        file.write("\n".join([*header, "", "@data", ""]).encode())
        for values, label in rows:
            cells = ["?" if math.isnan(value) else str(value) for value in values]
            if labelled:
                cells.append(_CLASSES[label])
            file.write(f"{','.join(cells)}\n".encode())
