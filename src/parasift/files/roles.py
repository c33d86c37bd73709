"""Which columns hold the source, the candidate and the work time, by their usual names."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from parasift.errors import InputError
from parasift.files.columns import Column, find_column, fold, leaf_columns, listed, match_column
from parasift.files.table import Table

Sample = Sequence[Mapping[str, Any]]

_UNIT = "(?:text|sentence|sent|question|string|passage|paragraph|utterance|content)"
_SOURCE = re.compile(
    f"(?:input)?(?:source|src|original|orig|input|before|premise|document|doc|article|complex"
    f"|reference|ref|prompt|seed){_UNIT}?|{_UNIT}[1a]?|1string|[sq]1"
)
_CANDIDATE = re.compile(
    f"(?:answer)?(?:candidate|cand|paraphrased?|rewrite|rewritten|reworded|rephrased?|revised"
    f"|revision|output|after|hypothesis|hyp|summary|summaries|summ|simplification|simplified"
    f"|simple|target|tgt|prediction|generated|generation|completion|response)s?(?:{_UNIT}s?)?"
    f"|{_UNIT}[2b]|2string|[sq]2"
)
_WORD = re.compile(r"[^\W\d]")
_PROSE = re.compile(r"[^\W\d][^\w\s]*\s\W*\w")


@dataclass(frozen=True, slots=True)
class Wanted:
    """The names that the user gave for the two text columns, if any."""

    source: str | None = None
    candidate: str | None = None

    def are_among(self, names: Sequence[str]) -> bool:
        """Whether these names, as a header, would have both a source and a candidate."""
        return all(
            match_column(wanted, names) is not None
            if wanted and not wanted.isdecimal()
            else any(usual.fullmatch(fold(name)) for name in names)
            for wanted, usual in ((self.source, _SOURCE), (self.candidate, _CANDIDATE))
        )


def find_texts(table: Table, sample: Sample, wanted: Wanted) -> tuple[Column, Column]:
    """The source and candidate columns. Where more than one could be meant, it is an error."""
    leaves = leaf_columns(table.columns, sample)
    source, candidate = (
        [] if name is None else [find_column(name, table.columns, sample, table.name, option)]
        for name, option in ((wanted.source, "--source"), (wanted.candidate, "--candidate"))
    )
    if source and source == candidate:
        raise InputError(
            f"{table.name}: --source and --candidate both name {source[0]}.\n"
            f"Name two columns (found: {listed(leaves)})."
        )
    free = [leaf for leaf in leaves if leaf not in source + candidate]
    prose = [leaf for leaf in free if _holds(_PROSE, leaf, sample)]
    if table.headerless:
        unnamed = prose if len(leaves) > 2 else free
        if len(unnamed) + len(source + candidate) == 2:
            return (source or unnamed)[0], (candidate or unnamed)[-1]
    sources = source or _named(_SOURCE, free, prose)
    candidates = candidate or _named(_CANDIDATE, free, prose)
    if len(sources) == len(candidates) == 1:
        return sources[0], candidates[0]
    own_source = source or [leaf for leaf in sources if _name(leaf) == "source"]
    own_candidate = candidate or [leaf for leaf in candidates if _name(leaf) == "candidate"]
    if len(own_source) == len(own_candidate) == 1:
        return own_source[0], own_candidate[0]
    filled = [leaf for leaf in free if _holds(_WORD, leaf, sample)]
    raise _ambiguity(table, leaves, sources, candidates, prose or filled)


def _name(column: Column) -> str:
    """The step that says what a path holds: `rewrite` in both `data.rewrite` and `rewrite.text`."""
    names = [fold(getattr(step, "heading", "") or str(step)) for step in column.steps]
    if len(names) > 1 and re.fullmatch(_UNIT, names[-1]) and _CANDIDATE.fullmatch(names[-2]):
        return names[-2]
    return names[-1]


def _named(usual: re.Pattern[str], columns: list[Column], prose: list[Column]) -> list[Column]:
    """A `source` that holds "wikipedia", or a `paraphrase` that holds 1, gives way to real text."""
    named = [column for column in columns if usual.fullmatch(_name(column))]
    return [column for column in named if column in prose] or named


def _holds(pattern: re.Pattern[str], column: Column, sample: Sample) -> bool:
    values = (column.get(part) for cells in sample for part in column.split(dict(cells)))
    return any(isinstance(value, str) and pattern.search(value[:1000]) for value in values)


def _ambiguity(
    table: Table,
    leaves: list[Column],
    sources: list[Column],
    candidates: list[Column],
    prose: list[Column],
) -> InputError:
    if len(leaves) < 2:
        found = f"only one column ({listed(leaves)})" if leaves else "no columns"
        return InputError(
            f"{table.name}: has {found}, and a pair needs two.\n"
            "Give a table with a source and a candidate in each row, or two line-aligned files."
        )
    source = [leaf for leaf in sources + prose if leaf not in candidates[:1]][:1]
    candidate = [leaf for leaf in candidates + prose if leaf not in source][:1]
    return InputError(
        f"{table.name}: can't tell which columns hold the texts (found: {listed(leaves)}).\n"
        f"Name them: --source {shlex.quote(listed(source) or 'COL')} "
        f"--candidate {shlex.quote(listed(candidate) or 'COL')}"
    )
