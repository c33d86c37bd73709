"""What a second opinion gains, against the share of claims that it is asked about.

    python benchmarks/second_opinion.py CORPORA --plot docs/images/second-opinion.png

`default` is asked first, and `accurate`, with its large encoder, second. No claim is read twice:
each `--doubt` is tried on recorded scores, through the judge's own cascade and decision. The
second is spared the claims that can change no pair's side, though they count as sent on.

A pair is right if `meaning` (for `gist`, `score`) is on its label's side of 0.5. Accuracy is
balanced between good and bad pairs, and a task's figures are the means over its sets.
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from parasift.judge.pipeline.align import AlignedClaim
from parasift.judge.pipeline.decide import decide, decide_skipped
from parasift.judge.pipeline.prepare import PreparedPair, prepare_many
from parasift.judge.pipeline.score import CheckedPair, ClaimAssessor, Scores
from parasift.judge.registry import load_model
from parasift.judge.scorers.cascade import Cascade
from parasift.judge.scorers.scorer import ClaimScore, Scorer
from parasift.judge.second_opinion import DOUBT, doubt_in_log_odds
from parasift.judge.standard import Standard
from parasift.judge.tasks import TASKS, Task
from parasift.neural.compute import Compute
from parasift.reports.plots import COLOURS
from parasift.text.pair import Pair, in_chunks

sys.path.insert(0, str(Path(__file__).parent.parent / "training"))
import sets

DOUBTS = sorted({0, 0.1, 0.2, 0.3, DOUBT, 0.4, 0.45, 0.48, 0.49, 0.5})
# These two would cost the second more than all the others together, so `--only` must name them.
LONG = ("RAGTruth", "Documents")
# The corpora don't label rewording or refusals.
STANDARD = Standard.checked(["copy", "near_copy", "word_swap", "refusal"], None, None, None, ())


class Recorded(Scorer):
    def __init__(self, scorer: Scorer, scores: Scores) -> None:
        self.languages, self.asked, self._scores = scorer.languages, 0, scores

    def score(self, claims: Sequence[AlignedClaim], task: Task) -> list[ClaimScore]:
        self.asked += len(claims)
        return [self._scores[claim] for claim in claims]


@dataclass(frozen=True, eq=False)
class CheckedOnce(ClaimAssessor):
    known: dict[PreparedPair, CheckedPair] = field(default_factory=dict)

    def checked(self, pair: PreparedPair, task: Task) -> CheckedPair:
        return replace(self.known[pair], faults=list(self.known[pair].faults))


def read(scorer: Scorer, claims: list[AlignedClaim], task: Task) -> Scores:
    return dict(zip(claims, scorer.score(claims, task) if claims else (), strict=True))


def opinions(second: Scorer, pairs: Iterable[CheckedPair], first: Scores, task: Task) -> Scores:
    """Of each pair's claims, the most doubtful first, until one fails.

    Every `--doubt` that sends a later claim on sends that one too, and so fails the pair.
    """
    asked = ([claim for claim in pair.claims if not claim.is_quoted] for pair in pairs)
    waiting = [sorted(own, key=lambda claim: abs(first[claim].log_odds)) for own in asked if own]
    found: Scores = {}
    while waiting:
        # The claims on one side of a short pair share their support, and one reading.
        alike = (claim for own in waiting for claim in own if claim.support is own[0].support)
        found |= read(second, [claim for claim in alike if claim not in found], task)
        waiting = [
            own[1:]
            for own in waiting
            if own[1:] and (found[own[0]].log_odds >= 0 or not task.strict)
        ]
    return found


def sweep(
    pairs: list[Pair], labels: np.ndarray, task: Task, first: Scorer, second: Scorer
) -> np.ndarray:
    """For each of `DOUBTS`: the share of the claims read that are sent on, and the accuracy."""
    sent, scores, total = np.zeros(len(DOUBTS)), [[] for _ in DOUBTS], 0
    for chunk in in_chunks(pairs, 128):
        prepared = prepare_many(chunk, task, STANDARD, first.languages)
        ready = [each for each in prepared if isinstance(each, PreparedPair)]
        known = {pair: ClaimAssessor(first).checked(pair, task) for pair in ready}
        claims = [claim for each in known.values() for claim in each.asked]
        firsts = read(first, claims, task)
        one = Recorded(first, firsts)
        other = Recorded(second, firsts | opinions(second, known.values(), firsts, task))
        total += len(claims)
        for at, doubt in enumerate(DOUBTS):
            other.asked = 0
            cascade = Cascade(one, other, doubt=doubt_in_log_odds(doubt), say=1.0)
            assessed = iter(CheckedOnce(cascade, known=known).assess(ready, task, STANDARD))
            for each in prepared:
                if isinstance(each, PreparedPair):
                    outcome = decide(each, next(assessed), task, STANDARD)
                else:
                    outcome = decide_skipped(each, STANDARD)
                scores[at].append(outcome.meaning if task.strict else outcome.score)
            sent[at] += other.asked
    right = (np.array(scores) >= 0.5) == labels
    accuracy = np.mean([right[:, labels == label].mean(1) for label in set(labels)], axis=0)
    return np.array([sent / max(total, 1), accuracy])


def draw(means: dict[str, np.ndarray], names: tuple[str, str], path: Path) -> None:
    figure = Figure(figsize=(max(6, 3.4 * len(means)), 3.9), layout="constrained")
    panels = figure.subplots(1, len(means), sharex=True, sharey=True, squeeze=False)[0]
    usual = DOUBTS.index(DOUBT)
    for axes, (task, (sent, accuracy)) in zip(panels, means.items(), strict=True):
        ends = (0, f"{names[0]} alone", ":"), (-1, f"all sent to {names[1]}", "--")
        for at, label, style in ends:
            axes.axhline(accuracy[at], color=COLOURS["muted"], ls=style, label=label)
        axes.plot(sent, accuracy, ".-", color=COLOURS["accent"], label="with a second opinion")
        label = f"--doubt {DOUBT}"
        axes.plot(sent[usual], accuracy[usual], "o", ms=9, color=COLOURS["accept"], label=label)
        axes.set(title=task, xlim=(-0.03, 1.03))
        axes.xaxis.set_major_formatter("{x:.0%}")
        axes.yaxis.set_major_formatter("{x:.0%}")
        axes.grid(color=COLOURS["line"], linewidth=0.6)
        axes.tick_params(length=0, colors=COLOURS["muted"])
        axes.spines[:].set_visible(False)
    panels[0].set_ylabel("Balanced accuracy")
    figure.supxlabel("Share of claims sent on", fontsize=10)
    marks, labels = panels[0].get_legend_handles_labels()
    columns = 4 if len(means) > 2 else 2
    figure.legend(marks, labels, loc="outside upper center", ncols=columns, frameon=False)
    figure.savefig(path, dpi=150)


def show(name: str, pairs: int, figures: np.ndarray) -> None:
    cells = "".join(f"{sent:7.0%} {right:.3f}" for sent, right in figures.T)
    print(f"{name:18}{pairs:6}{cells}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--most", type=int, default=60, help="the most pairs of a set")
    parser.add_argument("--only", nargs="+", metavar="SET")
    parser.add_argument("--validation", action="store_true", help="the sets that may be tuned on")
    parser.add_argument("--first", default="default", metavar="MODEL")
    parser.add_argument("--second", default="accurate", metavar="MODEL")
    parser.add_argument("--device", default="cpu")
    arguments = parser.parse_args()

    compute = Compute(device=arguments.device)
    named = sets.VALIDATION if arguments.validation else sets.REPORT
    scorer = lru_cache(2)(lambda model, task: load_model(model, task, compute).assessor.scorer)
    by_task, counts = defaultdict(list), Counter()
    print("The share of claims sent on, and the balanced accuracy, for each --doubt")
    print(f"{'pairs':>24}" + "".join(f"{doubt:13g}" for doubt in DOUBTS))
    for name in arguments.only or [each for each in named if each not in LONG]:
        rows = named[name].rows(arguments.data, min(arguments.most, named[name].most))
        task = TASKS[named[name].task]
        counts[task.name] += len(rows)
        first, second = scorer(arguments.first, task.name), scorer(arguments.second, task.name)
        labels = np.array([row.rating > 0.5 for row in rows])
        by_task[task.name].append(sweep([row.pair for row in rows], labels, task, first, second))
        show(name, len(rows), by_task[task.name][-1])
    means = {task: np.mean(figures, axis=0) for task, figures in by_task.items()}
    for task, figures in means.items():
        show(f"Mean, {task}", counts[task], figures)
    if arguments.plot:
        draw(means, (arguments.first, arguments.second), arguments.plot)


if __name__ == "__main__":
    main()
