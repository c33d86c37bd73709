"""`filter --model lexical` on a million rows, through the real command. It needs Linux's /proc.

    python benchmarks/scale.py speed PAIRS_FILE [--model default --rows 3000]
    python benchmarks/scale.py memory

`speed` times distinct pairs. Each is one of the file's, with a word that both texts share changed
to a made-up one, so no text comes twice and the vocabulary never stops growing.

`memory` takes a tenth of the rows, and then all, through each streamed format in turn. Its rows
differ only in their ids, so that judging costs nothing and the formats are what is measured.

Every run writes a report. Memory is the sum, over all processes, of each one's own peak.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import cycle, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from parasift.cpus import usable_cpus
from parasift.files.pairs import open_pairs
from parasift.files.writing import open_writer

EXAMPLE = Path(__file__).parent.parent / "examples" / "rewrites.csv"
FORMATS = ["csv", "jsonl", "parquet", "json", "tsv.gz", "csv"]
WORD = re.compile(r"(?<= )[a-z]{5,}(?= )")

Texts = tuple[str, str]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    processes: int


def read(path: Path) -> list[Texts]:
    with open_pairs(path) as pairs:
        return list(dict.fromkeys((row.source, row.candidate) for row in pairs))


def distinct(pairs: list[Texts]) -> Iterator[Texts]:
    draw = random.Random(0)
    shared = [
        (pair, sorted(set.intersection(*(set(WORD.findall(t)) for t in pair)))) for pair in pairs
    ]
    vocabulary = sorted({word for _, words in shared for word in words})
    used = set(vocabulary)
    for (source, candidate), words in cycle([each for each in shared if each[1]]):
        old = new = draw.choice(words)
        while new in used:
            new = draw.choice(vocabulary)[:3] + draw.choice(vocabulary)[2:4] + old[-3:]
        used.add(new)
        yield source.replace(f" {old} ", f" {new} "), candidate.replace(f" {old} ", f" {new} ")


def save(path: Path, pairs: Iterable[Texts], rows: int) -> Path:
    with open_writer(path, ["id", "source", "candidate"]) as write:
        for number, (source, candidate) in enumerate(islice(pairs, rows)):
            write({"id": number, "source": source, "candidate": candidate})
    return path


def peaks(pid: int) -> dict[int, int]:
    """The most kilobytes that a process and each of its children have held so far."""
    found = {}
    with suppress(OSError):
        if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            found[pid] = int(peak[1])
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            found |= peaks(int(child))
    return found


def filtered(given: Path, output: Path, rows: int, model: str = "lexical") -> Cost:
    command = [sys.executable, "-m", "parasift", "filter", given, "-o", output, "--replace"]
    command += ["--model", model, "--report", output.with_name("report.html")]
    held: dict[int, int] = {}
    start = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None:
            held |= peaks(process.pid)
            time.sleep(0.05)
        said = process.communicate()[1]
    if f"Wrote {rows:,} rows" not in said:
        sys.exit(said)
    return Cost(time.perf_counter() - start, sum(held.values()) * 1024 / 1e6, len(held))


def speed(folder: Path, pairs: list[Texts], rows: int, model: str) -> None:
    print(f"| Distinct pairs, on {usable_cpus()} cores | Seconds | A second | MB | Processes |")
    times = []
    for count in (rows // 10, rows):
        given = save(folder / "in.jsonl", distinct(pairs), count)
        seconds, megabytes, processes = filtered(given, folder / "out.jsonl", count, model)
        times.append(seconds)
        figures = f"{seconds:.0f} | {count / seconds:,.0f} | {megabytes:.0f} | {processes}"
        print(f"| {count:,} | {figures} |", flush=True)
    rate = (rows - rows // 10) / (times[1] - times[0]) / usable_cpus()  # less start-up
    hours = 1e9 / rate / 3600
    print("| Model | Pairs a second a core | Core-hours a billion | Hours on 1,000 cores |")
    print(f"| `{model}` | {rate:,.1f} | {hours:,.0f} | {hours / 1000:,.2f} |")


def memory(folder: Path, formats: list[str], rows: int) -> None:
    counts = rows // 10, rows
    print(f"| In | Out | MB at {counts[0]:,} | MB at {rows:,} | Microseconds a row |")
    given = [save(folder / f"{n}.{formats[0]}", cycle(read(EXAMPLE)), n) for n in counts]
    for step, (before, after) in enumerate(pairwise(formats)):
        outputs = [folder / f"{count}-{step}.{after}" for count in counts]
        few, many = map(filtered, given, outputs, counts)
        each = 1e6 * (many.seconds - few.seconds) / (rows - counts[0])
        figures = f"{few.megabytes:.0f} | {many.megabytes:.0f} | {each:.0f}"
        print(f"| {before} | {after} | {figures} |", flush=True)
        for path in given:
            path.unlink()
        given = outputs


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["speed", "memory"])
    parser.add_argument("pairs", nargs="?", type=Path, help="for speed: sentence pairs, as MSRP's")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--model", default="lexical", help="for speed")
    parser.add_argument("--formats", nargs="+", default=FORMATS, help="for memory, in turn")
    arguments = parser.parse_args()
    if arguments.what == "speed" and not arguments.pairs:
        parser.error("speed needs PAIRS_FILE")
    with tempfile.TemporaryDirectory() as folder:
        if arguments.what == "speed":
            speed(Path(folder), read(arguments.pairs), arguments.rows, arguments.model)
        else:
            memory(Path(folder), arguments.formats, arguments.rows)


if __name__ == "__main__":
    main()
