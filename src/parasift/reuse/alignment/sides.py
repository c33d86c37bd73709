"""Two documents, each with its words weighed against the other's."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from parasift.reuse.reading.nearest import as_units
from parasift.reuse.reading.prose import Ints, Prose, runs_of

_RANGES_KEPT = 16


class PassagePair(NamedTuple):
    """Sentences of the suspicious document, and of the source."""

    ours: range
    theirs: range

    def swapped(self) -> "PassagePair":
        return PassagePair(self.theirs, self.ours)

    def place(self) -> tuple[int, int, int, int]:
        """A key to sort by."""
        return self.ours.start, self.theirs.start, self.ours.stop, self.theirs.stop


class Sentence(NamedTuple):
    stems: set[int]
    pairs: set[int]
    weight: float
    length: int


@dataclass(frozen=True)
class Side:
    prose: Prose
    stems: csr_array
    """Which content stems each sentence holds. The two sides number their columns alike."""
    pairs: csr_array
    """The same for pairs of neighbouring words, function words included."""
    weights: list[float]
    """Of each stem: 1 / (1 + ln n), where n sentences of either document, at most, hold it.

    So the words of the documents' topic count for little, and no other document has a say.
    """
    _sentences: dict[int, Sentence] = field(default_factory=dict)

    @cached_property
    def units(self) -> NDArray[np.float32] | None:
        return None if self.prose.vectors is None else as_units(self.prose.vectors)

    @cached_property
    def gist(self) -> NDArray[np.float32] | None:
        """The sum of all the sentences' vectors, each times its length."""
        return None if self.units is None else self.lengths.astype(np.float32) @ self.units

    @cached_property
    def lengths(self) -> Ints:
        return self.prose.lengths

    def length(self, sentences: range) -> int:
        return int(self.prose.firsts[sentences.stop] - self.prose.firsts[sentences.start])

    def words(self, sentences: range) -> Ints:
        return self.prose.words[self.prose.words_in(sentences)]

    @cached_property
    def stems_in(self) -> Callable[[range], set[int]]:
        return lru_cache(_RANGES_KEPT)(partial(_columns, self.stems))

    @cached_property
    def pairs_in(self) -> Callable[[range], set[int]]:
        return lru_cache(_RANGES_KEPT)(partial(_columns, self.pairs))

    def sentence(self, number: int) -> Sentence:
        """Kept, as moving a passage's edges asks for the same ones again and again."""
        if number not in self._sentences:
            alone = range(number, number + 1)
            stems = self.stems_in(alone)
            found = Sentence(stems, self.pairs_in(alone), self.weight(stems), self.length(alone))
            self._sentences[number] = found
        return self._sentences[number]

    def weight(self, stems: Iterable[int]) -> float:
        return math.fsum(map(self.weights.__getitem__, stems))

    def around(self, sentences: range, reach: int) -> range:
        return range(max(sentences.start - reach, 0), min(sentences.stop + reach, len(self.prose)))


def face(first: Prose, second: Prose) -> tuple[Side, Side]:
    stems = _held([_stems(first), _stems(second)], [len(first), len(second)])
    pairs = _held([_pairs(first), _pairs(second)], [len(first), len(second)])
    weights = (1 / (1 + np.log(np.maximum(holders(stems[0]), holders(stems[1]))))).tolist()
    return Side(first, stems[0], pairs[0], weights), Side(second, stems[1], pairs[1], weights)


def holders(held: csr_array) -> Ints:
    """How many sentences hold each column's term."""
    return np.bincount(held.indices, minlength=held.shape[1])


def _stems(prose: Prose) -> tuple[Ints, Ints]:
    sentences = np.repeat(np.arange(len(prose)), prose.lengths)
    return sentences[prose.is_content], prose.words[prose.is_content]


def _pairs(prose: Prose) -> tuple[Ints, Ints]:
    sentences = np.repeat(np.arange(len(prose)), prose.lengths)
    telling = (sentences[1:] == sentences[:-1]) & (prose.is_content[1:] | prose.is_content[:-1])
    return sentences[1:][telling], runs_of(prose.words, 2)[telling]


def _held(terms: list[tuple[Ints, Ints]], heights: list[int]) -> list[csr_array]:
    known, columns = np.unique(np.concatenate([each for _, each in terms]), return_inverse=True)
    matrices = []
    for (rows, _), own, height in zip(
        terms, np.split(columns, [len(terms[0][0])]), heights, strict=True
    ):
        matrix = csr_array((np.ones(len(rows)), (rows, own)), shape=(height, len(known)))
        matrix.data[:] = 1
        matrices.append(matrix)
    return matrices


def _columns(held: csr_array, rows: range) -> set[int]:
    return set(held.indices[held.indptr[rows.start] : held.indptr[rows.stop]].tolist())
