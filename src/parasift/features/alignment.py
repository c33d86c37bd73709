"""Where, in one text, to look for what each sentence of another says.

Each sentence finds its own support, so sentences may be split, merged and moved.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from parasift.text.reading import Passage, Reading, join
from parasift.text.word_set import word_set

# A text up to this long is read whole as well. Entailment models fade on longer premises.
_WHOLE_CHARACTERS = 450
_PREMISE_CHARACTERS = 900
# Two parallel texts this short are compared as they are, however many sentences they have.
_ONE_CLAIM_CHARACTERS = 280
_MOST_SENTENCES = 4
# Of the sentences that hold a very common word, only this many are looked at, the nearest.
# Where there are over a hundred claims it falls, so that time grows only with the length.
_MOST_HOLDERS, _FEWEST_HOLDERS = 60, 8
# By likeness, a sentence is part of the focus if its cosine is this near to the best.
_NEARLY_AS_LIKE = 0.08
_POINTERS = word_set("he she they it his her their its him them this these i we")


@dataclass(slots=True, eq=False)
class Premises:
    """Passages of one text. Each is put together only if it is asked for, as most never are."""

    _text: list[Passage]
    _choices: tuple[tuple[int, ...], ...] = ((0,),)

    def __len__(self) -> int:
        return len(self._choices)

    def __getitem__(self, at: int) -> Passage:
        return join([self._text[sentence] for sentence in self._choices[at]])

    def __iter__(self) -> Iterator[Passage]:
        return map(self.__getitem__, range(len(self)))

    @property
    def sentences(self) -> list[Passage]:
        """Those in any of the passages."""
        if len(self._text) == 1:
            return self._text
        return [self._text[at] for at in set().union(*self._choices)]


@dataclass(slots=True, eq=False)
class Support:
    claim: Passage
    focus: Passage
    """The fewest sentences that cover the claim's words."""
    premises: Premises
    """Passages that may each entail the claim, the likeliest first."""
    is_whole: bool = False
    """Whether the claim and its support are the two texts themselves."""


def align(premise: Reading, claims: Reading, *, parallel: bool) -> list[Support]:
    """A support for each sentence of `claims`.

    `parallel` texts are expected to say the same in about the same order, so position helps
    where the wording is new. A summary's support may be anywhere.
    """
    sentences = premise.sentences
    if parallel and _is_one_claim(premise) and _is_one_claim(claims):
        return [Support(claims.whole, premise.whole, Premises([premise.whole]), is_whole=True)]
    if len(sentences) == 1:
        return [Support(claim, sentences[0], Premises(sentences)) for claim in claims.sentences]
    index = SentenceIndex(sentences, len(claims.sentences))
    pace = len(sentences) / len(claims.sentences)
    matches = [
        index.matches(claim.content, int((at + 0.5) * pace))
        for at, claim in enumerate(claims.sentences)
    ]
    if parallel:
        matches = _contested(matches)
    places = _expected_places(matches, len(sentences))
    supports = []
    for claim, scores, place in zip(claims.sentences, matches, places, strict=True):
        best = _best(scores, place if parallel else None)
        cover = index.cover(claim.content, best)
        short = len(premise.whole.written) <= _WHOLE_CHARACTERS
        whole = [list(range(len(sentences)))] if short else []
        if parallel:
            choices = [cover, [best - 1, *cover], [*cover, best + 1], [place]]
            # The longer ones are for what "it" or "that one" refers to.
            choices += whole or [[best - 2, best - 1, *cover]]
        else:
            choices = whole or [index.widened(claim.content, cover, scores)]
        distinct = dict.fromkeys(
            tuple(sorted({at for at in choice if 0 <= at < len(sentences)})) for choice in choices
        )
        premises = Premises(sentences, tuple(distinct))
        supports.append(Support(claim, join([sentences[at] for at in sorted(cover)]), premises))
    return supports


def align_by_likeness(
    premise: Reading, claims: Reading, cosines: NDArray[np.float32]
) -> list[Support]:
    """For texts that share no words. `cosines` has a row for each claim."""
    supports = []
    for claim, row in zip(claims.sentences, cosines, strict=True):
        likest = np.argsort(-row, kind="stable")[:_MOST_SENTENCES].tolist()
        close = [at for at in likest[:2] if row[at] >= row.max() - _NEARLY_AS_LIKE]
        focus = join([premise.sentences[at] for at in sorted(close)])
        choices = tuple((at,) for at in likest)
        supports.append(Support(claim, focus, Premises(premise.sentences, choices)))
    return supports


def _is_one_claim(text: Reading) -> bool:
    return len(text.sentences) == 1 or len(text.whole.written) <= _ONE_CLAIM_CHARACTERS


class SentenceIndex:
    """Which sentences hold each stem. Rare stems weigh more."""

    def __init__(self, sentences: list[Passage], claims: int) -> None:
        self.sentences = sentences
        self.most = max(_FEWEST_HOLDERS, _MOST_HOLDERS * 100 // max(claims, 100))
        self.holders: dict[str, list[int]] = defaultdict(list)
        for at, sentence in enumerate(sentences):
            for stem in sentence.content:
                self.holders[stem].append(at)

    def matches(self, stems: frozenset[str], near: int) -> dict[int, float]:
        scores: dict[int, float] = {}
        for stem in sorted(filter(self.holders.__contains__, stems)):
            holders = self.holders[stem]
            weight = 1 / math.sqrt(len(holders))
            if len(holders) > self.most:
                middle = bisect_left(holders, near) - self.most // 2
                first = max(0, min(middle, len(holders) - self.most))
                holders = holders[first : first + self.most]
            for at in holders:
                scores[at] = scores.get(at, 0) + weight
        return scores

    def cover(self, stems: frozenset[str], best: int) -> list[int]:
        """Add sentences while they bring enough new words: one from next door, two from afar."""
        chosen = [best]
        while len(chosen) < _MOST_SENTENCES:
            stems -= self.sentences[chosen[-1]].content
            gains = self.matches(stems, best)
            for at in {each + step for each in chosen for step in (-1, 1)} & gains.keys():
                gains[at] += 0.75
            if not gains or max(gains.values()) < 1.4:
                break
            longer = [*chosen, _best(gains, None)]
            if sum(len(self.sentences[at].written) for at in longer) > _PREMISE_CHARACTERS:
                break
            chosen = longer
        return chosen

    def widened(
        self, stems: frozenset[str], cover: list[int], scores: dict[int, float]
    ) -> list[int]:
        """The cover, with whatever else may bear on the claim, as far as there is room.

        That is the sentences with its other words, and those that pronouns point to. If some of
        its words are nowhere, it may sum up the opening, or any sentence on its subject.
        """
        wanted = list(cover)
        stems = stems.difference(*(self.sentences[at].content for at in cover))
        while len(wanted) < 2 * _MOST_SENTENCES and (gains := self.matches(stems, cover[0])):
            wanted.append(max(sorted(gains), key=lambda at: (gains[at], scores.get(at, 0))))
            stems -= self.sentences[wanted[-1]].content
        wanted += [at - 1 for at in cover if at and _points_back(self.sentences[at])]
        if stems:
            wanted += [0, *sorted(scores, key=lambda at: (-scores[at], at)), 1]
        chosen: list[int] = []
        room = _PREMISE_CHARACTERS
        for at in dict.fromkeys(wanted):
            if len(self.sentences[at].written) <= room or not chosen:
                chosen.append(at)
                room -= len(self.sentences[at].written)
        return chosen


def _points_back(sentence: Passage) -> bool:
    return not _POINTERS.isdisjoint(sentence.words.keys[:8])


def _best(scores: dict[int, float], place: int | None) -> int:
    if place is None:
        return max(sorted(scores), key=scores.__getitem__, default=0)
    # Nearness adds 1 at most, so it can't save a score that is further than that from the best.
    least = max(scores.values(), default=0) - 1.001
    contenders = [at for at, score in scores.items() if score > least]
    return max(
        sorted({*contenders, place}), key=lambda at: scores.get(at, 0) + 1 / (1 + abs(at - place))
    )


def _contested(matches: list[dict[int, float]]) -> list[dict[int, float]]:
    """Mark a match down where another claim matches that sentence better."""
    highest: dict[int, float] = defaultdict(float)
    for scores in matches:
        for at, score in scores.items():
            if score > highest[at]:
                highest[at] = score
    return [
        {at: score * math.sqrt(score / highest[at]) for at, score in scores.items()}
        for scores in matches
    ]


def _expected_places(matches: list[dict[int, float]], sentences: int) -> list[int]:
    """Each claim's likely sentence, at an even pace between the claims that match one clearly."""
    anchors = {-0.5: -0.5}
    for at, scores in enumerate(matches):
        first, second, *_ = [*sorted(scores.values(), reverse=True), 0, 0]
        if first >= max(1.5, 1.5 * second):
            anchors[at] = _best(scores, None)
    anchors[len(matches) - 0.5] = sentences - 0.5
    places = np.interp(range(len(matches)), list(anchors), list(anchors.values()))
    return [min(max(round(place), 0), sentences - 1) for place in places.tolist()]
