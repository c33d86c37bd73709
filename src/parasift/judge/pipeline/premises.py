"""Choosing the sentences of a text that a model reads beside some claims."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from parasift.judge.pipeline.align import AlignedClaim
from parasift.judge.pipeline.texts import PreparedText

# A sentence that brings a claim's last missing word counts for more than one that is only akin.
_KINSHIP = 0.3
_MOST_PICKS = 6


def choose_premise(claims: Sequence[AlignedClaim], budget: int) -> list[int]:
    """In order, sentences of up to `budget` bytes in all: the whole text, if it fits.

    The claims take turns at choosing the sentence that covers most of their rare words. What room
    is left goes to the neighbours of those, and to other sentences on the same subject.
    """
    text, only = claims[0].other, claims[0].only_passages
    if only is None and text.size <= budget:
        return list(range(len(text.sentences)))
    chosen: set[int] = set()
    for at, needed in _wanted(text, claims):
        if only is None or text.places[at].passage in only:
            for each in (at, *needed):
                if each not in chosen and (text.sizes[each] <= budget or not chosen):
                    chosen.add(each)
                    budget -= text.sizes[each]
                if at not in chosen:
                    break
    return sorted(chosen)


def _wanted(
    text: PreparedText, claims: Sequence[AlignedClaim]
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """The likeliest first, each with the sentences that it is read with."""
    near = [text.positions(claim.support.focus)[0] for claim in claims]
    stems = [_subject(claim) for claim in claims]
    kin = [text.index.matches(*each) for each in zip(stems, near, strict=True)]
    covers = [list(_cover(text, *each)) for each in zip(stems, near, kin, strict=True)]
    if claims[0].pair.is_translated:  # Its words tell little, so what was aligned comes first.
        covers = [
            [*(at for each in claim.support.premises for at in text.positions(each)), *cover]
            for claim, cover in zip(claims, covers, strict=True)
        ]
    picks = list(_in_turns(covers))
    for at in picks:
        yield at, text.context(at)
    akin = list(_in_turns([sorted(each, key=lambda at: (-each[at], at))[:12] for each in kin]))
    # A passage's first sentence mostly names what the rest is about.
    openings = [text.openings[text.places[at].passage] for at in picks]
    count = 2 * len(claims)
    around = (at + step for step in (-1, 1) for at in picks)
    further = (at + step * sign for step in range(2, 9) for sign in (-1, 1) for at in near)
    others = text.openings.values() if claims[0].only_passages else ()
    for at in chain(openings, akin[:count], around, akin[count:], further, others):
        if 0 <= at < len(text.sentences):
            yield at, text.places[at].context


def _subject(claim: AlignedClaim) -> frozenset[str]:
    """A claim's words, with those of its lead-in, or of the question if it has few of its own."""
    stems = claim.sentence.content
    if len(stems) < 4:
        stems |= claim.pair.question_stems
    return stems.union(*(claim.own.sentences[at].content for at in claim.place.context))


def _cover(
    text: PreparedText, stems: frozenset[str], near: int, kin: dict[int, float]
) -> Iterator[int]:
    if not kin:
        yield near
    for _ in range(_MOST_PICKS):
        gains = text.index.matches(stems, near)
        if not gains:
            return
        best = max(sorted(gains), key=lambda at: gains[at] + _KINSHIP * kin.get(at, 0))
        stems -= text.sentences[best].content
        yield best


def _in_turns(lists: list[list[int]]) -> Iterator[int]:
    for turn in range(max(map(len, lists))):
        yield from chain(*(islice(each, turn, turn + 1) for each in lists))
