"""The pairs of texts in a user's file, whatever its format."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from parasift.errors import InputError
from parasift.files.cells import is_blank
from parasift.files.columns import Column, find_column
from parasift.files.decoding import DecodedText
from parasift.files.formats import format_named, format_of, is_named_a_table
from parasift.files.inputs import PIPE, Input, PathLike, open_archive, open_input
from parasift.files.readers.aligned import read_aligned
from parasift.files.readers.delimited import read_delimited
from parasift.files.readers.json_rows import read_json
from parasift.files.readers.openai_batch import failure_of, read_batch
from parasift.files.readers.webis import read_webis_archive, read_webis_folder
from parasift.files.roles import Wanted, find_texts, usual_question
from parasift.files.table import Row, Table
from parasift.files.work_time import as_seconds, find_work_seconds
from parasift.text.pair import Pair

_SAMPLE_ROWS = 100
_READ_WHOLE = ("parquet", "xlsx", "webis", "batch")  # even from a pipe
_JSON = ("json", "jsonl")
# By their first bytes.
_OTHER_FORMATS = {
    (b"\xd0\xcf\x11\xe0",): (
        "an old .xls workbook, or one with a password.\nSave it as xlsx with no password, or as CSV"
    ),
    (b"BZh91A", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): (
        "compressed, and not with gzip.\nUnpack it into a file or a pipe"
    ),
    (b"ARROW1", b"\xff\xff\xff\xff"): "an Arrow or Feather file.\nSave it as Parquet",
}


class PairRow(NamedTuple):
    """One pair, with its row's cells as in the file. `where` names the file and line.

    `failure` says why the request that was to write the candidate gave none, or only a part.
    """

    cells: dict[str, Any]
    pair: Pair
    where: str
    failure: str | None = None

    @property
    def source(self) -> str:
        return self.pair.source

    @property
    def candidate(self) -> str:
        return self.pair.candidate

    @property
    def work_seconds(self) -> float | None:
        return self.pair.work_seconds


class PairFile:
    """The pairs of an open file, in order.

    A file has been read through once already, so that a broken row is found before any work is
    done: `total`, `blank_rows` and `columns` are final, and it can be iterated again and again.
    A pipe is read once, as it comes, and its `total` is None, unless `survey` is called first.
    """

    def __init__(
        self, table: Table, wanted: Wanted, inputs: Sequence[Input], texts: Sequence[DecodedText]
    ) -> None:
        self.name = table.name
        self.format = table.format
        self.ragged = table.ragged
        self.columns = list(table.columns)
        self.total: int | None = None
        self.blank_rows = 0
        self._table = table
        self._inputs = inputs
        self._texts = texts
        self._short_rows = self._odd_times = 0
        self._has_split = False
        self._sample = list(islice((row.cells for row in table.rows() if row.cells), _SAMPLE_ROWS))
        if not table.columns:  # JSON with no rows
            table.columns = self.columns = [
                wanted.source or "source",
                wanted.candidate or "candidate",
            ]
        self.text_columns = find_texts(table, self._sample, wanted)
        self.source_column = self.text_columns.source
        self.candidate_column = self.text_columns.candidate
        self._seconds_column = find_work_seconds(table.columns)

    @property
    def metadata(self) -> dict[bytes, bytes]:
        """That of a Parquet file's schema, for `open_writer`."""
        return self._table.metadata

    @property
    def types(self) -> dict[str, Any]:
        """The Arrow fields that the file declares, but for a column whose lists are split up."""
        name = self.candidate_column.steps[0]
        split = "list<" in str(self._table.types.get(str(name))) and self._has_split
        return {key: kind for key, kind in self._table.types.items() if not (split and key == name)}

    @property
    def notes(self) -> list[str]:
        """What was assumed in reading, as sentences for the user."""
        notes = [*self._table.notes, *(note for text in self._texts for note in text.notes)]
        if self._short_rows:
            notes.append(f"Rows that lack their last cells, taken as empty: {self._short_rows:,}.")
        if self._odd_times:
            notes.append(
                f"Cells of {self._seconds_column} that hold no number of seconds, taken as "
                f"unknown: {self._odd_times:,}."
            )
        return notes

    def check_task(self, task: str) -> None:
        """Stop if the file holds answers over passages, and the task is another."""
        self.text_columns.check_task(task, self.name)

    def column(self, wanted: str, option: str) -> Column:
        """The column that the user named with `option`, such as `--label`."""
        return find_column(wanted, self.columns, self._sample, self.name, option)

    def digests(self) -> list[str | None]:
        """What tells these input files from changed ones. A pipe or a folder has nothing."""
        return [source.digest() for source in self._inputs]

    def survey(self) -> int:
        """Read to the end, to check and count the pairs and to find every column."""
        if self.total is None:
            self.total = sum(1 for _ in self._read())
        return self.total

    def __iter__(self) -> Iterator[PairRow]:
        if self.total is None:
            for source in self._inputs:
                source.stop_keeping()
        return self._read()

    def _read(self) -> Iterator[PairRow]:
        known = set(self.columns)
        blank = short = odd_times = 0
        for row in self._table.rows():
            if not row.cells:
                blank += 1
                continue
            if self.ragged:
                if not known.issuperset(row.cells):
                    self._add_columns([name for name in row.cells if name not in known])
                    known.update(row.cells)
            elif len(row.cells) < len(self.columns):
                self._fill(row)
                short += 1
            seconds = None
            if self._seconds_column and not is_blank(time := row.cells.get(self._seconds_column)):
                seconds = as_seconds(time)
                odd_times += seconds is None
            for cells in self._split(row.cells):
                pair = self.text_columns.pair(cells, row.where, seconds)
                is_reply = "custom_id" in cells and (self.format == "batch" or not pair.candidate)
                yield PairRow(cells, pair, row.where, failure_of(cells) if is_reply else None)
        self.blank_rows, self._short_rows, self._odd_times = blank, short, odd_times

    def _add_columns(self, names: list[str]) -> None:
        """In JSON, the first row that has a question may come late."""
        self.columns += names
        if not self.text_columns.question:
            self.text_columns = replace(self.text_columns, question=usual_question(names))

    def _split(self, cells: dict[str, Any]) -> list[dict[str, Any]]:
        column = self.candidate_column
        if not isinstance(column.get(cells), list):
            return [cells]
        self._has_split = True
        return column.split(cells)

    def _fill(self, row: Row) -> None:
        """Some programs leave out empty cells at a row's end. One that lacks a text is broken."""
        for column in (self.source_column, self.candidate_column):
            if column.steps[0] not in row.cells:
                raise InputError(
                    f"{row.where}: has {len(row.cells)} of the table's {len(self.columns)} cells, "
                    f"and none for {column}.\n"
                    "Complete or remove the row. A text with a line break needs double quotes."
                )
        row.cells.update(dict.fromkeys(self.columns[len(row.cells) :], ""))


@contextmanager
def open_pairs(
    path: PathLike,
    *,
    source: str | None = None,
    candidate: str | None = None,
    question: str | None = None,
    candidate_file: PathLike | None = None,
    format: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Iterator[PairFile]:
    """Open a table (`-` for a pipe) or Webis-CPC-11. With a `candidate_file`, the two files are
    read line by line, or as the requests and results of an OpenAI batch.

    `source`, `candidate` and `question` name the text columns, where their names aren't usual ones.
    """
    wanted = Wanted(source, candidate, question)
    format = format and format_named(format)
    with ExitStack() as stack:
        inputs: list[Input] = []
        texts: list[DecodedText] = []
        if candidate_file is not None:
            _check_two(path, candidate_file)
            inputs = [stack.enter_context(open_input(each)) for each in (path, candidate_file)]
            texts = [DecodedText(each, encoding) for each in inputs]
            table = _read_two(*texts)
        elif str(path) != PIPE and Path(path).is_dir():
            table = read_webis_folder(Path(path))
        else:
            inputs = [stack.enter_context(open_input(path))]
            texts = [DecodedText(inputs[0], encoding)]
            table = read_table(inputs[0], texts[0], format, wanted, sheet)
        if sheet is not None and table.format != "xlsx":
            raise InputError(f"{table.name}: isn't a workbook, so has no sheets.\nDrop --sheet.")
        pairs = PairFile(table, wanted, inputs, texts)
        if table.format in _READ_WHOLE or not any(each.is_pipe for each in inputs):
            pairs.survey()
        yield pairs


def _check_two(*paths: PathLike) -> None:
    if all(str(path) == PIPE for path in paths):
        raise InputError("Only one of the two files can be a pipe.\nName the other.")
    for path in paths:
        if is_named_a_table(path) and not (format_of(path) in _JSON and Path(path).exists()):
            raise _not_lines(path)


def _read_two(*texts: DecodedText) -> Table:
    starts = [next(text.lines(), "").lstrip() for text in texts]
    if any(start.startswith("{") and '"custom_id"' in start for start in starts):
        return read_batch(*(read_json(text, Wanted(), _SAMPLE_ROWS) for text in texts))
    for text in texts:
        if is_named_a_table(text.name):
            raise _not_lines(text.name)
    return read_aligned(*texts)


def _not_lines(path: PathLike) -> InputError:
    return InputError(
        f"{path}: is a table, but two files are read as plain text, a pair a line, or as an "
        "OpenAI batch.\nGive one table at a time, and name the output with -o."
    )


def read_table(
    source: Input, text: DecodedText, format: str | None, wanted: Wanted, sheet: str | None
) -> Table:
    """Choose the reader: binary formats by their first bytes, since names can lie."""
    magic = source.head(6)
    if magic.startswith(b"PAR1") or "parquet" in (format, format or format_of(source.name)):
        from parasift.files.readers.parquet import read_parquet

        return read_parquet(source)
    for starts, what in _OTHER_FORMATS.items():
        if magic.startswith(starts):
            raise InputError(f"{source.name}: is {what}.")
    if magic.startswith(b"PK\x03\x04") or format == "xlsx":
        archive = open_archive(source)
        if "xl/workbook.xml" not in archive.namelist():
            return read_webis_archive(source.name, archive)
        from parasift.files.readers.workbook import read_workbook

        return read_workbook(source, archive, wanted, sheet)
    if (format or _text_format(text)) in _JSON:
        return read_json(text, wanted, _SAMPLE_ROWS)
    return read_delimited(text, wanted)


def _text_format(text: DecodedText) -> str | None:
    start = ""
    for chunk in text.chunks():
        start = (start + chunk).lstrip()
        if len(start) > 8:
            break
    return "json" if re.match(r'\{\s*["}]|\[\s*[{\]]', start) else format_of(text.name)
