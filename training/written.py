"""Our own model-labelled text. `README.md` in this folder describes the files."""

import json
import random
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from corpora import Part, Row, part_of, read_table

from parasift.judge.verdict import Side
from parasift.learn.finetune.marked_examples import Fault
from parasift.text.sources import source_text
from parasift.text.span import Span

HERE = Path(__file__).parent
_EDIT = re.compile(r"<<(.*?)::([a-z]+)::(.*?)(?:::(.*?))?>>(?!>)", re.S)
# The reason that each kind of edit gets. Any other is a contradiction.
_REASONS = {"entity": "name", "omits": "adds"} | {
    kind: kind for kind in ("adds", "name", "number", "negation", "roles")
}


class Edit(NamedTuple):
    sound: str
    kind: str
    edited: str
    betrayed: str
    """The words of the source that the fault goes against."""


class Item(NamedTuple):
    """A source and a sound candidate, which is `parts` with each edit's sound words."""

    shape: str
    """document, answer or sentence."""
    language: str
    source: Any
    question: str | None
    parts: tuple[str | Edit, ...]
    file: str = ""

    @property
    def twins(self) -> list[int]:
        return [at for at, each in enumerate(self.parts) if _kind(each) == "same"]

    @property
    def faults(self) -> list[int]:
        return [at for at, each in enumerate(self.parts) if _kind(each) not in (None, "same")]

    def row(self, applied: Sequence[int] = (), *, both_ways: bool = True) -> Row:
        """With these edits made."""
        text, faults, unknown, kinds = "", [], set(), []
        for at, part in enumerate(self.parts):
            if isinstance(part, str):
                text += part
                continue
            words = part.edited if at in applied else part.sound
            span = Span(len(text), len(text) + len(words))
            text += words
            if at in applied and part.kind != "same" and (both_ways or part.kind != "omits"):
                found, unsure = self._faults(part, span, both_ways)
                faults += found
                unknown.update(unsure)
                kinds.append(part.kind)
        return Row(
            self.source,
            text,
            float(not kinds),
            self.question,
            kinds[0] if kinds else None,
            tuple(faults),
            tuple(sorted(unknown)),
            language=self.language,
        )

    def _faults(self, edit: Edit, span: Span, both_ways: bool) -> tuple[list[Fault], list[Side]]:
        drops = not any(map(str.isalnum, edit.edited))
        adds = not any(map(str.isalnum, edit.sound))
        kind = _REASONS.get(edit.kind, "contradiction")
        if (drops or adds) and kind != "negation":
            kind = "adds"
        faults, unknown = [], []
        if not drops:
            faults.append(Fault("candidate", span, kind))
        elif edit.kind != "omits":  # Without its condition or hedge, the sentence says too much.
            around = Span(max(0, span.start - 40), span.end + 40)
            faults.append(Fault("candidate", around, kind, exact=False))
        if both_ways and not (adds and kind == "adds"):
            start = source_text(self.source).find(edit.betrayed) if edit.betrayed else -1
            if start >= 0:
                faults.append(Fault("source", Span(start, start + len(edit.betrayed)), kind))
            else:
                unknown.append("source")
        return faults, unknown


def _kind(part: str | Edit) -> str | None:
    return part.kind if isinstance(part, Edit) else None


@cache
def _items() -> list[Item]:
    found = []
    for path in sorted((HERE / "written").glob("*.txt")):
        for entry in re.split(r"^=== ", path.read_text("utf-8"), flags=re.M)[1:]:
            item = parse_item(entry, foreign=path.name.startswith("languages"))
            found.append(item._replace(file=path.stem))
    return found


def parse_item(entry: str, *, foreign: bool) -> Item:
    header, *rest = re.split(
        r"^--- (source|candidate|question|passage|record) *\n", entry, flags=re.M
    )
    shape, field, *_ = (each.strip() for each in header.split("|"))
    sections = [(name, text.strip()) for name, text in zip(rest[::2], rest[1::2], strict=True)]
    named = dict(sections)
    source = (
        named.get("source")
        or named.get("record")
        or [text for name, text in sections if name == "passage"]
    )
    pieces = _EDIT.split(named["candidate"])
    parts: list[str | Edit] = [pieces[0]]
    for at in range(1, len(pieces), 5):
        parts += [Edit(*(each or "" for each in pieces[at : at + 4])), pieces[at + 4]]
    return Item(shape, field if foreign else "en", source, named.get("question"), tuple(parts))


def items(shape: str, part: Part, *, foreign: bool = False, of: str = "") -> list[Item]:
    """A fifth is kept to report on. `of` is a part of the names of the files to take."""
    return [
        each
        for each in _items()
        if (each.shape, each.language != "en") == (shape, foreign)
        and of in each.file
        and part_of(source_text(each.source), validation=12, report=20) == part
    ]


def twins(
    shape: str, part: Part, *, foreign: bool = False, both_ways: bool = True, of: str = ""
) -> list[Row]:
    """For measuring: each item twice sound, and twice with one fault."""
    rows, chance = [], random.Random(0)
    for item in items(shape, part, foreign=foreign, of=of):
        faults = chance.sample(item.faults, min(2, len(item.faults)))
        edits = [[], item.twins, *([each] for each in faults)]
        made = [item.row(applied, both_ways=both_ways) for applied in edits]
        rows += {row.candidate: row for row in made}.values()
    return rows


def variants(item: Item, count: int, chance: random.Random, *, both_ways: bool) -> Iterator[Row]:
    """For training: a third are sound, and the others take the faults in turn."""
    faults = chance.sample(item.faults, len(item.faults))
    for turn in range(count):
        applied = [at for at in item.twins if chance.random() < 0.5]
        if turn % 3 and faults:
            faults = [*faults[1:], faults[0]]
            applied += faults[:1]
            applied += [at for at in faults[1:] if len(faults) > 3 and chance.random() < 0.12]
        yield item.row(applied, both_ways=both_ways)


def rewrites(part: Part) -> list[Row]:
    """Each sentence with a good rewrite, and then with a bad one."""
    paths = sorted((HERE / "rewrites").glob("*.tsv"))
    return [
        each
        for row in (row for path in paths for row in read_table(path))
        if part_of(row["source"], validation=8) == part
        for each in (
            Row(row["source"], row["good"], 1),
            Row(row["source"], row["bad"], 0, kind=row["reason"], sound=row["good"]),
        )
    ]


def passages(part: Part) -> list[Row]:
    return [
        each
        for row in read_table(HERE / "passages.tsv")
        if part_of(row["source"], validation=20) == part
        for bad in [row["good"].replace(row["right"], row["wrong"])]
        for each in (
            Row(row["source"], row["good"], 1),
            Row(row["source"], bad, 0, kind=row["reason"], sound=row["good"]),
        )
    ]


def summaries(part: Part) -> list[Row]:
    lines = (HERE / "summaries.jsonl").read_text("utf-8").splitlines()
    return [
        Row(row["source"], text, float(kind == "supported"))
        for row in map(json.loads, lines)
        if part_of(row["source"], validation=10) == part
        for kind in ("supported", "unsupported")
        for text in row[kind]
    ]
