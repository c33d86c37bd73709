"""Ordered tree edit distance (Zhang and Shasha 1989). Inserting, deleting and renaming cost 1.

Numba compiles it once in each process: its disk cache holds pickles, so it stays off.
"""

import logging

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from parasift.errors import MissingExtraError
from parasift.features.trees import Tree

try:
    from numba import njit
except ImportError as error:
    raise MissingExtraError("Tree edit distance", "syntax") from error

# The algorithm keeps two tables of 4 bytes for each pair of nodes: 200 MB at this limit.
MAX_NODE_PAIRS = 25_000_000
# Its steps grow with the trees' depth as well, up to the fourth power of their size.
MAX_STEPS = 2_000_000_000

_Ints = NDArray[np.int32]
_log = logging.getLogger(__name__)


def tree_distance(first: Tree, second: Tree) -> int:
    """The fewest edits that turn one forest into the other.

    Past either limit above it logs a warning and gives a lower bound: the larger Levenshtein
    distance between the labels in postorder and between the labels in preorder.
    """
    codes: dict[str, int] = {}
    labels_a, labels_b = (
        np.array([codes.setdefault(label, len(codes)) for label in tree.labels], dtype=np.int32)
        for tree in (first, second)
    )
    heads_a, heads_b = np.array(first.heads, dtype=np.int32), np.array(second.heads, dtype=np.int32)
    # Mirroring both trees keeps their distance, and can cut the steps by orders of magnitude.
    layouts = [
        (_lay_out(labels_a, heads_a, mirrored), _lay_out(labels_b, heads_b, mirrored))
        for mirrored in (False, True)
    ]
    (a, steps_a), (b, steps_b) = min(layouts, key=lambda pair: pair[0][1] * pair[1][1])
    if len(heads_a) * len(heads_b) <= MAX_NODE_PAIRS and steps_a * steps_b <= MAX_STEPS:
        return int(_zhang_shasha(a, b))
    _log.warning(
        "Trees of %d and %d nodes are too large for the exact edit distance: "
        "using its lower bound, the edit distance of their words in tree order.",
        len(heads_a),
        len(heads_b),
    )
    return max(Levenshtein.distance(a[0].tolist(), b[0].tolist()) for (a, _), (b, _) in layouts)


@njit(nogil=True)
def _lay_out(labels: _Ints, heads: _Ints, mirrored: bool) -> tuple[_Ints, int]:
    """The forest under one more root, in postorder, and the summed size of its key roots' trees.

    The rows are each node's label, its leftmost leaf, and whether it is a key root: one that is
    not its parent's first child.
    """
    top = len(heads)
    links = np.empty((3, top + 1), dtype=np.int32)
    first_child, next_sibling, entered_at = links[0], links[1], links[2]
    for node in range(top + 1):
        first_child[node] = next_sibling[node] = entered_at[node] = -1
    for step in range(top):
        node = step if mirrored else top - 1 - step
        head = top if heads[node] < 0 else heads[node]
        next_sibling[node] = first_child[head]
        first_child[head] = node

    layout = np.empty((3, top + 1), dtype=np.int32)
    node, place, steps = top, 0, 0
    while True:
        if entered_at[node] < 0:
            entered_at[node] = place
            if first_child[node] >= 0:
                node = first_child[node]
                continue
        head = top if node == top or heads[node] < 0 else heads[node]
        is_key = first_child[head] != node
        layout[0, place] = -1 if node == top else labels[node]
        layout[1, place] = entered_at[node]
        layout[2, place] = is_key
        place += 1
        if is_key:
            steps += place - entered_at[node]
        if node == top:
            return layout, steps
        node = next_sibling[node] if next_sibling[node] >= 0 else head


@njit(nogil=True)
def _zhang_shasha(a: _Ints, b: _Ints) -> int:
    size_a, size_b = a.shape[1], b.shape[1]
    trees = np.empty((size_a, size_b), dtype=np.int32)
    # forests[i + 1, j + 1]: from a's nodes start_a … i to b's nodes start_b … j.
    forests = np.empty((size_a + 1, size_b + 1), dtype=np.int32)
    for key_a in range(size_a):
        if not a[2, key_a]:
            continue
        start_a = a[1, key_a]
        for key_b in range(size_b):
            if not b[2, key_b]:
                continue
            start_b = b[1, key_b]
            for j in range(start_b, key_b + 2):
                forests[start_a, j] = j - start_b
            for i in range(start_a, key_a + 1):
                leaf_a = a[1, i]
                cost = i + 1 - start_a
                forests[i + 1, start_b] = cost
                for j in range(start_b, key_b + 1):
                    leaf_b = b[1, j]
                    cost = min(cost, forests[i, j + 1]) + 1
                    if leaf_a == start_a and leaf_b == start_b:
                        cost = min(cost, forests[i, j] + (a[0, i] != b[0, j]))
                        trees[i, j] = cost
                    else:
                        cost = min(cost, forests[leaf_a, leaf_b] + trees[i, j])
                    forests[i + 1, j + 1] = cost
    return int(trees[size_a - 1, size_b - 1])
