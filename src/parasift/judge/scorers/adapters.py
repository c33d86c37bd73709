"""The adapters that we ship, and the published model that each one fits."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from parasift.assets import sha256
from parasift.judge.pipeline.combine import shipped_combiners
from parasift.judge.scorers.encoded import EncoderScorer, load_encoder
from parasift.judge.scorers.entailment import FirstTokenAdapter
from parasift.judge.scorers.marker import Marker
from parasift.judge.scorers.multilingual import MultilingualMarker
from parasift.judge.store.folders import SHIPPED_WEIGHTS
from parasift.neural import published
from parasift.neural.compute import Compute
from parasift.neural.published import FolderModel, HubModel
from parasift.neural.weights import Weights, read_weights

if TYPE_CHECKING:
    from parasift.neural.encoder import Encoder

FOLDER = SHIPPED_WEIGHTS / "adapters"
SEEN = FOLDER / "pairs.safetensors"


@dataclass(frozen=True)
class Adapter:
    name: str
    base: HubModel
    marks_words: bool

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.name}.safetensors"

    def weights(self) -> Weights:
        return read_weights(self.path)

    def scorer(self, compute: Compute, copy: FolderModel | None = None) -> EncoderScorer:
        """`copy` is the user's own of the published model."""

        def load() -> "Encoder":
            return load_encoder(copy or self.base, self.weights(), compute, int8=True)

        digest = f"{self.base.digest} {_file_digest(self.path)}"
        if self.base is published.NLI_MULTILINGUAL:
            return MultilingualMarker(load, digest, shipped_combiners(self.name), compute)
        if self.marks_words:
            return Marker(load, digest, shipped_combiners(self.name))
        return FirstTokenAdapter(load, digest)


ADAPTERS = {
    each.name: each
    for each in (
        Adapter("small", published.NLI_XSMALL, marks_words=True),
        Adapter("base", published.ZEROSHOT_BASE, marks_words=True),
        Adapter("large", published.NLI_LARGE, marks_words=True),
        Adapter("multilingual", published.NLI_MULTILINGUAL, marks_words=True),
        Adapter("small-gist", published.NLI_XSMALL, marks_words=False),
        Adapter("base-gist", published.NLI_BASE, marks_words=False),
    )
}

_file_digest = cache(sha256)


def seen_by_adapters() -> NDArray[np.uint64]:
    """The hashes of the public pairs that the shipped adapters and combiners learnt from."""
    return load_file(SEEN)["pair_hashes"]
