"""The judge's encoder on a doubtful passage: do the two say the same, or only treat one subject?"""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from parasift.judge.adapters import shipped_adapter
from parasift.judge.heads import OUTPUTS
from parasift.judge.readers import load_encoder
from parasift.neural.compute import Compute
from parasift.neural.published import FolderModel, HubModel
from parasift.reuse.alignment.links import Measures
from parasift.reuse.alignment.sides import Passage, Side

if TYPE_CHECKING:
    from parasift.neural.encoder import Encoder

# The encoder fades on longer texts, and they have evidence enough without it.
MOST_WORDS = 220
_SUPPORTS = 3


class Opinion:
    """Each adapter is loaded when it is first needed."""

    def __init__(self, compute: Compute, base: HubModel | FolderModel) -> None:
        self._compute, self._base = compute, base

    def on_passages(self, ours: Side, theirs: Side, passages: Sequence[Passage]) -> Measures:
        texts = [(_text(ours, own), _text(theirs, other)) for own, other in passages]
        logits = self._paraphrase.logits([(min(pair), max(pair)) for pair in texts])
        odds = dict(zip(OUTPUTS, logits.T.astype(np.float64), strict=True))
        return {
            "weaker_way": np.minimum(odds["forward"], odds["backward"]),
            "stronger_way": np.maximum(odds["forward"], odds["backward"]),
            "equivalent": odds["gist"],
            "unrelated": odds["unrelated"],
        }

    def on_summaries(self, ours: Side, theirs: Side, passages: Sequence[Passage]) -> Measures:
        """Each sentence is held against the few of the source's that are nearest to it."""
        rows = []
        for own, other in passages:
            claims = [(_support(ours, theirs, each, other), [each]) for each in own]
            texts = [(_text(theirs, support), _text(ours, claim)) for support, claim in claims]
            odds = self._faithful.logits(texts)[:, OUTPUTS.index("forward")]
            lengths = ours.lengths[own] + 1
            rows.append([np.average(each, weights=lengths) for each in (odds, odds.clip(max=0))])
        return dict(zip(("supported", "unsupported"), np.array(rows).T, strict=True))

    @cached_property
    def _paraphrase(self) -> "Encoder":
        return self._load("paraphrase")

    @cached_property
    def _faithful(self) -> "Encoder":
        return self._load("faithful")

    def _load(self, task: str) -> "Encoder":
        return load_encoder(self._base, shipped_adapter("default", task), self._compute, int8=True)


def _text(side: Side, sentences: Sequence[int]) -> str:
    return " ".join(side.prose.plain_sentences(sentences))


def _support(ours: Side, theirs: Side, sentence: int, among: range) -> list[int]:
    assert ours.units is not None and theirs.units is not None
    cosines = theirs.units[among.start : among.stop] @ ours.units[sentence]
    return sorted((np.argsort(-cosines, kind="stable")[:_SUPPORTS] + among.start).tolist())
