"""The header of a grid of cells: which row it is, and a distinct name for each column."""

import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any, Self

from parasift.files.cells import as_text, is_blank
from parasift.files.roles import Wanted, is_usual_name

_MOST_TITLE_ROWS = 30
_NUMERIC = re.compile(r"\d[\d\WT]*")
_NUMBERED = re.compile(r"column\d+")
# About a word: two characters of a script that has no spaces, or else what lies between spaces.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+")
_HEADING_WORD = re.compile(r"old|new|first|second|wording|version|column|model|phrase|id|[b12]")


class Renamed(str):
    """A distinct name for a column whose heading is blank or repeated. Grids write the heading."""

    heading: str

    def __new__(cls, name: str, heading: str = "") -> Self:
        renamed = super().__new__(cls, name)
        renamed.heading = heading
        return renamed


def heading_of(column: str) -> str:
    return column.heading if isinstance(column, Renamed) else column


@dataclass(frozen=True, slots=True)
class Header:
    """`start` counts the rows that come before the data: titles, and the header itself."""

    columns: list[str]
    start: int
    missing: bool
    notes: list[str]


def find_header(rows: Sequence[Sequence[Any]], wanted: Wanted) -> Header:
    """Find the header among a grid's first rows, of which at least one isn't blank.

    It is the first row that names both texts, or else the first that is about as full as the rest.
    Where that row holds texts, it is data, and the columns are numbered.
    """
    filled = {
        at: [as_text(cell) for cell in row if not is_blank(cell)] for at, row in enumerate(rows)
    }
    filled = {at: cells for at, cells in filled.items() if cells}
    top = list(filled)[:_MOST_TITLE_ROWS]
    at = next((at for at in top if len(filled[at]) > 1 and wanted.are_among(filled[at])), None)
    missing, is_guess = False, at is None
    if at is None:
        usual = sorted(map(len, filled.values()))[len(filled) // 2]
        at = next((at for at in top if len(filled[at]) > usual / 2), top[0])
        missing = _is_data(rows[at], [rows[n] for n in filled if n > at], wanted)
    width = len(rows[at])
    if missing:  # a first row with an empty candidate is no title
        at = min(at, next((at for at in top if any(map(_is_sentence, filled[at]))), at))

    notes = []
    if titles := top.index(at):
        notes.append(f"Left out {titles} title row{'s' * (titles > 1)} above the table.")
    if missing:
        notes.append("Found no header row, so the columns are named column1, column2 and so on.")
        return Header([f"column{n + 1}" for n in range(width)], at, True, notes)
    if is_guess and _numbers(wanted):
        notes.append(
            f"Took the first row ({', '.join(filled[at])[:60]}) for the header. If it is a pair, "
            "write column1 in place of 1, and so on."
        )
    return Header(distinct([as_text(cell) for cell in rows[at]]), at + 1, False, notes)


def distinct(headings: Sequence[str]) -> list[str]:
    """The headings as names: a blank third one is `column3`, and a second `note` is `note_2`."""
    taken, names = set(headings), dict[str, None]()
    last: dict[str, int] = {}
    for position, heading in enumerate(headings, 1):
        name = heading
        if not heading.strip() or heading in names:
            stem, number = (f"{heading}_", 2) if heading.strip() else ("column", position)
            number = max(number, last.get(stem, 0))
            while f"{stem}{number}" in taken:
                number += 1
            name, last[stem] = Renamed(f"{stem}{number}", heading), number
            taken.add(name)
        names[name] = None
    return list(names)


def _numbers(wanted: Wanted) -> list[int]:
    """The positions from 0 of the text columns, if the user gave both by number."""
    names = [wanted.source or "", wanted.candidate or ""]
    return [int(name) - 1 for name in names] if all(map(str.isdecimal, names)) else []


def _is_data(row: Sequence[Any], below: Sequence[Sequence[Any]], wanted: Wanted) -> bool:
    """Whether a row holds texts, and isn't a form's questions above numbers or dates."""
    cells = [as_text(cell) for cell in row]
    names = list(filter(None, astuple(wanted)))
    if any(name in cells and not name.isdecimal() for name in names):
        return False
    if names and all(map(_NUMBERED.fullmatch, names)) and all(map(str.strip, cells)):
        return True

    def under(at: int) -> list[str]:
        return [as_text(other[at]) for other in below if at < len(other)]

    for at, cell in enumerate(cells):
        if re.fullmatch(r"\D+", cell) and under(at) and all(map(_NUMERIC.fullmatch, under(at))):
            return False
    if sum(_is_sentence(cell) or _is_phrase(cell, 3) for cell in cells) >= 2:
        return True
    # Those who count columns often have no header, so there less will do: a phrase, or lone words
    # above other lone words. A phrase may then hold a word or two that a heading would.
    texts = [at for at in _numbers(wanted) if 0 <= at < len(cells)]
    if not texts or any(_is_sentence(cells[at]) or _is_mostly_text(cells[at]) for at in texts):
        return bool(texts)
    return all(_is_phrase(cells[at], 1) for at in texts) and any(
        cell.isalpha() for at in texts for cell in under(at)
    )


def _is_sentence(cell: str) -> bool:
    words = len(_WORD.findall(cell))
    return words >= 5 or (words >= 2 and bool(re.search(r"[.?!。？！][\"”’']?\s*$", cell)))


def _is_phrase(cell: str, least: int) -> bool:
    """Whether it has that many words, of which none is usual in a heading."""
    words = _WORD.findall(cell.lower())
    return len(words) >= least and not any(map(_is_heading_word, words))


def _is_mostly_text(cell: str) -> bool:
    words = _WORD.findall(cell.lower())
    return len(words) >= 2 and sum(map(_is_heading_word, words)) < len(words) / 2


def _is_heading_word(word: str) -> bool:
    return is_usual_name(word) or bool(
        _HEADING_WORD.fullmatch(word) or re.search(r"_|[a-z]\d", word)
    )
