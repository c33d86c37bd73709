"""A user's labelled table, as pairs with a yes or no for each."""

import re
import shlex
import unicodedata
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from parasift.errors import InputError
from parasift.files.cells import as_text
from parasift.files.columns import Column, fold, leaf_columns, listed
from parasift.files.pairs import PairFile, PairRow
from parasift.files.text_columns import TextColumns
from parasift.text.pair import Pair

_SPELLINGS = [
    ("1", "0"),
    ("yes", "no"),
    ("y", "n"),
    ("true", "false"),
    ("t", "f"),
    ("accept", "reject"),
    ("accepted", "rejected"),
    ("approve", "reject"),
    ("approved", "rejected"),
    ("good", "bad"),
    ("pass", "fail"),
    ("positive", "negative"),
]
_LABELS = {word: word == good for good, bad in _SPELLINGS for word in (good, bad)}
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null"}

# `decision` is no usual name: it is what `filter` writes, and a judge always agrees with itself.
LABEL_NAMES = re.compile(
    "(?:gold|human|true)?(?:labels?|judge?ment)|gold|groundtruth|quality|class|target|y"
    "|(?:is)?(?:paraphrase|duplicate|accept(?:ed)?|approved|good|ok|correct|valid|faithful)"
)
_SAMPLE_ROWS = 100
_TOTALS = re.compile(r"(?:(?:grand )?totals?|sum|average|mean|count)?:?")


@dataclass(frozen=True, eq=False)
class Labelled:
    """The labelled rows of a file, in order. True marks a good rewrite.

    `places` name each row's file and line. `unlabelled` counts the rows left out for a blank label.
    """

    name: str
    pairs: list[Pair]
    labels: NDArray[np.bool_]
    groups: list[str] | None
    places: list[str]
    unlabelled: int
    label_column: str
    group_column: str | None
    text_columns: TextColumns | None = None
    spans: list[object] | None = None
    """The cells of a column `spans`, which marks the wrong words of bad rows."""
    has_totals: bool = False
    """Whether the file's last row, which is left out, only sums up the others."""

    def check_task(self, task: str) -> None:
        """Stop if the rows are answers over passages, and the task is another."""
        if self.text_columns:
            self.text_columns.check_task(task, self.name)

    def where(self, chosen: NDArray[np.bool_]) -> "Labelled":
        return replace(
            self,
            pairs=list(compress(self.pairs, chosen)),
            labels=self.labels[chosen],
            groups=self.groups and list(compress(self.groups, chosen)),
            places=list(compress(self.places, chosen)),
            spans=self.spans and list(compress(self.spans, chosen)),
        )


def read_labelled(
    file: PairFile, *, label: str | None = None, group: str | None = None
) -> Labelled:
    """`label` names the label column, if its name is no usual one. `group` names the groups'.

    A group of `source` means the source text, whatever its column is called. A row with a blank
    group is a group of its own.
    """
    file.survey()
    rows = list(file)
    if not rows:
        raise InputError(f"{file.name}: has no rows.\nGive a table of labelled pairs.")
    label_column = file.column(label, "--label") if label else _usual_column(file, rows)
    has_totals = _is_totals(rows[-1])
    rows = rows[:-1] if has_totals else rows
    marks = [_label(row, label_column) for row in rows]
    kept = [row for row, mark in zip(rows, marks, strict=True) if mark is not None]
    if not kept:
        raise InputError(
            f"{file.name}: every label in the column {label_column} is blank.\n"
            "Label some rows 1 (good) or 0 (bad), or name another column with --label."
        )
    grouping = group_column(file, group) if group else None
    groups = None
    if grouping:
        groups = [_plain(grouping.get(row.cells)) or row.where for row in kept]
    return Labelled(
        name=file.name,
        pairs=[row.pair for row in kept],
        labels=np.array([mark for mark in marks if mark is not None]),
        groups=groups,
        places=[row.where for row in kept],
        unlabelled=len(rows) - len(kept),
        label_column=str(label_column),
        group_column=str(grouping) if grouping else None,
        text_columns=file.text_columns,
        has_totals=has_totals,
        spans=[row.cells.get("spans") for row in kept] if "spans" in file.columns else None,
    )


def reading_notes(file: PairFile, rows: Labelled) -> list[str]:
    """Which columns were read, and what was assumed or skipped."""
    notes = [f"Read {rows.name} ({file.text_columns}, label: {rows.label_column}).", *file.notes]
    if rows.unlabelled:
        notes.append(f"Rows skipped for a blank label: {rows.unlabelled:,}.")
    if rows.has_totals:
        notes.append("The last row holds totals, and was left out.")
    return notes


def _is_totals(row: PairRow) -> bool:
    """A spreadsheet's sum of the labels can look like one more label."""
    texts = [_plain(text) for text in (row.pair.source, row.pair.candidate)]
    return all(_TOTALS.fullmatch(text) for text in texts) and any(
        _TOTALS.fullmatch(word) for word in map(_plain, row.cells.values()) if word
    )


def _plain(value: Any) -> str:
    return " ".join(unicodedata.normalize("NFKC", as_text(value)).casefold().split())


def _word(value: Any) -> str:
    """A label without its case and spacing, or the `.0` and `e+00` that programs add."""
    return re.sub(r"^\+?([01])(?:[.,]0+)?(?:e[+-]?0+)?$", r"\1", _plain(value))


def _label(row: PairRow, column: Column) -> bool | None:
    value = column.get(row.cells)
    word = _word(value)
    if word not in _LABELS and word not in _MISSING:
        raise InputError(
            f"{row.where}: unknown label {as_text(value)[:60]!r} in the column {column}.\n"
            "Use 1/0, yes/no, true/false or accept/reject, or leave it blank to skip the row. "
            "--label names another column."
        )
    return _LABELS.get(word)


def _usual_column(file: PairFile, rows: list[PairRow]) -> Column:
    sample = [row.cells for row in rows[:_SAMPLE_ROWS]]
    columns = leaf_columns(file.columns, sample)
    free = [each for each in columns if each not in (file.source_column, file.candidate_column)]
    names = {column: fold(str(column.steps[-1])) for column in free}
    holding = [each for each in free if any(_word(each.get(row)) in _LABELS for row in sample)]
    usual = [column for column in free if LABEL_NAMES.fullmatch(names[column])]
    for found in (
        [column for column in usual if names[column] == "label"],
        [column for column in usual if column in holding],
        usual,
    ):
        if len(found) == 1:
            return found[0]
    likely = [each for each in holding if _holds_only_labels(each, sample)] or usual
    raise InputError(
        f"{file.name}: can't tell which column holds the labels (found: {listed(columns)}).\n"
        + (
            f"Name it: --label {shlex.quote(listed(likely[:1]))}"
            if likely
            else "Add a column `label` with 1 for a good rewrite and 0 for a bad one, or name "
            "yours with --label."
        )
    )


def _holds_only_labels(column: Column, sample: list[dict[str, Any]]) -> bool:
    return {_word(column.get(cells)) for cells in sample} <= _LABELS.keys() | _MISSING


def group_column(file: PairFile, group: str) -> Column:
    if group == "source" and "source" not in map(fold, file.columns):
        return file.source_column
    return file.column(group, "--group")
