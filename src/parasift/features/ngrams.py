"""Comparing the n-grams of many pairs of token sequences at once."""

from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np


class Overlap(NamedTuple):
    """One pair's figures for 1-grams, 2-grams and so on. All are 0 where a text has no n-gram."""

    shared: list[int]
    """How many n-grams the texts have in common, each occurrence used once."""
    cosines: list[float]
    """The cosine of the texts' vectors of n-gram counts."""


def overlaps(pairs: Sequence[tuple[Sequence[str], Sequence[str]]], longest: int) -> list[Overlap]:
    """Each pair's overlap up to `longest`-grams.

    The distinct n-grams of every pair are numbered by one sort: an n-gram's key is the number of
    its first n − 1 tokens, then the number of its last.
    """
    texts = list(chain.from_iterable(pairs))
    lengths = np.array([len(text) for text in texts], dtype=np.int64)
    total = int(lengths.sum())
    numbers: dict[str, int] = {}
    numbered = map(numbers.setdefault, chain.from_iterable(texts), count())
    tokens = np.fromiter(numbered, dtype=np.int64, count=total)
    text_of = np.repeat(np.arange(len(texts)), lengths)
    ends, is_second = lengths.cumsum()[text_of], text_of % 2

    shared, cosines = np.zeros((2, longest, len(pairs)))
    starts, grams, pair_of = np.arange(total), text_of // 2, np.arange(len(pairs))
    for last in range(longest):
        fits = starts + last < ends[starts]
        starts = starts[fits]
        keys, grams = np.unique(grams[fits] * total + tokens[starts + last], return_inverse=True)
        pair_of = pair_of[keys // total]
        second = np.bincount(grams, is_second[starts])
        first = np.bincount(grams) - second
        shared[last], product, first_square, second_square = (
            np.bincount(pair_of, terms, minlength=len(pairs))
            for terms in (np.minimum(first, second), first * second, first**2, second**2)
        )
        cosines[last] = product / np.sqrt(np.maximum(first_square * second_square, 1))
    return list(map(Overlap, shared.T.astype(int).tolist(), cosines.T.tolist()))
