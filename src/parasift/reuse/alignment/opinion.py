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


class Opinion:
    """The encoder is loaded when it is first needed."""

    def __init__(self, compute: Compute, base: HubModel | FolderModel) -> None:
        self._compute, self._base = compute, base

    def on(self, ours: Side, theirs: Side, passages: Sequence[Passage]) -> Measures:
        texts = [(_text(ours, own), _text(theirs, other)) for own, other in passages]
        logits = self._encoder.logits([(min(pair), max(pair)) for pair in texts])
        odds = dict(zip(OUTPUTS, logits.T.astype(np.float64), strict=True))
        return {
            "weaker_way": np.minimum(odds["forward"], odds["backward"]),
            "equivalent": odds["gist"],
            "unrelated": odds["unrelated"],
        }

    @cached_property
    def _encoder(self) -> "Encoder":
        adapter = shipped_adapter("default", "paraphrase")
        return load_encoder(self._base, adapter, self._compute, int8=True)


def _text(side: Side, sentences: range) -> str:
    return " ".join(side.prose.plain_sentences(sentences))
