"""Passages that may be reused: clusters of links, with their edges moved until they settle."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from parasift.reuse.alignment.clusters import clusters
from parasift.reuse.alignment.edges import best_run, measure_edges
from parasift.reuse.alignment.links import Links, Measures, find_links
from parasift.reuse.alignment.sides import Passage, Side
from parasift.reuse.alignment.weights import Weights, chance

# The least chance of a link, and the most sentences between two. Where documents share a topic,
# weak links run together, and only the strong ones show where a passage is.
_CLOSE_SEEDS = ((0.1, 1), (0.3, 2), (0.7, 1))
_SUMMARY_SEEDS = ((0.15, 2), (0.4, 1))
_SUMMARY_SOURCE_GAP = 25
_SUMMARY_SENTENCES = range(1, 41)
_SUMMARY_SHRINKS = 2
_ROUNDS = 4


@dataclass(frozen=True)
class Proposals:
    ours: Side
    theirs: Side
    weights: Weights

    @cached_property
    def measured_links(self) -> tuple[Links, Measures]:
        return find_links(self.ours, self.theirs)

    def links(self, least: float) -> Links:
        links, measures = self.measured_links
        return links.only(chance(self.weights["link"].odds(measures)) >= least)

    def close_seeds(self) -> set[Passage]:
        return {
            seed for least, gap in _CLOSE_SEEDS for seed in clusters(self.links(least), gap, gap)
        }

    def proposed(self, step: str) -> list[Passage]:
        """For the step `passage` or `summary`."""
        found = set(self._close()) if step == "passage" else self._summaries()
        return sorted(found, key=Passage.place)

    def _close(self) -> Iterator[Passage]:
        """Passages that run side by side."""
        seen: set[Passage] = set()
        for passage in sorted(self.close_seeds(), key=Passage.place):
            for left in reversed(range(_ROUNDS)):
                if passage in seen:
                    break
                seen.add(before := passage)
                if (passage := self.moved(passage)) == before or not left:
                    yield passage
                    break

    def moved(self, passage: Passage) -> Passage:
        for side, other in ((self.ours, self.theirs), (self.theirs, self.ours)):
            passage = Passage(passage.theirs, self._best_run("edge", side, other, passage))
        return passage

    def summary_seeds(self) -> set[Passage]:
        return {
            self._widened(seed)
            for least, gap in _SUMMARY_SEEDS
            for seed in clusters(self.links(least), gap, _SUMMARY_SOURCE_GAP)
            if len(seed.theirs) > 2
            and self.theirs.length(seed.theirs) > self.ours.length(seed.ours)
        }

    def _summaries(self) -> set[Passage]:
        """Short passages of ours that draw on a long one of theirs."""
        moved = map(self.summary_moved, {self.summary_moved(seed) for seed in self.summary_seeds()})
        return set(filter(self.may_be_summary, moved))

    def may_be_summary(self, passage: Passage) -> bool:
        own, other = self.ours.length(passage.ours), self.theirs.length(passage.theirs)
        return len(passage.ours) in _SUMMARY_SENTENCES and other >= _SUMMARY_SHRINKS * own

    def summary_moved(self, passage: Passage) -> Passage:
        return Passage(
            self._best_run("summary_edge", self.ours, self.theirs, passage), passage.theirs
        )

    def _best_run(self, step: str, side: Side, other: Side, passage: Passage) -> range:
        odds = self.weights[step].odds(measure_edges(side, other, passage))
        return best_run(side, passage.ours, chance(odds))

    def _widened(self, seed: Passage) -> Passage:
        """A summary that draws on most of a document is a summary of that document."""
        whole = range(len(self.theirs.prose))
        most = 2 * self.theirs.length(seed.theirs) >= self.theirs.length(whole)
        return Passage(seed.ours, whole) if most else seed
