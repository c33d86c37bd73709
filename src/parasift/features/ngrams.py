"""Counting the n-grams that two sequences share."""

from collections import Counter
from collections.abc import Hashable, Sequence


def ngrams(tokens: Sequence[str], n: int) -> Sequence[Hashable]:
    if n == 1:
        return tokens
    return list(zip(*[tokens[start:] for start in range(n)], strict=False))


def shared_count(first: Sequence[Hashable], second: Sequence[Hashable]) -> int:
    """How many items the two have in common, each occurrence used once."""
    distinct = set(first)
    shared = distinct.intersection(second)
    if len(distinct) == len(first) or not shared:
        return len(shared)
    in_first, in_second = Counter(first), Counter(second)
    return sum(map(min, map(in_first.__getitem__, shared), map(in_second.__getitem__, shared)))


def shared_ngrams(first: Sequence[str], second: Sequence[str], longest: int) -> list[int]:
    """The shared counts of 1-grams, 2-grams and so on, up to `longest`."""
    counts = [0] * longest
    for n in range(1, longest + 1):
        counts[n - 1] = shared_count(ngrams(first, n), ngrams(second, n))
        if counts[n - 1] < 2:  # a longer match would hold two of these
            break
    return counts
