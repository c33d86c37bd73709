"""The features of Wan, Dras, Dale and Paris 2006: the 17 of its figure 2, then section 5.3's four.

The source is the paper's first sentence. As there, a precision is a share of the source and a
recall is a share of the candidate.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from parasift.features.ngrams import overlaps
from parasift.features.trees import Tree, relation_share, weighted_relation_share
from parasift.text.parses import Token

_BLEU_ORDER = 3


class Features(NamedTuple):
    """A `lemma_` feature is its namesake with each word replaced by its lemma.

    Precisions, recalls and `f_measure` lie in 0–1, and are 0 if a text is empty.
    """

    unigram_recall: float
    """Shared words, each occurrence used once / the candidate's words."""
    unigram_precision: float
    """Shared words / the source's words."""
    lemma_unigram_precision: float
    lemma_unigram_recall: float
    bleu_precision: float
    """The geometric mean of the source's 1-, 2- and 3-gram precisions; see `Choices`."""
    bleu_recall: float
    """The same for the candidate."""
    lemma_bleu_precision: float
    lemma_bleu_recall: float
    f_measure: float
    """The harmonic mean of unigram precision and recall."""
    dependency_precision: float
    """Shared (head, modifier) pairs / the source's distinct pairs; 0 if it has none."""
    dependency_recall: float
    """The same for the candidate."""
    lemma_dependency_precision: float
    lemma_dependency_recall: float
    tree_distance: float
    """Tree edit distance / the candidate's nodes (1 if it is empty). From 0 up; it can pass 1."""
    lemma_tree_distance: float
    length_difference: float
    """The source's words − the candidate's words. Any whole number; an empty text has 0 words."""
    absolute_length_difference: float
    """The same without its sign."""
    weighted_dependency_precision: float
    """The share of the source's relation weight on shared pairs: see `trees.relation_weights`."""
    weighted_dependency_recall: float
    """The same for the candidate."""
    lemma_weighted_dependency_precision: float
    lemma_weighted_dependency_recall: float


@dataclass(frozen=True)
class Choices:
    """What the paper leaves open. The defaults won a cross-validation on MSRP's training split."""

    tokens: Literal["white space", "parser", "parser, no punctuation"] = "parser, no punctuation"
    lower_case: bool = True
    punctuation_nodes: bool = True
    smooth_bleu: bool = True
    """Add 1 to both terms of the 2- and 3-gram precisions. There is never a brevity penalty."""


SETTLED = Choices()


def numbered(*numbers: int) -> tuple[str, ...]:
    """The names of the features that the paper calls by these numbers; 18–21 are the weighted."""
    return tuple(Features._fields[number - 1] for number in numbers)


def features(
    source: Sequence[Token], candidate: Sequence[Token], choices: Choices = SETTLED
) -> Features:
    values: dict[str, float] = {}
    for prefix, lemmas in (("", False), ("lemma_", True)):
        views = [_view(tokens, lemmas, choices) for tokens in (source, candidate)]
        compared = _compare(views[0], views[1], choices.smooth_bleu)
        values |= {prefix + name: value for name, value in compared.items()}
        if not lemmas:
            difference = len(views[0].words) - len(views[1].words)
    precision, recall = values["unigram_precision"], values["unigram_recall"]
    return Features(
        f_measure=2 * precision * recall / (precision + recall) if precision else 0.0,
        length_difference=difference,
        absolute_length_difference=abs(difference),
        **values,
    )


class _View(NamedTuple):
    words: list[str]
    tree: Tree


def _view(tokens: Sequence[Token], lemmas: bool, choices: Choices) -> _View:
    labels = [token.lemma if lemmas else token.text for token in tokens]
    if choices.lower_case:
        labels = [label.lower() for label in labels]
    labelled = list(zip(labels, tokens, strict=True))
    if choices.tokens == "white space":
        words = "".join(label + " " * token.space_after for label, token in labelled).split()
    elif choices.tokens == "parser":
        words = labels
    else:
        words = [label for label, token in labelled if not token.is_punctuation]
    tree = Tree(labels, [token.head for token in tokens])
    if not choices.punctuation_nodes:
        tree = tree.without([token.is_punctuation for token in tokens])
    return _View(words, tree)


def _compare(source: _View, candidate: _View, smooth: bool) -> dict[str, float]:
    from parasift.features.tree_distance import tree_distance  # needs the `syntax` extra

    shared = overlaps([(source.words, candidate.words)], _BLEU_ORDER).shared[0].tolist()
    edits = tree_distance(source.tree, candidate.tree)
    values = {"tree_distance": edits / max(len(candidate.tree.heads), 1)}
    for side, own, other in (("precision", source, candidate), ("recall", candidate, source)):
        values[f"unigram_{side}"] = shared[0] / max(len(own.words), 1)
        values[f"bleu_{side}"] = _bleu(shared, len(own.words), smooth)
        values[f"dependency_{side}"] = relation_share(own.tree, other.tree)
        values[f"weighted_dependency_{side}"] = weighted_relation_share(own.tree, other.tree)
    return values


def _bleu(shared: list[int], length: int, smooth: bool) -> float:
    """A text of one or two words is scored on the n-grams that it has."""
    if not length:
        return 0.0
    added = [0] + [int(smooth)] * (_BLEU_ORDER - 1)
    orders = range(min(_BLEU_ORDER, length))
    product = math.prod((shared[k] + added[k]) / (length - k + added[k]) for k in orders)
    return math.pow(product, 1 / len(orders))
