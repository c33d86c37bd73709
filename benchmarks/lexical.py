"""The speed of all that needs no neural network.

    python benchmarks/lexical.py ../shared/data

It shows the `lexical` judge's rate, Burrows' metrics beside sacreBLEU, and how time grows with
length. Every time is the CPU time of one core, and no pair is timed twice by one method, so no
cache of texts can help. `--only` picks a part.
"""

import argparse
import random
import resource
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from parasift import Judge, Pair
from parasift.features.sets import compute, feature_names
from parasift.files.pairs import open_pairs
from parasift.judge.tasks import TASKS
from parasift.text.pair import MAX_CHARACTERS

# Cleaning can lengthen a text a little, and it must stay within the limit.
LONGEST = MAX_CHARACTERS - 1000


def read_pairs(path: Path, every: int = 1) -> list[Pair]:
    with open_pairs(path) as file:
        return [Pair(row.source, row.candidate) for row in islice(file, 0, None, every)]


def seconds(work: Callable[[Sequence[Pair]], object], pairs: Sequence[Pair]) -> float:
    start = time.process_time()
    work(pairs)
    return time.process_time() - start


def judged(judge: Judge, pairs: Sequence[Pair]) -> None:
    for _ in judge.check_many(pairs):
        pass


def show_rates(sentences: list[Pair], passages: list[Pair]) -> None:
    """The first half of the sentences is not timed: a long run has met most of its words."""
    print("| `lexical`, pairs a second | Sentences | Passages |\n|---|---|---|")
    half = len(sentences) // 2
    for task in TASKS:
        work = partial(judged, Judge.load("lexical", task=task))
        work(sentences[: half if task == "paraphrase" else 10])
        timed = sentences[half:] if task == "paraphrase" else sentences[-500:], passages[::10]
        rates = [f"{len(pairs) / seconds(work, pairs):,.0f}" for pairs in timed]
        print(f"| `{task}` | {' | '.join(rates)} |", flush=True)
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB\n")


def show_burrows(sentences: list[Pair], passages: list[Pair]) -> None:
    from sacrebleu.metrics import BLEU

    bleu = BLEU(effective_order=True)
    methods = {
        "sacreBLEU": lambda pairs: [bleu.sentence_score(p.candidate, [p.source]) for p in pairs],
        "The ten metrics": partial(compute, feature_names("burrows2013")),
        "With the five aids": partial(compute, feature_names("burrows2013+aids")),
    }
    totals = {name: [0.0, 0.0] for name in methods}
    for kind, pairs in enumerate((sentences, passages)):
        for turn in range(5):  # In turns, so that a busy spell slows all alike.
            for name, work in methods.items():
                totals[name][kind] += seconds(work, pairs[turn::5])
    print("| Pairs a second | Sentences | Passages |\n|---|---|---|")
    for name, times in totals.items():
        cells = [
            f"{len(pairs) / own:,.0f} ({theirs / own:.1f}×)"
            for pairs, own, theirs in zip(
                (sentences, passages), times, totals["sacreBLEU"], strict=True
            )
        ]
        print(f"| {name} | {' | '.join(cells)} |")
    print()


def of_length(parts: Iterator[Pair], characters: int, count: int) -> list[Pair]:
    """Pairs made by joining parts, in which neither text is over the length."""
    pairs = []
    for _ in range(count):
        source = candidate = ""
        while max(len(source), len(candidate)) < characters:
            part = next(parts)
            source, candidate = f"{source}{part.source} ", f"{candidate}{part.candidate} "
        pairs.append(Pair(source[:characters], candidate[:characters]))
    return pairs


def show_growth(sentences: list[Pair]) -> None:
    """The short pairs together hold the same text as the long one."""
    draw = random.Random(0)
    words = [word for pair in sentences for word in pair.source.split() if word.isalpha()]
    numbers = [Pair(*(str(draw.randrange(100_000)) for _ in "ab")) for _ in range(20_000)]
    stops = [Pair(*[f"{word.title()}."] * 2) for word in words]
    stops[::3] = [Pair(pair.source, f"{draw.choice(words).title()}.") for pair in stops[::3]]
    cases = [("News", sentences, task) for task in TASKS]
    cases += [("Bare numbers", numbers, "paraphrase"), ("One-word sentences", stops, "paraphrase")]
    lengths = [LONGEST // 100, LONGEST // 10, LONGEST]
    heads = [f"{length:,} characters" for length in lengths]
    print(f"| Milliseconds a pair | Task | {' | '.join(heads)} |\n|---|---|---|---|---|")
    for name, parts, task in cases:
        work = partial(judged, Judge.load("lexical", task=task))
        batches = [of_length(cycle(parts), length, LONGEST // length) for length in lengths]
        work(batches[0][:3])
        times = [0.0] * len(lengths)
        # The long pair comes in the middle, so that a busy spell slows all alike.
        for at, half in [(0, 0), (1, 0), (2, 0), (1, 1), (0, 1)]:
            for pair in batches[at][half::2]:
                times[at] += 1000 * seconds(work, [pair]) / len(batches[at])
        cells = [f"{times[0]:.1f}"]
        cells += [f"{times[at]:,.0f} ({times[at] / times[at - 1]:.1f}×)" for at in (1, 2)]
        print(f"| {name} | `{task}` | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="holds msrp/ and Webis-CPC-11.zip")
    parser.add_argument("--only", choices=["rates", "burrows", "growth"])
    arguments = parser.parse_args()
    sentences = read_pairs(arguments.data / "msrp" / "msr_paraphrase_train.txt")
    passages = read_pairs(arguments.data / "Webis-CPC-11.zip", every=8)
    if arguments.only in (None, "rates"):
        show_rates(sentences, passages)
    if arguments.only in (None, "burrows"):
        show_burrows(sentences, passages)
    if arguments.only in (None, "growth"):
        show_growth(sentences)


if __name__ == "__main__":
    main()
