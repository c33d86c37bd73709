"""Dependency trees, and the overlap of their head–modifier relations."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from parasift.text.parses import ROOT


class Tree(NamedTuple):
    """An ordered forest. Node i has `labels[i]` and hangs from node `heads[i]`, or from `ROOT`.

    Siblings stand in the order of their numbers.
    """

    labels: Sequence[str]
    heads: Sequence[int]

    def without(self, dropped: Sequence[bool]) -> "Tree":
        """The forest less the marked nodes, whose children move up to the nearest node left."""
        kept = [node for node, drop in enumerate(dropped) if not drop]
        renumbered = {ROOT: ROOT} | {node: number for number, node in enumerate(kept)}
        for node in kept:
            passed, head = [], self.heads[node]
            while head not in renumbered:
                passed.append(head)
                head = self.heads[head]
            renumbered |= dict.fromkeys(passed, renumbered[head])
        return Tree([self.labels[n] for n in kept], [renumbered[self.heads[n]] for n in kept])


def relations(tree: Tree) -> list[tuple[str, str]]:
    """The (head, modifier) label pairs, in the order of their modifiers."""
    labels = tree.labels
    return [(labels[head], labels[node]) for node, head in enumerate(tree.heads) if head != ROOT]


def relation_weights(heads: Sequence[int]) -> list[float]:
    """For each relation, the product of its two nodes' weights.

    A node weighs 1 / its place in a breadth-first walk of its sentence that takes the larger of
    two sibling subtrees first, and the earlier of two equal ones.
    """
    children = defaultdict(list)
    for node, head in enumerate(heads):
        children[head].append(node)
    top_down = list(children[ROOT])
    for node in top_down:
        top_down += children[node]
    sizes = [1] * len(heads)
    for node in reversed(top_down):
        if heads[node] != ROOT:
            sizes[heads[node]] += sizes[node]

    places = [0] * len(heads)
    for root in children[ROOT]:
        waiting, place = deque([root]), 0
        while waiting:
            node = waiting.popleft()
            places[node] = place = place + 1
            waiting += sorted(children[node], key=sizes.__getitem__, reverse=True)
    return [1 / (places[head] * places[node]) for node, head in enumerate(heads) if head != ROOT]


def relation_share(tree: Tree, other: Tree) -> float:
    """The share of the tree's distinct relations that the other has too; 0 if it has none."""
    own = set(relations(tree))
    return len(own.intersection(relations(other))) / len(own) if own else 0.0


def weighted_relation_share(tree: Tree, other: Tree) -> float:
    """The share of the tree's relation weight on relations that the other has too, or 0."""
    weights = relation_weights(tree.heads)
    theirs = set(relations(other))
    kept = (weight for link, weight in zip(relations(tree), weights, strict=True) if link in theirs)
    return sum(kept) / sum(weights) if weights else 0.0
