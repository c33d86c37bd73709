"""How much of a source's wording a rewrite keeps."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from parasift.text.cleaning import fold

_SAME_SHAPE = [set(group) for group in ("0Oo", "1Il", "1i")]


def is_copy(source: str, candidate: str) -> bool:
    """Whether two cleaned texts differ only in case, accents, punctuation, space or shape."""
    first, second = ("".join(filter(str.isalnum, text)) for text in (source, candidate))
    if fold(first) == fold(second):
        return True
    return len(first) == len(second) and all(
        fold(one) == fold(other) or any({one, other} <= group for group in _SAME_SHAPE)
        for one, other in zip(first, second, strict=True)
    )


def rewording(source: Sequence[str], candidate: Sequence[str]) -> float:
    """1 - (u + b) / 2, from 0 for the source's own wording to 1 for none of it.

    u and b are the shares of the candidate's words, and of its adjacent pairs of words, that the
    source has too, each used once. A single word has only u. An empty candidate gets 0.
    """
    if not candidate:
        return 0.0
    kept = [(Counter(source) & Counter(candidate)).total() / len(candidate)]
    if len(candidate) > 1:
        pairs = Counter(pairwise(source)) & Counter(pairwise(candidate))
        kept.append(pairs.total() / (len(candidate) - 1))
    return 1 - sum(kept) / len(kept)


def copied_runs(
    source: Sequence[str], candidate: Sequence[str], length: int
) -> tuple[list[int], list[int]]:
    """The positions, in each text, of the words in any shared run of `length` words or more."""

    def runs(words: Sequence[str]) -> list[int]:
        return [hash(tuple(words[at : at + length])) for at in range(len(words) - length + 1)]

    def covered(own: list[int], other: set[int]) -> list[int]:
        positions: list[int] = []
        for at, run in enumerate(own):
            if run in other:
                positions += range(max(at, positions[-1] + 1 if positions else 0), at + length)
        return positions

    in_source, in_candidate = runs(source), runs(candidate)
    return covered(in_source, set(in_candidate)), covered(in_candidate, set(in_source))


def substitutions(
    source: Sequence[str], candidate: Sequence[str]
) -> tuple[list[tuple[int, int]], int]:
    """The positions of words replaced in place, and how many words were added, dropped or moved."""
    replaced, restructured = [], 0
    in_source = set(source)
    for edit in Levenshtein.editops(source, candidate):
        if edit.tag == "replace" and candidate[edit.dest_pos] not in in_source:
            replaced.append((edit.src_pos, edit.dest_pos))
        else:
            restructured += 1
    return replaced, restructured
