"""A cross-encoder on ONNX Runtime: pairs of texts in, logits out."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from parasift.neural.compute import ALL_CORES, Compute
from parasift.neural.prepared import load_runtime
from parasift.neural.published import FolderModel, HubModel
from parasift.neural.runtime import Runtime
from parasift.neural.weights import Weights, adapted_digest


class Encoder:
    """Reads two texts together. Positions are relative, so no length is cut."""

    def __init__(self, runtime: Runtime, digest: str) -> None:
        self.digest = digest
        names = runtime.config.get("id2label", {})
        self.labels = {name.lower(): int(at) for at, name in names.items()}
        self.compute = runtime.compute
        self._runtime = runtime
        self._tokenizer = runtime.tokenizer
        self._embeddings = runtime.embeddings

    @classmethod
    def load(
        cls,
        base: HubModel | FolderModel,
        adapter: Weights | None = None,
        compute: Compute = ALL_CORES,
        *,
        int8: bool = False,
    ) -> "Encoder":
        """`int8` is over twice as fast, and moves a logit by about 0.02. `digest` ignores it."""
        runtime = load_runtime("deberta", base, adapter or {}, compute, int8=int8)
        return cls(runtime, adapted_digest(base.digest, adapter or {}))

    def logits(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        """One row for each pair, in order."""
        return self._runtime.run([self._tokenizer.encode(*pair).ids for pair in pairs])

    def word_vectors(self, words: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each word, with no context, from the embedding table."""
        encodings = [self._tokenizer.encode(word, add_special_tokens=False) for word in words]
        vectors = np.array([self._embeddings[each.ids or [0]].mean(0) for each in encodings])
        vectors -= self._mean_embedding
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    @cached_property
    def _mean_embedding(self) -> NDArray[np.float32]:
        """What common words' vectors all share, and so says nothing about any of them."""
        return np.asarray(self._embeddings[:30_000:10].mean(0))

    def rank(self, word: str) -> int | None:
        """The word's place in the vocabulary, commonest first; None if it has no entry there."""
        rank: int | None = self._tokenizer.token_to_id(f"▁{word}")
        return rank
