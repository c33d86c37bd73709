"""From an encoder's outputs for a premise and a claim to how well the claim is backed."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from parasift.errors import ModelError
from parasift.judge.heads import CAUSES, OUTPUTS, SUSPECT, SWAPPED
from parasift.judge.support import Backing
from parasift.judge.tasks import Task
from parasift.neural.compute import ALL_CORES, Compute
from parasift.neural.published import FolderModel, HubModel
from parasift.neural.weights import Weights, adapted_digest

if TYPE_CHECKING:
    from parasift.neural.encoder import Encoder

Texts = tuple[str, str]
_Logits = NDArray[np.float32]

# An adapter sees most faults itself, so the fallible checks keep only this share of their weight.
_HEED = 0.2
# A second encoder reads the pairs whose log-odds lie nearer to 0 than this, and has this say.
_DOUBT = 3.0
_SECOND_SHARE = 0.6


class Reader(Protocol):
    @property
    def encoder(self) -> "Encoder": ...

    @property
    def digest(self) -> str: ...

    def read(self, pairs: Sequence[Texts], task: Task) -> dict[Texts, Backing]:
        """For each premise and claim, and for any others that came at no cost."""


@dataclass(frozen=True)
class Published:
    """An entailment model as its publisher trained it."""

    encoder: "Encoder"

    def __post_init__(self) -> None:
        if not {"entailment", "contradiction"} <= set(self.encoder.labels):
            raise ModelError(
                "This is not an entailment model: its config.json names the labels "
                f"{', '.join(self.encoder.labels) or 'nowhere'}.\n"
                "Give one whose labels include entailment and contradiction."
            )

    @property
    def digest(self) -> str:
        return self.encoder.digest

    def read(self, pairs: Sequence[Texts], task: Task) -> dict[Texts, Backing]:
        logits = self.encoder.logits(pairs).astype(np.float64)
        entailed, denied = (
            logits[:, at] - np.logaddexp.reduce(np.delete(logits, at, 1), 1)
            for at in (self.encoder.labels["entailment"], self.encoder.labels["contradiction"])
        )
        return {
            pair: Backing(log_odds, "contradiction" if against > 0 else None)
            for pair, log_odds, against in zip(pairs, entailed.tolist(), denied, strict=True)
        }


@dataclass(frozen=True)
class Adapted:
    """An encoder with an adapter that has our `OUTPUTS`, and perhaps a larger one for doubts."""

    encoder: "Encoder"
    second: "Encoder | None" = None

    @property
    def digest(self) -> str:
        if not self.second:
            return self.encoder.digest
        return hashlib.sha256(f"{self.encoder.digest} {self.second.digest}".encode()).hexdigest()

    def read(self, pairs: Sequence[Texts], task: Task) -> dict[Texts, Backing]:
        """One pass answers both directions. It reads the two texts in their sorted order."""
        if task.both_ways:
            pairs = list(dict.fromkeys((min(pair), max(pair)) for pair in pairs))
        logits = self.encoder.logits(pairs)
        garbled, spun = (
            self._blamed(pairs, logits, fault) if task.both_ways else set() for fault in SUSPECT
        )
        answers = {}
        for pair, row in zip(pairs, self._revised(pairs, logits, task).tolist(), strict=True):
            odds = dict(zip(OUTPUTS, row, strict=True))
            if task.both_ways:
                turned = {SWAPPED.get(name, name): value for name, value in odds.items()}
                answers[pair[::-1]] = _backing(turned, task)
            answers[pair] = _backing(odds, task)
        return {
            pair: answer._replace(garbled=pair in garbled, spun=pair in spun)
            for pair, answer in answers.items()
        }

    def _blamed(self, pairs: Sequence[Texts], logits: _Logits, fault: str) -> set[Texts]:
        """The pairs with this fault of form, each turned to put the faulty text second.

        The adapter sees that a pair has one, but hardly which text. Reading each alone tells.
        """
        outputs = [OUTPUTS.index(f"{fault}_{side}") for side in ("first", "second")]
        least, margin = SUSPECT[fault]
        suspects = list(compress(pairs, logits[:, outputs].mean(1) > least))
        alone = self.encoder.logits([(text, "") for pair in suspects for text in pair])
        odds = alone[:, outputs].mean(1).reshape(-1, 2).tolist()
        return {
            pair if second > first else pair[::-1]
            for pair, (first, second) in zip(suspects, odds, strict=True)
            if abs(second - first) > margin
        }

    def _revised(self, pairs: Sequence[Texts], logits: _Logits, task: Task) -> _Logits:
        if self.second:
            deciding = [OUTPUTS.index(name) for name in deciding_outputs(task)]
            doubted = np.flatnonzero(np.abs(logits[:, deciding].min(1)) < _DOUBT)
            again = self.second.logits([pairs[at] for at in doubted.tolist()])
            logits[doubted] += _SECOND_SHARE * (again - logits[doubted])
        return logits


class Deferred:
    """An adapted encoder that is loaded once it is needed."""

    def __init__(self, base: HubModel | FolderModel, adapter: Weights, compute: Compute) -> None:
        self._source = base, adapter, compute
        self.digest = adapted_digest(base.digest, adapter)

    @cached_property
    def encoder(self) -> "Encoder":
        return load_encoder(*self._source, int8=True)

    def read(self, pairs: Sequence[Texts], task: Task) -> dict[Texts, Backing]:
        return Adapted(self.encoder).read(pairs, task)


def load_encoder(
    base: HubModel | FolderModel,
    adapter: Weights | None = None,
    compute: Compute = ALL_CORES,
    *,
    int8: bool = False,
) -> "Encoder":
    from parasift.neural.encoder import Encoder  # `lexical` starts faster without the runtime.

    return Encoder.load(base, adapter, compute, int8=int8)


def deciding_outputs(task: Task) -> list[str]:
    """The lowest of these answers the task. The first is for the claim as it was asked."""
    if not task.strict:
        return ["gist"]
    return ["forward", "backward"] if task.both_ways else ["forward"]


def _backing(odds: dict[str, float], task: Task) -> Backing:
    likeliest = max(CAUSES, key=odds.__getitem__)
    return Backing(
        odds[deciding_outputs(task)[0]],
        likeliest if odds[likeliest] > 0 else None,
        heed=_HEED,
        if_whole=_with_gist(odds) if task.both_ways and task.strict else None,
    )


def _with_gist(odds: dict[str, float]) -> float:
    """Gist steadies the weaker direction, by weights fitted on validation rows.

    The stronger is left alone, or it would seem to fail wherever one text says much more.
    """
    weaker = 0.8 * min(odds["forward"], odds["backward"]) + 0.35 * odds["gist"] - 0.15
    return weaker if odds["forward"] <= odds["backward"] else max(weaker, odds["forward"])
