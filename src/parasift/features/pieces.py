"""Cutting two very long texts at places that correspond, to align them in linear time."""

from collections import Counter
from collections.abc import Sequence
from itertools import count, pairwise
from typing import Any

from rapidfuzz.distance import Editops, Levenshtein

# A source of up to this many words is aligned whole, and so with the fewest edits.
_MOST_WORDS = 3000
_PIECE_WORDS = 1000
_CUT_WINDOW = 200


def pieces(source: Sequence[str], candidate: Sequence[str]) -> list[tuple[slice, slice]]:
    """Stretches of the two that together make them up, in order.

    A cut lies at a word that each text has once, or where there is none, at an even pace.
    """
    cuts = [(0, 0)]
    if len(source) > _MOST_WORDS:
        in_source, in_candidate = Counter(source), Counter(candidate)
        places = dict(zip(candidate, count()))
        for start in range(_PIECE_WORDS, len(source) - _CUT_WINDOW, _PIECE_WORDS):
            old, new = cuts[-1]
            window = enumerate(source[start : start + _CUT_WINDOW], start)
            anchors = sorted(
                (places[word], at)
                for at, word in window
                if in_source[word] == in_candidate[word] == 1 and places[word] >= new
            )
            even = new + (len(candidate) - new) * (start - old) // (len(source) - old)
            # The middle one, as some words are shared by chance.
            cuts.append(anchors[len(anchors) // 2][::-1] if len(anchors) > 2 else (start, even))
    cuts.append((len(source), len(candidate)))
    return [(slice(a, c), slice(b, d)) for (a, b), (c, d) in pairwise(cuts)]


def word_edits(source: Sequence[str], candidate: Sequence[str]) -> Editops:
    """The fewest edits that turn each piece of the source into the candidate's."""
    if len(source) <= _MOST_WORDS:
        return Levenshtein.editops(source, candidate)
    edits: list[Any] = [
        (edit.tag, old.start + edit.src_pos, new.start + edit.dest_pos)
        for old, new in pieces(source, candidate)
        for edit in Levenshtein.editops(source[old], candidate[new])
    ]
    return Editops(edits, len(source), len(candidate))
