"""Sentence embeddings: texts in, unit vectors out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from parasift.neural.compute import ALL_CORES, Compute
from parasift.neural.prepared import load_runtime
from parasift.neural.published import MINILM, FolderModel, HubModel
from parasift.neural.runtime import Runtime

# The tokens that MiniLM's publisher reads at once, less the two that mark the ends.
_WINDOW = 254
# Enough to fill batches of each length, and few enough that their tokens take little memory.
_TEXTS_AT_ONCE = 4096


class Embedder:
    """The mean of a text's token vectors. A text past the window is read in equal pieces."""

    def __init__(self, runtime: Runtime, digest: str) -> None:
        self._runtime = runtime
        self.digest = digest

    @classmethod
    def load(
        cls, base: HubModel | FolderModel = MINILM, compute: Compute = ALL_CORES
    ) -> "Embedder":
        if isinstance(base, FolderModel):
            base = replace(base, wanted=f"a copy of {MINILM.repository}")
        return cls(load_runtime("bert", base, {}, compute, int8=True), base.digest)

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row for each text, in order, and the same whatever the others are."""
        vectors = np.empty((len(texts), self._runtime.size), np.float32)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            chunk = slice(start, start + _TEXTS_AT_ONCE)
            vectors[chunk] = self._embed(texts[chunk])
        return vectors

    def _embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        pieces = [list(self._pieces(text)) for text in places]
        starts = np.cumsum([0, *map(len, pieces[:-1])])
        sums = np.add.reduceat(self._runtime.run([ids for each in pieces for ids in each]), starts)
        sums /= np.linalg.norm(sums, axis=1, keepdims=True)
        return sums[[places[text] for text in texts]]

    def _pieces(self, text: str) -> Iterator[list[int]]:
        # The tokenizer refuses half a surrogate pair, which a broken file can hold.
        first, *ids, last = self._runtime.tokenizer.encode(
            text.encode(errors="replace").decode()
        ).ids
        count = max(1, -(-len(ids) // _WINDOW))
        for piece in range(count):
            yield [first, *ids[piece * len(ids) // count : (piece + 1) * len(ids) // count], last]
