"""Turning rows away for what other rows and files hold: `--exclude` and `--best`."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import groupby
from numbers import Integral, Real

from parasift.batch.copies import CopyIndex, words_of
from parasift.batch.packing import pack_verdicts, unpack_verdicts
from parasift.batch.variety import Entrant, passed_over
from parasift.errors import InputError, StorageError
from parasift.files.cells import as_text
from parasift.files.inputs import PathLike
from parasift.files.pairs import PairRow
from parasift.files.texts import read_texts
from parasift.judge.verdict import Evidence, Verdict
from parasift.text.pair import Pair, as_pair
from parasift.text.span import Span

# These are no faults of the pair, so only `filter` gives them, and the scores stay as they were.
SELECTION_REASONS = {
    "failed": "the request that was to write the candidate failed",
    "excluded": "copies or nearly copies a text of an --exclude file",
    "duplicate": "nearly the same as a better candidate of its group",
    "outranked": "sound, but not among the --best of its group",
}

Judged = tuple[PairRow, Verdict]


def keep_best(
    pairs: Iterable[Pair | Sequence[str]],
    verdicts: Iterable[Verdict],
    n: int,
    *,
    groups: Iterable[object] | None = None,
) -> list[Verdict]:
    """The pairs' verdicts, with at most `n` varied candidates of each group still accepted.

    A group is the pairs of one source and question, unless `groups` has a key for each pair.
    """
    if not isinstance(n, Integral) or n < 1:
        raise InputError(f"The number to keep must be a whole number from 1, not {n!r}.")
    if isinstance(groups, str):
        raise InputError(f"groups needs a key for each pair, as in groups=frame[{groups!r}].")
    judged = _numbered(pairs, verdicts)
    rows = [row for row, _ in judged]
    keys = list(map(source_group, rows) if groups is None else map(as_text, map(_plain, groups)))
    if len(keys) != len(rows):
        raise InputError(f"There are {len(rows):,} pairs, but {len(keys):,} group keys.")
    by_place = {row.where: key for row, key in zip(rows, keys, strict=True)}
    chosen = best_of_groups(judged, rows, lambda row: by_place[row.where], n)
    return [verdict for _, verdict in chosen]


def exclude_copies(
    pairs: Iterable[Pair | Sequence[str]],
    verdicts: Iterable[Verdict],
    texts: Iterable[str] | os.PathLike[str],
) -> list[Verdict]:
    """The pairs' verdicts, rejecting each pair that copies or nearly copies one of `texts`.

    `texts` may also be the `pathlib.Path` of a table or of a file with a text on each line.
    """
    if isinstance(texts, str):
        raise InputError("Give a list of texts to exclude, or a file's pathlib.Path, not a string.")
    if isinstance(texts, os.PathLike):
        exclusions = Exclusions.in_files([texts])
    else:
        exclusions = Exclusions(_listed_texts(texts))
    return [exclusions.applied(row.pair, verdict) for row, verdict in _numbered(pairs, verdicts)]


def _listed_texts(texts: Iterable[object]) -> Iterator[tuple[str, str]]:
    """Anything else would be read as names or as JSON, and would silently exclude too little."""
    cure = "Give the texts to exclude as a list or one column, as in frame['text']."
    if isinstance(texts, Mapping) or hasattr(type(texts), "columns"):
        raise InputError(f"A {type(texts).__name__} is no list of texts.\n{cure}")
    for at, cell in enumerate(map(_plain, texts), 1):
        if not isinstance(cell, str | Real | None):
            raise InputError(f"Number {at} of those excluded is {cell!r:.80}.\n{cure}")
        yield as_text(cell), f"number {at} of those excluded"


def _plain(cell: object) -> object:
    """An Arrow scalar as Python's own, and None for a frame's missing value."""
    cell = cell.as_py() if hasattr(cell, "as_py") else cell
    return None if not isinstance(cell, str) and str(cell) in ("nan", "<NA>", "NaT") else cell


def _numbered(pairs: Iterable[Pair | Sequence[str]], verdicts: Iterable[Verdict]) -> list[Judged]:
    rows = [PairRow({}, as_pair(each, at), f"pair {at}") for at, each in enumerate(pairs, 1)]
    verdicts = list(verdicts)
    if len(rows) != len(verdicts):
        raise InputError(f"There are {len(rows):,} pairs, but {len(verdicts):,} verdicts.")
    return list(zip(rows, verdicts, strict=True))


def failed(row: PairRow, verdict: Verdict) -> Verdict:
    """A request that failed gave no text, which is not the same as an empty one."""
    if row.failure is None:
        return verdict
    why = Evidence("failed", f"The request failed. {row.failure}", [], [])
    return _rejected(replace(verdict, reasons=[], evidence=[]), why)


class Exclusions:
    def __init__(self, texts: Iterable[tuple[str, str]]) -> None:
        """Each text comes with the name of its place."""
        self._index = CopyIndex(texts)

    @classmethod
    def in_files(cls, paths: Sequence[PathLike]) -> "Exclusions":
        return cls(each for path in paths for each in _some_texts(path))

    def digest(self) -> str:
        return self._index.digest()

    def applied(self, pair: Pair, verdict: Verdict) -> Verdict:
        find, parts = self._index.find, pair.passages or [Span(0, len(pair.source))]
        in_source = {part: at for part in parts if (at := find(pair.source[slice(*part)]))}
        places = {
            "rewrite": find(pair.candidate),
            "source": next(iter(in_source.values()), None),
            "question": pair.question and find(pair.question),
        }
        if not (name := next(filter(places.get, places), None)):
            return verdict
        message = f"The {name} copies or nearly copies a text at {places[name]}."
        candidate = [Span(0, len(pair.candidate))] if name == "rewrite" else []
        return _rejected(verdict, Evidence("excluded", message, list(in_source), candidate))


def _some_texts(path: PathLike) -> Iterator[tuple[str, str]]:
    """A file that excludes nothing is surely the wrong file."""
    found = False
    for text, place in read_texts(path):
        found = found or any(map(str.isalpha, text))
        yield text, place
    if not found:
        raise InputError(f"{path}: holds no text to exclude.\nName another file, or drop it.")


def source_group(row: PairRow) -> str:
    return f"{row.source} {row.pair.question or ''}"


def best_of_groups(
    judged: Iterable[Judged], again: Iterable[PairRow], group: Callable[[PairRow], str], most: int
) -> Iterator[Judged]:
    """Each row in order, with no more than `most` of a group still accepted, and no two alike.

    A group's rows may lie anywhere, so all are judged first, and then read `again`. Meanwhile the
    verdicts wait in a temporary database, and memory doesn't grow with the file.
    """
    with _temporary_database() as database:
        database.executescript(
            "CREATE TABLE verdicts (number INTEGER PRIMARY KEY, verdict, signature);"
            "CREATE TABLE entrants (number, team, score, words, place);"
            "CREATE TABLE losers (number INTEGER PRIMARY KEY, evidence);"
        )
        for number, (row, verdict) in enumerate(judged):
            saved = number, pack_verdicts([verdict]), json.dumps(verdict.signature)
            database.execute("INSERT INTO verdicts VALUES (?, ?, ?)", saved)
            if verdict.decision == "accept":
                # A blank cell is no group; a number can't be taken for a name.
                name = " ".join(group(row).split())
                words = " ".join(words_of(row.candidate))
                entrant = number, ascii(name) if name else number, verdict.score, words
                database.execute(
                    "INSERT INTO entrants VALUES (?, ?, ?, ?, ?)", (*entrant, json.dumps(row.where))
                )
        ranked = database.execute(
            "SELECT team, number, score, words, place FROM entrants "
            "ORDER BY team, score DESC, words, number"
        )
        for _, team in groupby(ranked, key=lambda entrant: entrant[0]):
            database.executemany("INSERT INTO losers VALUES (?, ?)", _losers(team, most))
        results = database.execute(
            "SELECT verdict, signature, evidence FROM verdicts LEFT JOIN losers USING (number) "
            "ORDER BY number"
        )
        for row, (packed, signature, lost) in zip(again, results, strict=True):
            [verdict] = unpack_verdicts(packed, json.loads(signature))
            if lost:
                reason, message = json.loads(lost)
                verdict = _rejected(verdict, Evidence(reason, message, [], []))
            yield row, verdict


@contextmanager
def _temporary_database() -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect("")) as database:
            yield database
    except sqlite3.OperationalError as error:
        raise StorageError(
            f"--best can't keep its verdicts in a temporary file: {error}.\n"
            "Free some space, or name another folder in TMPDIR."
        ) from error


def _losers(
    ranked: Iterable[tuple[object, int, float, str, str]], most: int
) -> Iterator[tuple[int, str]]:
    entrants = (Entrant(at, score, words.split(), place) for _, at, score, words, place in ranked)
    for loser, twin in passed_over(entrants, most):
        if twin:
            message = f"The rewrite is nearly the same as the one kept at {json.loads(twin.place)}."
        else:
            message = f"Its group keeps only {most:,}, chosen for variety, and this is not one."
        yield loser.number, json.dumps(["duplicate" if twin else "outranked", message])


def _rejected(verdict: Verdict, why: Evidence) -> Verdict:
    reasons, evidence = [why.reason, *verdict.reasons], [why, *verdict.evidence]
    return replace(verdict, decision="reject", reasons=reasons, evidence=evidence)
