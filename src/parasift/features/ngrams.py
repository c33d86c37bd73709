"""Comparing the n-grams of many pairs of token sequences at once."""

from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Three numbers of this many bits make one key.
_BITS = 21


class Overlaps(NamedTuple):
    """A row for each pair, with a column for 1-grams, 2-grams and so on.

    Both figures are 0 where a text has no n-gram.
    """

    shared: NDArray[np.int64]
    """How many n-grams the texts have in common, each occurrence used once."""
    cosines: NDArray[np.float64]
    """The cosine of the texts' vectors of n-gram counts."""


def overlaps(pairs: Sequence[tuple[Sequence[str], Sequence[str]]], longest: int) -> Overlaps:
    """Each pair's overlap up to `longest`-grams, for at most two million tokens in all.

    One sort brings each pair's equal n-grams together: an n-gram's key is the number of its first
    n − 1 tokens, then the number of its last, then its place. An n-gram that a pair has only once
    starts no longer one that it has twice, so it is followed no further.
    """
    texts = list(chain.from_iterable(pairs))
    lengths = np.fromiter(map(len, texts), dtype=np.int64, count=len(texts))
    total = int(lengths.sum())
    if total >> _BITS:
        raise ValueError(f"{total:,} tokens are too many to compare at once.")
    numbers: dict[str, int] = {}
    numbered = map(numbers.setdefault, chain.from_iterable(texts), count())
    tokens = np.fromiter(numbered, dtype=np.int64, count=total)
    text_of = np.repeat(np.arange(len(texts)), lengths)
    room = lengths.cumsum()[text_of] - np.arange(total)

    shared, cosines = np.zeros((2, longest, len(pairs)))
    starts, grams = np.arange(total), text_of >> 1
    for last in range(longest):
        keys = np.sort((grams << _BITS | tokens[starts + last]) << _BITS | starts)
        starts = keys & (1 << _BITS) - 1
        is_first = np.diff(keys >> _BITS, prepend=-1) > 0
        grams, homes = is_first.cumsum() - 1, text_of[starts]
        counts = np.bincount(grams)
        second = np.bincount(grams, homes & 1)
        first = counts - second
        pair_of = homes[is_first] >> 1
        shared[last], product, *repeats = (
            np.bincount(pair_of, terms, minlength=len(pairs))
            for terms in (
                np.minimum(first, second),
                first * second,
                first**2 - first,
                second**2 - second,
            )
        )
        squares = np.maximum(lengths - last, 0).reshape(-1, 2).T + repeats
        cosines[last] = product / np.sqrt(np.maximum(squares[0] * squares[1], 1))
        followed = np.flatnonzero((counts[grams] > 1) & (room[starts] > last + 1))
        starts, grams = starts[followed], grams[followed]
    return Overlaps(shared.T.astype(np.int64), cosines.T)
