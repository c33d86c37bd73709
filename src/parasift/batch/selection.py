"""Turning rows away for what other rows and files hold: `--exclude` and `--best`."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import groupby

from parasift.batch.copies import CopyIndex, is_near_copy, words_of
from parasift.batch.packing import pack_verdicts, unpack_verdicts
from parasift.errors import InputError, StorageError
from parasift.files.cells import as_text
from parasift.files.columns import Column
from parasift.files.inputs import PathLike
from parasift.files.pairs import PairRow
from parasift.files.texts import read_texts
from parasift.judge.verdict import Evidence, Verdict
from parasift.text.span import Span

# These are no faults of the pair, so only `filter` gives them, and the scores stay as they were.
SELECTION_REASONS = {
    "excluded": "copies or nearly copies a text of an --exclude file",
    "duplicate": "nearly the same as a better candidate of its group",
    "outranked": "sound, but not among the --best of its group",
}

Judged = tuple[PairRow, Verdict]


class Exclusions:
    def __init__(self, paths: Sequence[PathLike]) -> None:
        self._index = CopyIndex(each for path in paths for each in _some_texts(path))

    def digest(self) -> str:
        return self._index.digest()

    def applied(self, row: PairRow, verdict: Verdict) -> Verdict:
        in_source, in_candidate = map(self._index.find, (row.source, row.candidate))
        if not (in_source or in_candidate):
            return verdict
        name = "rewrite" if in_candidate else "source"
        message = f"The {name} copies or nearly copies a text at {in_candidate or in_source}."
        source = [Span(0, len(row.source))] if in_source else []
        candidate = [Span(0, len(row.candidate))] if in_candidate else []
        return _rejected(verdict, Evidence("excluded", message, source, candidate))


def _some_texts(path: PathLike) -> Iterator[tuple[str, str]]:
    """A file that excludes nothing is surely the wrong file."""
    found = False
    for text, place in read_texts(path):
        found = found or any(map(str.isalpha, text))
        yield text, place
    if not found:
        raise InputError(f"{path}: holds no text to exclude.\nName another file, or drop it.")


def best_of_groups(
    judged: Iterable[Judged], again: Iterable[PairRow], group: Column, most: int
) -> Iterator[Judged]:
    """Each row in order, with no more than `most` of a group still accepted, and no two alike.

    A group's rows may lie anywhere, so all are judged first, and then read `again`. Meanwhile the
    verdicts wait in a temporary database, and memory doesn't grow with the file.
    """
    with _temporary_database() as database:
        database.executescript(
            "CREATE TABLE verdicts (number INTEGER PRIMARY KEY, verdict);"
            "CREATE TABLE entrants (number, team, score, words, place);"
            "CREATE TABLE losers (number INTEGER PRIMARY KEY, evidence);"
        )
        for number, (row, verdict) in enumerate(judged):
            packed, signature = pack_verdicts([verdict]), verdict.signature
            database.execute("INSERT INTO verdicts VALUES (?, ?)", (number, packed))
            if verdict.decision == "accept":
                # A blank cell is no group; a number can't be taken for a name.
                name = " ".join(as_text(group.get(row.cells)).split())
                words = " ".join(words_of(row.candidate))
                entrant = number, ascii(name) if name else number, verdict.score, words
                database.execute(
                    "INSERT INTO entrants VALUES (?, ?, ?, ?, ?)", (*entrant, json.dumps(row.where))
                )
        ranked = database.execute(
            "SELECT team, number, words, place FROM entrants "
            "ORDER BY team, score DESC, words, number"
        )
        for _, team in groupby(ranked, key=lambda entrant: entrant[0]):
            database.executemany("INSERT INTO losers VALUES (?, ?)", _losers(team, most))
        results = database.execute(
            "SELECT verdict, evidence FROM verdicts LEFT JOIN losers USING (number) ORDER BY number"
        )
        for row, (packed, lost) in zip(again, results, strict=True):
            [verdict] = unpack_verdicts(packed, signature)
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


def _losers(ranked: Iterable[tuple[object, int, str, str]], most: int) -> Iterator[tuple[int, str]]:
    winners: list[tuple[list[str], str]] = []
    for _, number, text, place in ranked:
        words = text.split()
        if twin := next((at for other, at in winners if is_near_copy(words, other)), None):
            message = f"The rewrite is nearly the same as the one kept at {json.loads(twin)}."
            yield number, json.dumps(["duplicate", message])
        elif len(winners) == most:
            message = f"Its group keeps only the best {most:,}, and this is not among them."
            yield number, json.dumps(["outranked", message])
        else:
            winners.append((words, place))


def _rejected(verdict: Verdict, why: Evidence) -> Verdict:
    reasons, evidence = [why.reason, *verdict.reasons], [why, *verdict.evidence]
    return replace(verdict, decision="reject", reasons=reasons, evidence=evidence)
