"""PAN's `pairs` file: on each line, a suspicious document's name and then a source's."""

import re

from parasift.errors import InputError
from parasift.files.decoding import read_text
from parasift.files.inputs import PathLike
from parasift.reuse.pan.annotations import xml_name

_OUTSIDE = re.compile(r"^[/\\]|^\w:|(?:^|[/\\])\.\.(?:[/\\]|$)")


def read_pairs(path: PathLike) -> list[tuple[str, str]]:
    """Each pair once, in order. Names that hold spaces are parted by a tab."""
    pairs: dict[str, tuple[str, str]] = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not (line := line.strip()):
            continue
        where = f"{path}, line {number}"
        names = re.split(r"\s*\t\s*" if "\t" in line else r"\s+", line)
        if len(names) != 2:
            raise InputError(
                f"{where}: isn't two file names.\nGive a suspicious document's and then a "
                "source's, parted by a space, or by a tab if they hold spaces."
            )
        if any(map(_OUTSIDE.search, names)):
            raise InputError(f"{where}: leads out of the documents' folders.\nGive names in them.")
        pair = names[0], names[1]
        if pairs.setdefault(xml_name(*pair), pair) != pair:
            raise InputError(
                f"{where}: an earlier pair's results also go in {xml_name(*pair)}.\n"
                "Rename a document, so that the names differ by more than their endings."
            )
    if not pairs:
        raise InputError(f"{path}: has no pairs.\nGive two file names on each line.")
    return list(pairs.values())
