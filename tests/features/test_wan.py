from dataclasses import replace

import pytest

from parasift.features import wan
from parasift.features.trees import Tree, relation_share, relation_weights
from parasift.text.parses import Token, parse

SOURCE, CANDIDATE = "The dogs chased a cat.", "The dog chased a small cat."


def measured(source, candidate, **choices):
    return wan.features(*parse([source, candidate]), replace(wan.SETTLED, **choices))


def test_the_parser_gives_heads_and_lemmas():
    assert parse([f"\n {SOURCE.replace(' ', '  ')}", ""]) == [
        [
            Token("The", "the", 1, False, True),
            Token("dogs", "dog", 2, False, True),
            Token("chased", "chase", -1, False, True),
            Token("a", "a", 4, False, True),
            Token("cat", "cat", 2, False, False),
            Token(".", ".", 2, True, False),
        ],
        [],
    ]


def test_all_21_from_their_definitions():
    # The trees are chased(dogs(the) cat(a) .) and chased(dog(the) cat(a small) .).
    # The walks are: chased dogs cat . the a; and chased cat dog . a small the.
    source = {"dogs": 1 / 2, "cat": 1 / 3, ".": 1 / 4, "the": 1 / (2 * 5), "a": 1 / (3 * 6)}
    candidate = {
        "cat": 1 / 2,
        "dog": 1 / 3,
        ".": 1 / 4,
        "a": 1 / 10,
        "small": 1 / 12,
        "the": 1 / 21,
    }

    def share(weights, *lost):
        return 1 - sum(weights[word] for word in lost) / sum(weights.values())

    assert measured(SOURCE, CANDIDATE)._asdict() == pytest.approx(
        {
            "unigram_recall": 4 / 6,
            "unigram_precision": 4 / 5,
            "lemma_unigram_precision": 5 / 5,
            "lemma_unigram_recall": 5 / 6,
            "bleu_precision": (4 / 5 * (1 + 1) / (4 + 1) * (0 + 1) / (3 + 1)) ** (1 / 3),
            "bleu_recall": (4 / 6 * (1 + 1) / (5 + 1) * (0 + 1) / (4 + 1)) ** (1 / 3),
            "lemma_bleu_precision": (5 / 5 * (3 + 1) / (4 + 1) * (2 + 1) / (3 + 1)) ** (1 / 3),
            "lemma_bleu_recall": (5 / 6 * (3 + 1) / (5 + 1) * (2 + 1) / (4 + 1)) ** (1 / 3),
            "f_measure": 2 * 4 / (5 + 6),
            "dependency_precision": 3 / 5,
            "dependency_recall": 3 / 6,
            "lemma_dependency_precision": 5 / 5,
            "lemma_dependency_recall": 5 / 6,
            "tree_distance": 2 / 7,
            "lemma_tree_distance": 1 / 7,
            "length_difference": -1,
            "absolute_length_difference": 1,
            "weighted_dependency_precision": share(source, "dogs", "the"),
            "weighted_dependency_recall": share(candidate, "dog", "the", "small"),
            "lemma_weighted_dependency_precision": 1,
            "lemma_weighted_dependency_recall": share(candidate, "small"),
        }
    )


def test_each_open_choice():
    texts = "The dogs chased a cat.", "A cat chased the dogs."
    assert measured(*texts).unigram_precision == 1
    assert measured(*texts, lower_case=False).unigram_precision == 3 / 5
    assert measured(*texts, lower_case=False, tokens="parser").unigram_precision == 4 / 6
    assert measured(*texts, tokens="white space").unigram_precision == 3 / 5
    assert measured(*texts, smooth_bleu=False).bleu_precision == 0
    assert measured(SOURCE, CANDIDATE, punctuation_nodes=False).tree_distance == 2 / 6


def test_empty_texts():
    def not_zero(*texts):
        return {name: value for name, value in measured(*texts)._asdict().items() if value}

    assert not_zero("", " ") == {}
    assert not_zero("", SOURCE) == {
        "tree_distance": 1,
        "lemma_tree_distance": 1,
        "length_difference": -5,
        "absolute_length_difference": 5,
    }
    assert not_zero(SOURCE, "")["tree_distance"] == 6


def test_a_copy_too_short_for_trigrams_has_full_bleu():
    assert measured("Go home", "Go home", smooth_bleu=False).bleu_recall == 1


def test_relations_are_a_set():
    assert relation_share(Tree("abbc", [-1, 0, 0, 0]), Tree("ab", [-1, 0])) == 1 / 2


def test_each_sentence_is_weighted_from_its_own_root():
    assert relation_weights([-1, 0, 3, -1, 3, 4]) == [1 / 2, 1 / 3, 1 / 2, 1 / (2 * 4)]


def test_a_deep_tree_is_weighted_without_recursion():
    weights = relation_weights(range(-1, 49_999))
    assert sum(weights) == pytest.approx(1 - 1 / 50_000)


def test_children_of_a_dropped_node_move_up():
    tree = Tree("a,;bc", [-1, 0, 1, 2, 2])
    assert tree.without([False, True, True, False, False]) == (["a", "b", "c"], [-1, 0, 0])


@pytest.mark.parametrize("text", ["(" * 12_000, "a\0b \ud800 c", "他走了。 🙂"], ids=range(3))
def test_odd_texts_lose_no_character(text):
    tokens = parse([text])[0]
    assert sum(len(token.text) for token in tokens) == len(text.replace(" ", ""))
