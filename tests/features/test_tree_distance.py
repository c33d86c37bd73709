import random

import pytest
import zss
from apted import APTED
from apted.helpers import Tree as Node

from parasift.features import tree_distance as module
from parasift.features.tree_distance import tree_distance
from parasift.features.trees import Tree


def random_forest(rng):
    """Of any shape, with crossing arcs, and with one root, several or none."""
    order = list(range(rng.randrange(15)))
    rng.shuffle(order)
    reach = rng.choice([1, 2, 4, 20])
    heads = [0] * len(order)
    for at, node in enumerate(order):
        heads[node] = rng.choice([-1, *order[:at]][-reach:])
    return Tree(rng.choices("abcd", k=len(order)), heads)


def random_pairs(count):
    rng = random.Random(0)
    return [(random_forest(rng), random_forest(rng)) for _ in range(count)]


def linked(tree):
    nodes = [Node(label) for label in (*tree.labels, "top")]
    for node, head in enumerate(tree.heads):
        nodes[head].children.append(nodes[node])
    return nodes[-1]


def chain(length):
    return Tree([str(node) for node in range(length)], list(range(-1, length - 1)))


def comb(side_of_tooth):
    """A spine with a leaf on each node, to the left (-1) or the right (1)."""
    length = len(side_of_tooth)
    heads = [0] * (2 * length)
    head = -1
    for level, side in enumerate(side_of_tooth):
        spine, tooth = 2 * level + (side < 0), 2 * level + (side > 0)
        heads[spine] = heads[tooth] = head
        head = spine
    return Tree([str(node) for node in range(len(heads))], heads)


def renamed(tree, *nodes):
    return tree._replace(labels=["new" if n in nodes else x for n, x in enumerate(tree.labels)])


def test_equals_zss_and_apted_on_random_forests():
    for pair in random_pairs(400):
        first, second = map(linked, pair)
        by_zss = zss.simple_distance(
            first, second, lambda node: node.children, lambda node: [node.name], lambda a, b: a != b
        )
        assert tree_distance(*pair) == by_zss == APTED(first, second).compute_edit_distance()


def test_the_same_words_in_another_shape():
    assert tree_distance(Tree("abc", [-1, 0, 1]), Tree("abc", [-1, 0, 0])) == 2


def test_very_deep_trees_are_exact(caplog):
    assert tree_distance(chain(200_000), chain(3)) == 199_997
    assert tree_distance(chain(3000), renamed(chain(2990), 5, 70)) == 12
    for side in (-1, 1):  # one of these takes 10^12 steps unless it is mirrored
        tree = comb([side] * 1000)
        assert tree_distance(tree, renamed(tree, 3, 500, 1500)) == 3
    assert not caplog.records


@pytest.mark.parametrize("tree", [chain(50_000), comb([-1, 1] * 600)], ids=["nodes", "steps"])
def test_past_the_limits_it_warns_and_gives_a_bound(tree, caplog):
    assert tree_distance(tree, renamed(tree, 3, 500, 1500)) == 3
    assert "lower bound" in caplog.text


def test_the_bound_is_never_above_the_distance(monkeypatch):
    pairs = random_pairs(300)
    exact = [tree_distance(*pair) for pair in pairs]
    monkeypatch.setattr(module, "MAX_STEPS", 0)
    bounds = [tree_distance(*pair) for pair in pairs]
    assert all(bound <= distance for bound, distance in zip(bounds, exact, strict=True))
    assert 0.8 < sum(bounds) / sum(exact) < 1
