"""Scoring the proposed passages, and choosing among those that overlap."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from parasift.reuse.alignment.evidence import measure_passage
from parasift.reuse.alignment.links import Measures
from parasift.reuse.alignment.opinion import MOST_WORDS, Opinion
from parasift.reuse.alignment.proposals import Proposals
from parasift.reuse.alignment.sides import Passage, Side
from parasift.reuse.alignment.weights import chance
from parasift.reuse.prose import Flags, in_shared_runs

# The judge reads the passages whose log-odds lie between these, and no shorter ones.
_DOUBT = (-2.2, 1.5)
_LEAST_JUDGED_WORDS = 25
_JOINED_ODDS = -0.5
_JOINED_GAP = 3
_JOINED_AMONG = 20
_POLISHED = (-3.5, 1.5)
_POLISHES = 5
_LEAST_GAIN = 0.1
_FILLED = 0.75
_COPIED, _COPIED_RUN = 0.9, 8


class Scored(NamedTuple):
    passage: Passage
    odds: float
    step: str
    """`passage` or `summary`."""

    @property
    def score(self) -> float:
        return float(chance(self.odds))

    @property
    def is_summary(self) -> bool:
        return self.step == "summary"


@dataclass(frozen=True)
class Alignment(Proposals):
    opinion: Opinion | None = None

    def passages(self, threshold: float) -> list[Scored]:
        """In our order, and no two with a sentence of ours in common."""
        close = self._revised(self.first_scores("passage"))
        known = {each.passage for each in close}
        joined = _joined(each.passage for each in close if each.odds >= _JOINED_ODDS)
        close += self._revised([self._scored(p, "passage") for p in joined if p not in known])
        close = self._by_strength([each for each in close if each.score >= threshold])
        summaries = [each for each in self.first_scores("summary") if not self._filled(each, close)]
        summaries = [each for each in self._revised(summaries) if each.score >= threshold]
        return self._chosen([*self._by_strength(summaries), *close])

    def first_scores(self, step: str) -> list[Scored]:
        """Before the judge has its say."""
        return list(dict.fromkeys(self.polished(each, step) for each in self.proposed(step)))

    def polished(self, passage: Passage, step: str) -> Scored:
        """A passage that is in doubt, with sentences added or dropped while that raises its score."""
        best = self._scored(passage, step)
        for _ in range(_POLISHES):
            if not _POLISHED[0] < best.odds < _POLISHED[1]:
                break
            tried = (self._scored(each, step) for each in self._neighbours(best))
            better = max(tried, key=lambda each: each.odds, default=best)
            if better.odds < best.odds + _LEAST_GAIN:
                break
            best = better
        return best

    def _neighbours(self, found: Scored) -> list[Passage]:
        own, other = found.passage
        ours, theirs = _nudged(own, len(self.ours.prose)), _nudged(other, len(self.theirs.prose))
        if found.is_summary:
            return list(filter(self.may_be_summary, (Passage(each, other) for each in ours.values())))
        both = [Passage(ours[move], theirs[move]) for move in ours if move in theirs]
        ones = [Passage(each, other) for each in ours.values()]
        return [*both, *ones, *(Passage(own, each) for each in theirs.values())]

    def _filled(self, summary: Scored, close: list[Scored]) -> bool:
        """Whether close passages say more exactly where it is from: one does, or copied ones do."""
        own, other = summary.passage
        lengths = self.ours.length(own), self.ours.words(own), self.theirs.words(other)
        parts = (
            range(max(own.start, each.passage.ours.start), min(own.stop, each.passage.ours.stop))
            for each in close
        )
        if any(part and self.ours.length(part) >= _FILLED * lengths[0] for part in parts):
            return True
        return bool(in_shared_runs(*lengths[1:], _COPIED_RUN).mean() >= _COPIED)

    def score(self, passage: Passage) -> float:
        return self._revised([self._scored(passage, "passage")])[0].score

    def linked_part(self, passage: Passage) -> Passage | None:
        """The passage with only as much of theirs as our sentences in it link to."""
        (own, other), links = passage, self.links(0.5)
        ours = (links.ours >= own.start) & (links.ours < own.stop)
        theirs = links.theirs[ours & (links.theirs >= other.start) & (links.theirs < other.stop)]
        return Passage(own, range(theirs.min(), theirs.max() + 1)) if len(theirs) else None

    def doubted(self, found: list[Scored]) -> list[Scored]:
        """Those worth the judge's time."""

        def is_readable(each: Scored) -> bool:
            sides = (self.ours, self.theirs)[: 2 - each.is_summary]
            lengths = map(Side.length, sides, each.passage)
            return all(_LEAST_JUDGED_WORDS <= length <= MOST_WORDS for length in lengths)

        return [each for each in found if _DOUBT[0] < each.odds < _DOUBT[1] and is_readable(each)]

    def second_measures(self, doubted: list[Scored]) -> Measures:
        """Of passages of one step: their first odds, and what the judge makes of them."""
        assert self.opinion
        ask = self.opinion.on_summaries if doubted[0].is_summary else self.opinion.on_passages
        measures = ask(self.ours, self.theirs, [each.passage for each in doubted])
        return {"first": np.array([each.odds for each in doubted]), **measures}

    def _scored(self, passage: Passage, step: str) -> Scored:
        odds = self.weights[step].odds(measure_passage(self.ours, self.theirs, passage))
        return Scored(passage, float(odds), step)

    def _revised(self, found: list[Scored]) -> list[Scored]:
        if not self.opinion or not (doubted := self.doubted(found)):
            return found
        odds = self.weights[f"judged_{doubted[0].step}"].odds(self.second_measures(doubted))
        revised = dict(zip(doubted, odds.tolist(), strict=True))
        return [each._replace(odds=revised.get(each, each.odds)) for each in found]

    def _by_strength(self, found: list[Scored]) -> list[Scored]:
        """A longer passage beats one inside it, unless it is much less sure."""
        return sorted(found, key=lambda each: -self.ours.length(each.passage.ours) * each.score**2)

    def _chosen(self, found: list[Scored]) -> list[Scored]:
        taken = np.zeros(len(self.ours.prose), np.bool_)
        kept = []
        for each in found:
            free = [number for number in each.passage.ours if not taken[number]]
            if self._share(taken, each) < 0.5 and len(own := range(free[0], free[-1] + 1)) == len(
                free
            ):
                taken[own] = True
                kept.append(each._replace(passage=Passage(own, each.passage.theirs)))
        return sorted(kept, key=lambda each: each.passage.place())

    def _share(self, sentences: Flags, found: Scored) -> float:
        own = found.passage.ours
        return float(np.average(sentences[own], weights=self.ours.lengths[own] + 1e-9))


def _nudged(sentences: range, count: int) -> dict[tuple[int, int], range]:
    moves = ((-1, 0), (1, 0), (0, -1), (0, 1))
    moved = {move: range(sentences.start + move[0], sentences.stop + move[1]) for move in moves}
    return {move: each for move, each in moved.items() if 0 <= each.start < each.stop <= count}


def _joined(passages: Iterable[Passage]) -> list[Passage]:
    """Each with those that lie near it in both documents."""
    done: list[Passage] = []
    for passage in sorted(passages, key=Passage.place):
        for at in reversed(range(len(done))[-_JOINED_AMONG:]):
            sides = list(zip(done[at], passage, strict=True))
            if all(max(a.start, b.start) - min(a.stop, b.stop) <= _JOINED_GAP for a, b in sides):
                spans = (range(min(a.start, b.start), max(a.stop, b.stop)) for a, b in sides)
                done[at] = Passage(*spans)
                break
        else:
            done.append(passage)
    return done
