"""Where, in one text, to look for what each sentence of another says.

Each sentence finds its own support, so sentences may be split, merged and moved.
"""

import math
from collections import defaultdict
from dataclasses import dataclass

from parasift.text.reading import Passage, Reading, join

# A text up to this long is read whole as well. Entailment models fade on longer premises.
_WHOLE_CHARACTERS = 450
_PREMISE_CHARACTERS = 900
_MOST_SENTENCES = 4


@dataclass(frozen=True)
class Support:
    claim: Passage
    focus: Passage
    """The fewest sentences that cover the claim's words."""
    premises: list[Passage]
    """Passages that may each entail the claim, the likeliest first."""


def align(premise: Reading, claims: Reading, *, parallel: bool) -> list[Support]:
    """A support for each sentence of `claims`.

    `parallel` texts are expected to say the same in about the same order, so position helps
    where the wording is new. A summary's support may be anywhere.
    """
    sentences = premise.sentences
    if len(sentences) == 1:
        return [Support(claim, sentences[0], sentences) for claim in claims.sentences]
    index = _Index(sentences)
    matches = [index.matches(claim.content) for claim in claims.sentences]
    expected = _expected_places(premise, claims, matches)
    supports = []
    for claim, scores, place in zip(claims.sentences, matches, expected, strict=True):
        best = _nearest_best(scores, place if parallel else None)
        cover = index.cover(claim.content, best)
        choices = [cover, [best]]
        if len(premise.whole.written) <= _WHOLE_CHARACTERS:
            choices.insert(0, list(range(len(sentences))))
        elif parallel:
            choices += [[best - 1, *cover], [*cover, best + 1], [place - 1, place, place + 1]]
        else:
            choices += [[best - 1, best], [0, best]]
        distinct = dict.fromkeys(
            tuple(sorted({at for at in choice if 0 <= at < len(sentences)})) for choice in choices
        )
        premises = [join([sentences[at] for at in choice]) for choice in distinct]
        supports.append(Support(claim, join([sentences[at] for at in sorted(cover)]), premises))
    return supports


class _Index:
    """Which sentences hold each stem. Rare stems weigh more."""

    def __init__(self, sentences: list[Passage]) -> None:
        self.sentences = sentences
        self.holders: dict[str, list[int]] = defaultdict(list)
        for at, sentence in enumerate(sentences):
            for stem in sentence.content:
                self.holders[stem].append(at)

    def matches(self, stems: frozenset[str]) -> dict[int, float]:
        scores: dict[int, float] = defaultdict(float)
        for stem in sorted(stems):
            holders = self.holders.get(stem, [])
            for at in holders:
                scores[at] += 1 / math.sqrt(len(holders))
        return scores

    def cover(self, stems: frozenset[str], best: int) -> list[int]:
        """Add sentences while they bring enough new words: one from next door, two from afar."""
        chosen = [best]
        while len(chosen) < _MOST_SENTENCES:
            stems -= self.sentences[chosen[-1]].content
            gains = {
                at: score + (0.75 if at - 1 in chosen or at + 1 in chosen else 0)
                for at, score in self.matches(stems).items()
            }
            if not gains or max(gains.values()) < 1.4:
                break
            extra = _nearest_best(gains, None)
            if (
                sum(len(self.sentences[at].written) for at in (*chosen, extra))
                > _PREMISE_CHARACTERS
            ):
                break
            chosen.append(extra)
        return chosen


def _nearest_best(scores: dict[int, float], place: int | None) -> int:
    if place is None:
        return max(sorted(scores), key=scores.__getitem__, default=0)

    def merit(at: int) -> float:
        return scores.get(at, 0) + 1 / (1 + abs(at - place))

    return max(sorted({*scores, place}), key=merit)


def _expected_places(
    premise: Reading, claims: Reading, matches: list[dict[int, float]]
) -> list[int]:
    """Each claim's likely sentence, keeping pace with the premise since the last sure match."""
    pace = len(premise.sentences) / len(claims.sentences)
    places, position = [], pace / 2
    for scores in matches:
        place = min(int(position), len(premise.sentences) - 1)
        places.append(place)
        best = _nearest_best(scores, place)
        position = (best + 0.5 if scores.get(best, 0) >= 2 else position) + pace
    return places
