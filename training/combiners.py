"""Fit each encoder's combiners on the validation sets, and check them by leaving each set out.

    python training/combiners.py CORPORA [NAME ...] [--without SIGNAL ...]

Every set counts alike, and its good and bad rows count alike. Each set gets a bias of its own while
the weights are fitted, since their standards differ; the shipped bias is that of the strict ones.
With `--without`, it only prints what is lost when a signal is switched off.
"""

import argparse
import json
import math
import random
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import sets
import torch
from corpora import Row
from sklearn.metrics import roc_auc_score
from torch.nn import functional

from parasift.judge.pipeline.check import CHECKS, extra_length
from parasift.judge.pipeline.combine import COMBINERS, Combiner
from parasift.judge.pipeline.prepare import PreparedPair, prepare_many
from parasift.judge.pipeline.score import ClaimAssessor
from parasift.judge.scorers.adapters import ADAPTERS
from parasift.judge.scorers.scorer import Scorer, kind_of_pair
from parasift.judge.standard import PLAIN
from parasift.judge.tasks import TASKS
from parasift.neural.compute import ALL_CORES
from parasift.text.pair import in_chunks

# The signals of each kind of pair, with the sign that each one's weight must have.
_MARKS = {"highest": -1, "highest_few": -1}
_LOOKS = {"highest_of_looks": -1, "length": 1}
_OVERLAP = {"words": 1, "pairs": 1}
_CHECKS = {name: -1 for name in CHECKS if name != "arithmetic"}
SIGNALS = {
    "sentences": _MARKS | {"direction": 1, "gist": 1} | _OVERLAP | _CHECKS,
    "passages": _MARKS | {"highest_of_looks": -1} | _OVERLAP | _CHECKS,
    "faithful": _MARKS | _LOOKS | {"direction": 1, "arithmetic": -1} | _OVERLAP | _CHECKS,
    "gist": {"gist": 1} | _OVERLAP,
}
# How many times a set counts, if not once. Those of long texts are few, and most like users' own.
SHARES = {"documents": 3, "answers": 3, "ragtruth": 2, "sentences": 2, "passages": 0.5}
SHARES |= {"other sentences": 3, "other documents": 3, "other answers": 3}
# The sets whose labels follow the task's own standard.
STRICT = {"paws", "rewrites", "sentences", "documents", "passages", "other sentences"}
STRICT |= {"answers", "ragtruth", "summedits", "summaries", "parabank"}
STRICT |= {"other documents", "other answers", "translations", "gists"}
NAMES = ("small", "base", "large", "multilingual")
_DECAY = 1e-2
# The validation rows have few plain negations or swaps, so they can't show what a check for one is
# worth. Each keeps at least this weight. The checks of modality and arithmetic are almost never
# wrong, and that of strength fires on sound and faulty rows alike.
_LEAST = dict.fromkeys(CHECKS, -0.15) | {"modality": -0.6, "arithmetic": -0.6, "strength": 0.0}
_FEWEST_ROWS = 20
# People mark more words of an unsupported claim than the model is sure of, as RAGTruth shows.
_MARKS_FROM = {"faithful": -1.5}


class Signals(NamedTuple):
    """Of the pairs of one set: for each, a label, and the signals of its claims."""

    labels: list[float]
    claims: list[list[dict[str, float]]]


def signs_of(name: str, kind: str) -> dict[str, int]:
    has_cosine = name == "multilingual" and kind in ("sentences", "gist")
    return SIGNALS[kind] | ({"cosine": 1} if has_cosine else {})


def signals_of(
    scorer: Scorer, task: str, rows: list[Row]
) -> Iterator[tuple[str, float, list[dict[str, float]]]]:
    """For each pair that a model reads: its kind, its label and its claims' signals."""
    assessor, given, asked = ClaimAssessor(scorer), iter(rows), TASKS[task]
    standard = replace(PLAIN, allow=frozenset(["language"]))
    for chunk in in_chunks((row.pair for row in rows), 128):
        for pair in prepare_many(chunk, asked, standard):
            row = next(given)
            if isinstance(pair, PreparedPair):
                claims = [
                    each for each in assessor.checked(pair, asked).claims if not each.is_quoted
                ]
                if claims:
                    signals = [dict(each.signals) for each in scorer.score(claims, asked)]
                    yield kind_of_pair(pair, asked), row.rating, signals


def measure(name: str, data: Path, most: int | None) -> dict[str, dict[str, Signals]]:
    """By the kind of pair, and then by set."""
    scorer, found = ADAPTERS[name].scorer(ALL_CORES), {kind: {} for kind in SIGNALS}
    named = sets.VALIDATION_IN_OTHER_LANGUAGES if name == "multilingual" else sets.VALIDATION
    named = {key: each for key, each in named.items() if key != "msrp"}  # It is non-commercial.
    for set_name, each in named.items():
        rows = each.rows(data, most or _usual_sample(name, set_name, each))
        for kind, label, claims in signals_of(scorer, each.task, rows):
            own = found[kind].setdefault(set_name, Signals([], []))
            own.labels.append(label)
            own.claims.append(claims)
    return {kind: usable for kind, own in found.items() if (usable := _usable(own))}


def _usual_sample(name: str, set_name: str, each: sets.Set) -> int:
    """Smaller for the kinds of pair on which `default` doesn't use this encoder."""
    is_long = each.task == "faithful" or set_name in ("documents", "passages")
    if name in ("base", "large") and not is_long:
        return min(each.most, 90)
    if not is_long or name not in ("small", "large"):
        return each.most
    return max(each.most // (2 if name == "small" else 3), 30)


def _usable(measured: dict[str, Signals]) -> dict[str, Signals]:
    return {
        name: each
        for name, each in measured.items()
        if len(each.labels) >= _FEWEST_ROWS and 0 < sum(each.labels) < len(each.labels)
    }


class _Tensors(NamedTuple):
    signals: torch.Tensor
    """Pairs, claims and signals, with `real` false where a pair has fewer claims."""
    real: torch.Tensor
    labels: torch.Tensor

    @classmethod
    def of(cls, measured: Signals, names: list[str]) -> "_Tensors":
        rows = [
            torch.tensor([[float(each.get(name, 0)) for name in names] for each in claims])
            for claims in measured.claims
        ]
        signals = torch.nn.utils.rnn.pad_sequence(rows, True, np.nan)
        return cls(
            signals.nan_to_num(), ~signals[..., 0].isnan(), torch.tensor(measured.labels).float()
        )

    def pooled(self, weights: torch.Tensor, sharpness: torch.Tensor | float) -> torch.Tensor:
        """As `combine.pooled` does."""
        odds = self.signals @ weights
        if not sharpness:
            return (odds * self.real).sum(1) / self.real.sum(1)
        return -torch.where(self.real, -sharpness * odds, -np.inf).logsumexp(1) / sharpness


def fit(measured: dict[str, Signals], signs: dict[str, int], *, mean: bool) -> Combiner:
    tensors = {name: _Tensors.of(each, list(signs)) for name, each in measured.items()}
    roots = torch.full([len(signs)], 0.4, requires_grad=True)
    biases = torch.zeros(len(tensors), requires_grad=True)
    softness = torch.zeros((), requires_grad=True)
    shares = torch.tensor([float(SHARES.get(name, 1)) for name in tensors])
    sign = torch.tensor(list(signs.values()))

    def sharpness() -> torch.Tensor | float:
        return 0.0 if mean else 1 + 3 * softness.sigmoid()

    def objective() -> torch.Tensor:
        optimiser.zero_grad()
        losses = []
        for each, bias in zip(tensors.values(), biases, strict=True):
            odds = each.pooled(sign * roots**2, sharpness()) + bias
            balance = torch.where(
                each.labels > 0.5, 1 / each.labels.sum(), 1 / (1 - each.labels).sum()
            )
            losses.append(
                functional.binary_cross_entropy_with_logits(
                    odds, each.labels, balance / 2, reduction="sum"
                )
            )
        total = torch.stack(losses) @ shares / shares.sum() + _DECAY * (roots**4).sum()
        total.backward()
        return total

    optimiser = torch.optim.LBFGS(
        [roots, biases, softness], max_iter=60, line_search_fn="strong_wolfe"
    )
    optimiser.step(objective)
    strict = shares * torch.tensor([1.0 if name in STRICT else 0.05 for name in tensors])
    weights = dict(zip(signs, (sign * roots**2).tolist(), strict=True))
    weights |= {name: min(weights[name], _LEAST[name]) for name in CHECKS if name in weights}
    return Combiner(
        round((biases @ strict / strict.sum()).item(), 3),
        {name: round(weight, 3) for name, weight in weights.items() if abs(weight) >= 0.005},
        round(torch.as_tensor(sharpness()).item(), 2),
    )


def lengthened(documents: Signals) -> Signals:
    """Each with the claims of three sound ones added."""
    sound = [each for label, each in zip(*documents, strict=True) if label]
    chance, joined = random.Random(0), []
    for own in documents.claims:
        claims = [*own, *chain(*chance.sample(sound, 3))]
        length = math.log(len(claims) / 2)
        joined.append([each | {"extra_length": extra_length(each, length)} for each in claims])
    return Signals(documents.labels, joined)


def allowing_for_length(combiner: Combiner, documents: Signals) -> Combiner:
    """The documents are all of about one length, so the allowance is fitted on longer ones."""
    longer = lengthened(documents)

    def allowing(weight: float) -> Combiner:
        return replace(combiner, weights={**combiner.weights, "extra_length": weight})

    def loss(tried: Combiner) -> float:
        each = _Tensors.of(longer, list(tried.weights))
        odds = each.pooled(torch.tensor(list(tried.weights.values())), tried.sharpness) + tried.bias
        return functional.binary_cross_entropy_with_logits(odds, each.labels).item()

    return min((allowing(tenths / 10) for tenths in range(16)), key=loss)


def figures(combiner: Combiner, measured: Signals) -> tuple[float, float, float]:
    """The AUC, and the shares of the good and of the bad pairs that pass."""
    each = _Tensors.of(measured, list(combiner.weights))
    odds = (
        each.pooled(torch.tensor(list(combiner.weights.values())), combiner.sharpness)
        + combiner.bias
    )
    good = each.labels > 0.5
    passed = (odds >= 0).float()
    return roc_auc_score(good, odds), passed[good].mean().item(), passed[~good].mean().item()


def left_out_in_turn(measured: dict[str, Signals], signs: dict[str, int], *, mean: bool) -> float:
    """Prints each set's figures by weights fitted on the others, and gives the mean AUC."""
    aucs = []
    for name, own in measured.items():
        others = {other: each for other, each in measured.items() if other != name}
        auc, good, bad = figures(fit(others or measured, signs, mean=mean), own)
        print(
            f"  {name:18}{len(own.labels):5} pairs  AUC {auc:.3f}  good {good:.2f}  bad {bad:.2f}"
        )
        aucs.append(auc)
    return float(np.mean(aucs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("--most", type=int, help="pairs of each set, if not its usual sample")
    parser.add_argument("--without", nargs="+", default=[], metavar="SIGNAL")
    arguments = parser.parse_args()
    for name in arguments.names or NAMES:
        shipped = json.loads(COMBINERS.read_text("utf-8"))
        for kind, measured in measure(name, arguments.data, arguments.most).items():
            signs = {
                each: sign
                for each, sign in signs_of(name, kind).items()
                if each not in arguments.without
            }
            print(f"{name}, {kind}:")
            print(
                f"  mean AUC {left_out_in_turn(measured, signs, mean=kind == 'gist'):.4f}",
                flush=True,
            )
            fitted = fit(measured, signs, mean=kind == "gist")
            if kind == "passages":
                documents = measured.get("documents") or measured["other documents"]
                fitted = allowing_for_length(fitted, documents)
            fitted = replace(fitted, marks_from=_MARKS_FROM.get(kind, 0.0))
            shipped.setdefault(name, {})[kind] = asdict(fitted)
        if not arguments.without:
            COMBINERS.write_text(json.dumps(shipped, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
