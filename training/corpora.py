"""The public corpora, each parted once into training, validation and report rows.

Adapters learn from the training rows, and the combiner from the validation rows. Report rows are
only measured. A corpus that is left out whole has report rows alone.
"""

import ast
import csv
import gzip
import json
import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any, Literal, NamedTuple

from parasift.judge.verdict import Side
from parasift.learn.finetune.marked_examples import Fault
from parasift.text.pair import Pair
from parasift.text.span import Span

Part = Literal["train", "validation", "report"]


class Row(NamedTuple):
    source: Any
    candidate: str
    rating: float
    """From 0 for a bad candidate to 1 for a good one."""
    question: str | None = None
    kind: str | None = None
    faults: tuple[Fault, ...] = ()
    unknown: tuple[Side, ...] = ()
    """The sides that may have faults besides `faults`."""
    sound: str | None = None
    """The candidate before its fault was put in."""
    language: str = "en"

    @property
    def pair(self) -> Pair:
        return Pair(self.source, self.candidate, question=self.question)


def key(text: str) -> str:
    """Copies of a text differ in case, spacing and punctuation."""
    return "".join(filter(str.isalnum, text.casefold()))


def percentile(group: str) -> int:
    return zlib.crc32(group.encode()) % 100


def part_of(group: str, *, validation: int, report: int = 0) -> Part:
    """The shares are in per cent."""
    place = percentile(group)
    return "report" if place < report else "validation" if place < report + validation else "train"


def sample(rows: list[Row], size: int) -> list[Row]:
    return random.Random(0).sample(rows, min(size, len(rows)))


def clear_cut(rows: list[Row]) -> list[Row]:
    """Ratings of 0.85 or more as 1, and of 0.6 or less as 0. The rest are left out."""
    return [
        row._replace(rating=float(row.rating > 0.6)) for row in rows if not 0.6 < row.rating < 0.85
    ]


def read_table(path: Path, quoting: int = csv.QUOTE_NONE) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=quoting))


def _by_source(rows: list[Row], part: Part, validation: int) -> list[Row]:
    return [row for row in rows if part_of(row.source, validation=validation) == part]


def _without(rows: list[Row], others: Iterable[Row]) -> list[Row]:
    """Less the rows that have a text of the others."""
    taken = {key(text) for row in others for text in row[:2]}
    return [row for row in rows if taken.isdisjoint(map(key, row[:2]))]


# Sentence pairs


def msrp(data: Path, part: Part) -> list[Row]:
    name = "test" if part == "report" else "train"
    rows = [
        Row(row["#1 String"], row["#2 String"], float(row["Quality"]))
        for row in read_table(data / "msrp" / f"msr_paraphrase_{name}.txt")
    ]
    return rows if part == "report" else _by_source(rows, part, 10)


def paws(data: Path, part: Part) -> list[Row]:
    """PAWS-Wiki's dev split stands in for its train split."""
    rows = [
        Row(row["sentence1"], row["sentence2"], float(row["label"]))
        for row in read_table(data / "paws-wiki" / ("test.tsv" if part == "report" else "dev.tsv"))
    ]
    return rows if part == "report" else _by_source(rows, part, 7)


def parabank(data: Path, part: Part) -> list[Row]:
    """Mean ratings, parted by source sentence."""
    sources = {row["ref_id"]: row["ref_sent"] for row in read_table(data / "parabank" / "ref.tsv")}
    ratings = defaultdict(list)
    for row in read_table(data / "parabank" / "candidates.tsv"):
        if part_of(row["ref_id"], validation=10, report=25) == part and row["human_score"]:
            ratings[sources[row["ref_id"]], row["candidate"]].append(float(row["human_score"]))
    return [Row(*pair, mean(scores) / 100) for pair, scores in ratings.items()]


def parabank_grammar(data: Path) -> dict[str, float]:
    """For each candidate, how broken its raters found it: 0 sound, 0.5 flawed, 1 nonsense."""
    marks = defaultdict(list)
    for row in read_table(data / "parabank" / "candidates.tsv"):
        marks[row["candidate"]].append(1 - int(row["gm"]) / 2)
    return {candidate: mean(each) for candidate, each in marks.items()}


def qqp(data: Path, part: Part) -> list[Row]:
    rows = [
        Row(row["sentence1"], row["sentence2"], float(row["is_duplicate"]))
        for row in read_table(data / "qqp-sample" / "quora-dev.csv", csv.QUOTE_MINIMAL)
        if row["is_duplicate"]
    ]
    return _by_source(rows, part, 3)


def stsb(data: Path, part: Part) -> list[Row]:
    """The train split, less all that it took from MSRP and all that its dev split has."""
    with (data / "stsb" / "stsb-en-train.csv").open(encoding="utf-8", newline="") as file:
        rows = [Row(first, second, float(score) / 5) for first, second, score in csv.reader(file)]
    theirs = [row for each in ("train", "validation", "report") for row in msrp(data, each)]
    starts = {key(text)[:40] for row in theirs for text in row[:2]}
    rows = [row for row in rows if starts.isdisjoint(key(text)[:40] for text in row[:2])]
    dev = [_row(each) for each in _lines(data, "stsb-dev-multi") if each["language"] == "en"]
    return _by_source(_without(rows, dev), part, 10)


def csmd(data: Path) -> list[Row]:
    """Left out whole. Its own splits repeat pairs, each of which counts once."""
    rows = [
        Row(row["original"], row["simplification"], float(row["label"]) / 100)
        for path in sorted((data / "csmd").glob("*.tsv"))
        for row in read_table(path, csv.QUOTE_MINIMAL)
    ]
    # Half of its sources guided the design of the checks, and so measure nothing.
    guided = {key(row.source) for row in rows if percentile(row.source) < 50}
    distinct = {(key(row.source), key(row.candidate)): row for row in rows}
    return clear_cut([row for (source, _), row in distinct.items() if source not in guided])


# The corpora in `pairs/`


@cache
def _lines(data: Path, name: str) -> list[dict[str, Any]]:
    with gzip.open(data / "pairs" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def _row(line: dict[str, Any]) -> Row:
    faults = [
        Fault("candidate", Span(*span), "contradiction" if "Conflict" in kind else "adds")
        for span, kind in zip(line.get("spans", ()), line.get("span_kinds", ()), strict=True)
    ]
    return Row(
        line["source"],
        line["candidate"],
        float(line["label"] or 0),
        line.get("question") or None,
        line.get("kind"),
        tuple(faults),
        sound=line.get("sound"),
        language=line.get("language", "en"),
    )


def whole(data: Path, name: str) -> list[Row]:
    return [_row(line) for line in _lines(data, name) if line["label"] is not None]


def grouped(data: Path, name: str, part: Part, *, validation: int, report: int = 0) -> list[Row]:
    return [
        _row(line)
        for line in _lines(data, name)
        if line["label"] is not None
        and part_of(str(line["group"]), validation=validation, report=report) == part
    ]


def ragtruth(data: Path, part: Part) -> list[Row]:
    return grouped(data, "ragtruth", part, validation=15, report=20)


def summedits(data: Path, part: Part) -> list[Row]:
    """One domain of the four, `scitldr`, is left out whole."""
    if part == "report":
        return [row for row in whole(data, "summedits") if row.kind == "scitldr"]
    return [row for row in grouped(data, "summedits", part, validation=25) if row.kind != "scitldr"]


def wikisplit(data: Path) -> list[Row]:
    """For training only. The simplification corpora draw on Wikipedia too."""
    return _without(whole(data, "wikisplit"), [*csmd(data), *whole(data, "simpda")])


def demetr(data: Path, part: Part, *, translated: bool = False) -> list[Row]:
    """With `translated`, each source is the original in its own language."""
    return [
        _row(line | ({"source": line["foreign"], "language": "mul"} if translated else {}))
        for line in _lines(data, "demetr")
        if part_of(line["group"], validation=12) == part
    ]


def paws_x(data: Path, part: Part) -> list[Row]:
    """Its six other languages. Each has the same pairs in one order, so the last are held out."""
    split = "test" if part == "report" else "dev"
    languages = defaultdict(list)
    for line in _lines(data, "paws-x"):
        if line["split"] == split and line["language"] != "en":
            languages[line["language"]].append(_row(line))
    wanted = {"train": slice(-250), "validation": slice(-150, None), "report": slice(None)}[part]
    return [row for rows in languages.values() for row in rows[wanted]]


# News summaries, parted by article


def qags(data: Path) -> list[Row]:
    """A development set. A summary is faithful where two of its three raters said so."""
    rows = []
    for line in (data / "qags" / "mturk_xsum.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        (summary,) = row["summary_sentences"]
        votes = sum(each["response"] == "yes" for each in summary["responses"])
        rows.append(Row(row["article"], summary["sentence"], float(votes >= 2)))
    return rows


@cache
def aggrefact(data: Path, part: Part) -> list[Row]:
    """CLIFF's and Goyal and Durrett's labels."""
    rows = []
    for path in sorted((data / "aggrefact").glob("*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                if part_of(row["id"], validation=20, report=35) == part:
                    faithful = row["error_type"] in ("correct", "")
                    faults = () if faithful else _faults(row["summ"], row["annotated_span"])
                    rows.append(Row(row["doc"], row["summ"], float(faithful), faults=faults))
    return _other_articles(rows, qags(data))


def _faults(summary: str, listed: str) -> tuple[Fault, ...]:
    faults = [text.lower() for _, text in re.findall(r"""(['"])(.+?)\1[],]""", listed)]
    places = [(summary.lower().find(fault), len(fault)) for fault in faults]
    if any(start < 0 for start, _ in places):
        return ()
    return tuple(Fault("candidate", Span(start, start + size)) for start, size in places)


def summeval(data: Path) -> list[Row]:
    """For training only: the summaries that experts gave 5 for consistency, or 3 and less."""
    rows = []
    for entry in json.loads((data / "summeval" / "summeval.json").read_text("utf-8")).values():
        systems = entry["sys_summs"]
        for each in (ast.literal_eval(systems) if isinstance(systems, str) else systems).values():
            if not 3 < (rating := each["scores"]["consistency"]) < 5:
                rows.append(Row(entry["src"], each["sys_summ"], float(rating == 5)))
    held_out = [*aggrefact(data, "report"), *aggrefact(data, "validation")]
    return _other_articles(rows, [*qags(data), *held_out, *frank(data, "validation")])


@cache
def frank(data: Path, part: Part) -> list[Row]:
    others = ("report", "validation") if part == "train" else ("report", "train")
    taken = [*qags(data), *(row for each in others for row in aggrefact(data, each))]
    return _other_articles(grouped(data, "frank", part, validation=20), taken)


def _other_articles(rows: list[Row], others: list[Row]) -> list[Row]:
    """Copies of one article differ in case and spacing, so they are known by their phrases."""
    taken = set().union(*map(phrases, {each.source for each in others}))
    own = {article: phrases(article) for article in {row.source for row in rows}}
    return [row for row in rows if len(own[row.source] & taken) <= 0.2 * len(own[row.source])]


def phrases(article: str) -> set[int]:
    words = re.findall(r"[a-z]+", article.lower())
    return {hash(tuple(words[at : at + 8])) for at in range(len(words) - 7)}
