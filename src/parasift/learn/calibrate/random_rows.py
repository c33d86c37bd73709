"""The labelled rows that a promise or an audit may count: a random sample, and nothing else."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from parasift.errors import InputError
from parasift.files.columns import fold
from parasift.files.pairs import PairFile, open_pairs
from parasift.judge.calibration.probes import SCORE_TOLERANCE
from parasift.judge.judge import Judge
from parasift.judge.store.calibration import KIND, Calibration
from parasift.judge.store.folders import is_ours, read_folder
from parasift.judge.store.trained import pair_hashes
from parasift.learn.labels import Labelled, read_labelled, reading_notes
from parasift.learn.review.judged_file import JudgedFile
from parasift.learn.review.store import KeyOf, is_label_store, open_store, pair_key, random_sample

_STORE_SUFFIX = ".labels"


@dataclass(frozen=True)
class RandomRows:
    """`notes` say where the rows came from, and which were left out.

    `warnings` are reasons to trust a promise less.
    """

    rows: Labelled
    notes: list[str]
    warnings: tuple[str, ...] = ()

    def without(self, unfit: NDArray[np.bool_], which: str, cure: str) -> "RandomRows":
        """`which` completes "rows that ...", and `cure` is for when that leaves none."""
        if not unfit.any():
            return self
        rows = self.rows
        if unfit.all():
            raise InputError(f"{rows.name}: has only rows that {which}.\n{cure}")
        left = replace(self, rows=rows.where(~unfit))
        return left.noting(f"Left out the rows that {which}: {unfit.sum():,}.")

    def unseen_by(self, judge: Judge) -> "RandomRows":
        return self.without(
            judge.has_seen(self.rows.pairs),
            f"the model {judge.model} was trained on",
            "They prove nothing about new data. Label other rows, drawn at random.",
        )

    def noting(self, note: str) -> "RandomRows":
        return replace(self, notes=[*self.notes, note])

    def warning(self, warning: str) -> "RandomRows":
        return replace(self, warnings=(*self.warnings, warning))


def read_random_rows(
    path: str, label: str | None, *, only_kept: bool, **reading: str | None
) -> RandomRows:
    """From `review`'s store, the file beside which it lies, a calibrated model, or a table.

    `only_kept` leaves out the rows that the filtered file doesn't accept. `reading` holds the
    keywords of `open_pairs`.
    """
    if is_ours(Path(path)):
        return _from_model(Path(path))
    is_store = Path(path).is_file() and is_label_store(path)
    if is_store or (not label and is_label_store(path + _STORE_SUFFIX)):
        store = path if is_store else path + _STORE_SUFFIX
        found, filtered = _from_store(store), store.removesuffix(_STORE_SUFFIX)
        if not only_kept:
            return found
        if filtered == store or not Path(filtered).is_file():
            return _accepted(found, None)
        with open_store(store) as labels:
            key_of = labels.key_function()
        with open_pairs(filtered, **reading) as pairs:
            return _accepted(found, pairs, key_of)
    with open_pairs(path, **reading) as pairs:
        found = random_rows_of(pairs, label)
        return _accepted(found, pairs) if only_kept else found


def checked_against_filter(
    found: RandomRows, path: str, judge: Judge, **reading: str | None
) -> RandomRows:
    """Stop if the filtered file needs another task, and warn if it was given other scores."""
    if not _scored_otherwise(path, judge, reading):
        return found
    return found.warning(
        "filter gave these rows other scores. The promise is of this run's --model, --task and "
        "standard: repeat filter's here, if you meant those. Another release or another kind of "
        "processor also moves scores."
    )


def _scored_otherwise(path: str, judge: Judge, reading: dict[str, str | None]) -> bool:
    """Whether the labels are of a file to whose first rows `filter` gave other scores."""
    filtered = path.removesuffix(_STORE_SUFFIX)
    if not Path(filtered).is_file():
        return False
    texts, rows = None, []
    # Where there are no verdicts to read, there is nothing to compare.
    with suppress(InputError), open_pairs(filtered, **reading) as pairs:
        texts = pairs.text_columns
        file = JudgedFile(pairs)
        rows = list(islice(file, 8)) if "rewording" in file.columns else []
    if texts:
        texts.check_task(judge.task, filtered)
    both = zip(rows, judge.check_many(row.pair for row in rows), strict=True)
    return any(abs(row.score - verdict.score) > SCORE_TOLERANCE for row, verdict in both)


def _from_store(path: str) -> RandomRows:
    rows = random_sample(path)
    with open_store(path) as store:
        warning, skipped = store.early_stop(), sum(each.label is None for each in store.sampled())
    notes = [f"Read the random sample of `parasift review` from {path}."]
    if skipped:
        notes.append(f"Skipped rows, which count as bad: {skipped:,}.")
    return RandomRows(rows, notes, (warning,) if warning else ())


def _from_model(folder: Path) -> RandomRows:
    stored = read_folder(folder)
    calibration = Calibration.of(stored, folder) if stored.kind == KIND else None
    if not (calibration and (labelled := calibration.labelled())):
        raise InputError(
            f"{folder}: is a model, and holds no labels that you may read.\n"
            "Give the labelled table, or the file that you labelled with `parasift review`."
        )
    places = [f"{folder}, label {number}" for number in range(1, len(labelled.pairs) + 1)]
    rows = Labelled(calibration.sample.name, *labelled, None, places, 0, "label", None)
    return RandomRows(rows, [f"Read the labelled sample that {folder} keeps."])


def random_rows_of(pairs: PairFile, label: str | None) -> RandomRows:
    """A table is taken as a random sample, but for the rows of `review`'s borderline queue."""
    has_queue = "queue" in map(fold, pairs.columns)
    rows = read_labelled(pairs, label=label, group="queue" if has_queue else None)
    queues = np.array(rows.groups or [""] * len(rows.pairs))
    found = RandomRows(rows, reading_notes(pairs, rows)).without(
        queues == "borderline",
        "came from the borderline queue, and so are no random sample",
        "Label the random sample in `parasift review`.",
    )
    if "random" not in queues:
        found = found.noting(
            "Taking these rows as a random sample of your data. If they were picked in any other "
            "way, the figures don't hold."
        )
    questions = (pair.question for pair in found.rows.pairs)
    distinct = set(zip(pair_hashes(found.rows.pairs).tolist(), questions, strict=True))
    repeats = len(found.rows.pairs) - len(distinct)
    if repeats > len(found.rows.pairs) / 10:
        found = found.warning(
            f"{repeats:,} rows repeat an earlier pair. Unless your data repeats itself as "
            "much, they are no new evidence: remove them."
        )
    return found


def _accepted(found: RandomRows, filtered: PairFile | None, key_of: KeyOf = pair_key) -> RandomRows:
    names = {name.strip().casefold() for name in filtered.columns} if filtered else set()
    verdicts = [name.removesuffix("decision") for name in names if name.endswith("decision")]
    if not (filtered and any(prefix + "score" in names for prefix in verdicts)):
        return found.noting(
            "Taking every labelled row as a kept one. "
            "With --model, only those that it accepts count."
        )
    keys = [key_of(pair) for pair in found.rows.pairs]
    wanted = set(keys)
    rows = JudgedFile(filtered).keyed_by(key_of)
    kept = {row.key for row in rows if row.decision == "accept" and row.key in wanted}
    return found.without(
        np.array([key not in kept for key in keys]),
        f"{filtered.name} doesn't accept",
        "Label a sample of the kept rows: filter with --keep accept, and review that file.",
    )
