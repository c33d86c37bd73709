"""How often the number rule fires on sound and on faulty rows of the training corpora.

    python benchmarks/number_rule.py [--rows 1000] [--show CORPUS]

No model is run. A conflict is a finding that the rule calls certain, and a doubt is any other.
"""

import argparse
import gzip
import json
import random
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

from parasift.features.alignment import align
from parasift.judge.findings import CERTAIN, Finding
from parasift.judge.rules.quantities import check_numbers
from parasift.judge.rules.worked_out import find_worked_out
from parasift.text.cleaning import clean
from parasift.text.glossary import Glossary
from parasift.text.quantities.search import Values
from parasift.text.reading import Reading, read
from parasift.text.span import Span

PAIRS = Path(__file__).parents[2] / "shared/data/pairs"
PARAPHRASES = ("demetr", "iterater", "wikisplit")
SUMMARIES = ("ragtruth", "summedits", "frank", "nli-protocols", "fm2")


def sample(corpus: str, label: int, size: int) -> list[dict[str, Any]]:
    with gzip.open(PAIRS / f"{corpus}.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if row["label"] == label]
    rows = [row for row in rows if row.get("kind") != "scitldr" and row["candidate"].strip()]
    if corpus == "ragtruth":  # A fifth of its groups are kept for reporting.
        rows = [row for row in rows if zlib.crc32(row["group"].encode()) % 100 >= 20]
    return random.Random(0).sample(rows, min(size, len(rows)))


def reading(text: str) -> Reading:
    cleaned = clean(text).text
    return read(cleaned, Glossary())


def findings(premise: Reading, claims: Reading, *, parallel: bool) -> list[Finding]:
    values = Values(premise.whole.quantities), Values(claims.whole.quantities)
    supports = align(premise, claims, parallel=parallel)
    return [
        finding
        for support, worked in find_worked_out(supports, values[0], both_ways=parallel).items()
        for finding in check_numbers(support, *values, both_ways=parallel, explained=worked)
    ]


def quoted(spans: list[Span], text: str) -> str:
    return " ".join(
        f"{text[max(0, start - 45) : start]}«{text[start:end]}»{text[end : end + 30]}"
        for start, end in spans
    ).replace("\n", " ")


def count(corpus: str, label: int, size: int, *, show: bool) -> str:
    rows, fired = sample(corpus, label, size), Counter[bool]()
    for row in rows:
        source, candidate = reading(row["source"]), reading(row["candidate"])
        parallel = corpus in PARAPHRASES
        found = findings(source, candidate, parallel=parallel)
        if parallel:
            found += [each.reversed() for each in findings(candidate, source, parallel=True)]
        conflicts = [each for each in found if each.weight == CERTAIN]
        if found:
            fired[bool(conflicts)] += 1
        for each in conflicts[:1] if show else ():
            print(quoted(each.source, source.whole.text))
            print("   ->", quoted(each.candidate, candidate.whole.text))
    conflict, doubt = (fired[certain] / max(len(rows), 1) for certain in (True, False))
    return f"{len(rows):,} | {conflict:.1%} | {doubt:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1000, help="of each label in each corpus")
    parser.add_argument("--show", nargs="*", default=(), help="print these corpora's false alarms")
    options = parser.parse_args()
    print("| Corpus | Sound rows | Conflict | Doubt | Faulty rows | Conflict | Doubt |")
    print("|---" * 7 + "|")
    for corpus in (*PARAPHRASES, *SUMMARIES):
        sound = count(corpus, 1, options.rows, show=corpus in options.show)
        print(f"| {corpus} | {sound} | {count(corpus, 0, options.rows, show=False)} |", flush=True)


if __name__ == "__main__":
    main()
