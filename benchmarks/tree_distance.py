"""Tree edit distance against `apted` and `zss`, on the parses of MSRP's training pairs.

    python benchmarks/tree_distance.py ../shared/data/msrp

Every time is of one core. Ours includes laying out the trees, and leaves out compiling, which is
shown apart. The other two get their trees ready-made. Exits 1 if any distance differs.
"""

import argparse
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import zss
from apted import APTED
from apted.helpers import Tree as AptedTree

from parasift.features.tree_distance import tree_distance
from parasift.features.trees import Tree
from parasift.papers.corpora import read_msrp
from parasift.text.parses import parse


def linked(tree: Tree) -> AptedTree:
    nodes = [AptedTree(label) for label in (*tree.labels, "")]
    for node, head in enumerate(tree.heads):
        nodes[head].children.append(nodes[node])
    return nodes[-1]


def apted_distance(first: AptedTree, second: AptedTree) -> int:
    return APTED(first, second).compute_edit_distance()


def zss_distance(first: AptedTree, second: AptedTree) -> int:
    return zss.simple_distance(
        first, second, lambda node: node.children, lambda node: [node.name], lambda a, b: a != b
    )


def timed(distance: Callable[[Any, Any], int], trees: Sequence[Any]) -> tuple[list[int], float]:
    start = time.process_time()
    distances = list(map(distance, trees[::2], trees[1::2]))
    return distances, len(distances) / (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("msrp", type=Path)
    parser.add_argument("--pairs", type=int, default=500)
    arguments = parser.parse_args()
    pairs = read_msrp(arguments.msrp)[0].pairs[: arguments.pairs]
    parses = parse([text for pair in pairs for text in (pair.source, pair.candidate)])
    trees = [Tree([t.text.lower() for t in tokens], [t.head for t in tokens]) for tokens in parses]

    print(f"{len(pairs)} pairs, {sum(map(len, parses)) / len(parses):.1f} nodes a tree")
    print(f"compiling: {1 / timed(tree_distance, trees[:2])[1]:.1f} s")
    ours, our_rate = timed(tree_distance, trees * 20)
    print(f"parasift: {our_rate:,.0f} pairs a second")
    for name, distance in (("apted", apted_distance), ("zss", zss_distance)):
        theirs, rate = timed(distance, list(map(linked, trees)))
        print(f"{name}: {rate:,.0f} pairs a second; parasift is {our_rate / rate:,.0f} times that")
        if theirs != ours[: len(pairs)]:
            sys.exit(f"The distances differ from {name}'s.")
    print("All distances agree.")


if __name__ == "__main__":
    main()
