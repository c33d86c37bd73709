"""Other languages: an encoder that marks words, weighed with the cosine of sentence embeddings."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from parasift.judge.pipeline.align import AlignedClaim, Embed
from parasift.judge.pipeline.combine import Combiner
from parasift.judge.scorers.marker import Marker
from parasift.judge.scorers.scorer import ClaimScore
from parasift.judge.tasks import Task
from parasift.neural.compute import Compute
from parasift.neural.published import MINILM_MULTILINGUAL
from parasift.text.languages.known import MULTILINGUAL

if TYPE_CHECKING:
    from parasift.neural.embedder import Embedder
    from parasift.neural.encoder import Encoder


class MultilingualMarker(Marker):
    languages = MULTILINGUAL

    def __init__(
        self,
        load: Callable[[], "Encoder"],
        weights: str,
        combiners: Mapping[str, Combiner],
        compute: Compute,
    ) -> None:
        super().__init__(load, f"{weights} {MINILM_MULTILINGUAL.digest}", combiners)
        self._compute = compute

    @cached_property
    def _embedder(self) -> "Embedder":
        from parasift.neural.embedder import Embedder

        return Embedder.load(MINILM_MULTILINGUAL, self._compute)

    @cached_property
    def embed(self) -> Embed:
        """The model is loaded at its first call."""
        return lambda texts: self._embedder.embed(texts)

    def score(self, claims: Sequence[AlignedClaim], task: Task) -> list[ClaimScore]:
        """The claims of a short paraphrase get the cosine of its texts, in tenths above 0.8."""
        if whole := [claim for claim in claims if claim.support.is_whole]:
            vectors = self.embed([text.written for each in whole for text in each.pair.wholes])
            for claim, cosine in zip(whole, (vectors[::2] * vectors[1::2]).sum(1), strict=True):
                claim.signals["cosine"] = 10 * (float(cosine) - 0.8)
        return super().score(claims, task)
