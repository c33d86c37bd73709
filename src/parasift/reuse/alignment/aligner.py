"""Scoring the proposed passages, and choosing among those that overlap.

A passage is scored twice: for how alike its two sides are, and then, unless that is plainly too
little, for whether they are more alike than their documents and the rest would lead one to expect.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from parasift.reuse.alignment.clusters import clusters
from parasift.reuse.alignment.context import MOST_SENTENCES, measure_context
from parasift.reuse.alignment.evidence import measure_passage
from parasift.reuse.alignment.proposals import Proposals
from parasift.reuse.alignment.sides import PassagePair
from parasift.reuse.alignment.weights import chance
from parasift.reuse.collection.background import Rest
from parasift.reuse.reading.prose import Flags, Lengths, in_shared_runs

Shape = Literal["close", "loose", "summary"]

_HOPELESS_ODDS = -4.0
SURE_ODDS = 6.0
_JOINED_ODDS = -0.5
_JOINED_GAP = 3
_JOINED_AMONG = 20
_FILLED = 0.75
_EXPLAINED = 0.6
_COPIED, _COPIED_RUN = 0.9, 8
_SCATTERED = 2
_OUT_OF_PLACE_WORDS = 45
_OTHER_TOPIC, _OTHER_TOPIC_ODDS = 0.4, 2.0
_SMALL_PART, _UNUSUAL = 0.2, 0.5


class Candidate(NamedTuple):
    passage: PassagePair
    shape: Shape
    measures: dict[str, float]


class Scored(NamedTuple):
    passage: PassagePair
    shape: Shape
    score: float


@dataclass(frozen=True)
class Alignment(Proposals):
    rest: Callable[[range], Rest]

    def passages(self, threshold: float) -> list[Scored]:
        """In our order, and no two with a sentence of ours in common."""
        return self.chosen(map(self.scored, self.candidates()), threshold)

    def candidates(self) -> list[Candidate]:
        proposed = self.proposed("passage")
        found = [self._first_look(each, "close") for each in proposed]
        joined = _joined(each.passage for each in found if each.measures["first"] >= _JOINED_ODDS)
        joined = sorted(set(joined).difference(proposed), key=PassagePair.place)
        found += [self._first_look(each, "close") for each in joined]
        known = {each.passage for each in found if each.measures["first"] > _HOPELESS_ODDS}
        found += [self._first_look(each, "loose") for each in self.loose() if each not in known]
        found += [self._first_look(each, "summary") for each in self.proposed("summary")]
        return [
            self.in_context(each)
            for each in found
            if each.shape != "close" or each.measures["first"] > _HOPELESS_ODDS
        ]

    def scored(self, candidate: Candidate) -> Scored:
        step = self.weights["summary_context" if candidate.shape == "summary" else "context"]
        odds = float(step.odds(candidate.measures))
        return Scored(candidate.passage, candidate.shape, float(chance(_settled(candidate, odds))))

    def measured(self, passage: PassagePair) -> Candidate:
        return self.in_context(self._first_look(passage, "close"))

    def score_of(self, passage: PassagePair) -> float:
        return self.scored(self.measured(passage)).score

    def chosen(self, scored: Iterable[Scored], threshold: float) -> list[Scored]:
        passed = by_strength(self.ours.lengths, scored, threshold)
        close = [each for each in passed if each.shape == "close"]
        summaries = [e for e in passed if e.shape == "summary" and not self._filled(e, close)]
        first = apart_in_ours(self.ours.lengths, [*summaries, *close])
        explained = np.zeros(len(self.ours.prose))
        for each in first:
            explained[each.passage.ours] = self.ours.lengths[each.passage.ours]
        loose = [
            part
            for each in passed
            if each.shape == "loose"
            and explained[each.passage.ours].sum()
            < _EXPLAINED * self.ours.length(each.passage.ours)
            for part in self._parts(each)
        ]
        return apart_in_ours(self.ours.lengths, [*loose, *first])

    def linked_part(self, passage: PassagePair) -> PassagePair | None:
        """The passage with only as much of theirs as our sentences in it link to."""
        (own, other), links = passage, self.links(0.5)
        ours = (links.ours >= own.start) & (links.ours < own.stop)
        theirs = links.theirs[ours & (links.theirs >= other.start) & (links.theirs < other.stop)]
        return PassagePair(own, range(theirs.min(), theirs.max() + 1)) if len(theirs) else None

    def _first_look(self, passage: PassagePair, shape: Shape) -> Candidate:
        measures = measure_passage(self.ours, self.theirs, passage)
        odds = float(self.weights["summary" if shape == "summary" else "passage"].odds(measures))
        first = min(max(odds, -SURE_ODDS), SURE_ODDS)
        return Candidate(passage, shape, {**measures, "first": first, "loose": shape == "loose"})

    def in_context(self, candidate: Candidate) -> Candidate:
        start = PassagePair(*(sentences[:MOST_SENTENCES] for sentences in candidate.passage))
        more = measure_context(self.ours, self.theirs, start, self.rest(start.ours))
        return candidate._replace(measures=candidate.measures | more)

    def _parts(self, loose: Scored) -> Iterator[Scored]:
        """Pieces that were picked from all over a source are shown one by one."""
        own, other = loose.passage
        if self.theirs.length(other) < _SCATTERED * self.ours.length(own):
            yield loose
            return
        links = self.links(0.3)
        inside = links.only((links.ours >= own.start) & (links.ours < own.stop))
        parts = (loose._replace(passage=passage) for passage, _ in clusters(inside, 1, 1))
        yield from by_strength(self.ours.lengths, parts, 0)

    def _filled(self, summary: Scored, close: list[Scored]) -> bool:
        """Whether close passages show its origin better: a surer one fills it, or copies do."""
        own, other = summary.passage
        for each in (each for each in close if each.score >= summary.score):
            part = range(
                max(own.start, each.passage.ours.start), min(own.stop, each.passage.ours.stop)
            )
            if part and self.ours.length(part) >= _FILLED * self.ours.length(own):
                return True
        copied = in_shared_runs(self.ours.words(own), self.theirs.words(other), _COPIED_RUN)
        return bool(copied.mean() >= _COPIED)


def _settled(candidate: Candidate, odds: float) -> float:
    """A passage of some length that is out of place in its document needs less evidence."""
    measures = candidate.measures
    if measures["size"] < math.log(_OUT_OF_PLACE_WORDS) or "topic" not in measures:
        return odds
    if candidate.shape == "close" and measures["topic"] < _OTHER_TOPIC:
        return odds + _OTHER_TOPIC_ODDS
    inserted = measures["our_part"] < _SMALL_PART and measures["usual"] < _UNUSUAL
    return max(odds, measures["first"] - 0.5) if candidate.shape == "summary" and inserted else odds


def by_strength(lengths: Lengths, found: Iterable[Scored], threshold: float) -> list[Scored]:
    """Those that pass. A longer passage beats one inside it, unless it is much less sure."""
    passed = (each for each in found if each.score >= threshold)
    return sorted(passed, key=lambda each: -lengths[each.passage.ours].sum() * each.score**2)


def apart_in_ours(lengths: Lengths, found: list[Scored]) -> list[Scored]:
    """Each in turn takes its sentences that are still free, if they are most, and in a row."""
    taken: Flags = np.zeros(len(lengths), np.bool_)
    kept = []
    for each in found:
        free = [number for number in each.passage.ours if not taken[number]]
        own = range(free[0], free[-1] + 1) if free else range(0)
        if 2 * lengths[own].sum() > lengths[each.passage.ours].sum() and len(own) == len(free):
            taken[own] = True
            kept.append(each._replace(passage=PassagePair(own, each.passage.theirs)))
    return sorted(kept, key=lambda each: each.passage.place())


def _joined(passages: Iterable[PassagePair]) -> list[PassagePair]:
    """Each with those that lie near it in both documents."""
    done: list[PassagePair] = []
    for passage in sorted(passages, key=PassagePair.place):
        for at in reversed(range(len(done))[-_JOINED_AMONG:]):
            sides = list(zip(done[at], passage, strict=True))
            if all(max(a.start, b.start) - min(a.stop, b.stop) <= _JOINED_GAP for a, b in sides):
                spans = (range(min(a.start, b.start), max(a.stop, b.stop)) for a, b in sides)
                done[at] = PassagePair(*spans)
                break
        else:
            done.append(passage)
    return done
