import re
from collections import Counter
from math import exp, isnan, log2, pi, prod, sin, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parasift import Pair
from parasift.features.burrows import tokenise
from parasift.features.sets import compute, feature_names


def measured(feature_set, source, candidate, seconds=None):
    names = feature_names(feature_set)
    row = compute(names, [Pair(source, candidate, work_seconds=seconds)])[0]
    return dict(zip(names, row, strict=True))


def metrics(source, candidate):
    return measured("burrows2013", source, candidate)


def test_tokens_are_lower_case_words_and_single_marks():
    assert tokenise(" Café's 3rd…\n(OK)") == ["café", "'", "s", "3rd", "…", "(", "ok", ")"]


@given(st.text(st.sampled_from("aZ3_ .,'\n\t\x1cİé\u0301…²\ud800") | st.characters()))
def test_the_tokens_are_those_of_the_plain_pattern(text):
    assert tokenise(text) == re.findall(r"\w+|\S", text.lower())


def naive_metrics(source, candidate):
    n, m = sorted((len(source), len(candidate)))
    shared = []
    for k in range(1, 6):
        one, other = (
            Counter(tuple(text[at : at + k]) for at in range(len(text) - k + 1))
            for text in (source, candidate)
        )
        shared.append((one & other).total())
    if not shared[0]:
        return [0] * 8 + [exp(-0.25 / 0.18), 0]
    row = list(range(len(candidate) + 1))
    for old in source:
        above, row = row, [row[0] + 1]
        for at, new in enumerate(candidate):
            row.append(min(above[at] + (old != new), above[at + 1] + 1, row[-1] + 1))
    orders = range(min(4, n))
    precisions = [shared[k] / (n - k) for k in orders]
    exclusive = [max(shared[k] - 2 * shared[k + 1] + shared[k + 2], 0) for k in range(3)]
    exclusive.append(shared[3])
    x, s = shared[0] ** 2 / (m * n), log2(m * n / shared[0] ** 2) / 2
    return [
        1 - row[-1] / m,
        sum(precisions) / len(orders),
        max(exclusive[k] / (n - k) for k in orders),
        prod(precisions) ** (1 / len(orders)) * exp(1 - m / n),
        s if s <= 1 else exp(-3 * s),
        sin(pi * x),
        4 * x - 4 * x**2,
        -x * log2(x) - (1 - x) * log2(1 - x) if x < 1 else 0,
        exp(-((x - 0.5) ** 2) / 0.18),
        1 - abs(2 * x - 1),
    ]


token_lists = st.lists(st.sampled_from(["a", "b", "cat", "."]), max_size=12)


@given(st.lists(st.tuples(token_lists, token_lists), min_size=1, max_size=5))
def test_a_batch_equals_working_out_each_pair_plainly(pairs):
    texts = [Pair(" ".join(source), " ".join(candidate)) for source, candidate in pairs]
    for pair, row in zip(pairs, compute(feature_names("burrows2013"), texts), strict=True):
        assert row.tolist() == pytest.approx(naive_metrics(*pair), abs=1e-12)


def test_the_ten_metrics_from_their_definitions():
    # m = 10, n = 8. The matches are "a b c d" and "f g": M_k = 6, 4, 2, 1 and E_k = 0, 1, 0, 1.
    x = 6**2 / (10 * 8)
    assert metrics("a b c d e f g h", "a b c d x y f g z w") == pytest.approx(
        {
            "edit_similarity": 1 - 4 / 10,
            "ngram_overlap": (6 / 8 + 4 / 7 + 2 / 6 + 1 / 5) / 4,
            "lcp_overlap": max(1 / 7, 1 / 5),
            "bleu": (6 / 8 * 4 / 7 * 2 / 6 * 1 / 5) ** (1 / 4) * exp(1 - 10 / 8),
            "sumo": log2(10 / 6) / 2 + log2(8 / 6) / 2,
            "trigonometric": sin(pi * x),
            "parabolic": 4 * x - 4 * x**2,
            "entropic": -x * log2(x) - (1 - x) * log2(1 - x),
            "gaussian": exp(-((x - 0.5) ** 2) / (2 * 0.3**2)),
            "linear": 1 - abs(2 * x - 1),
        }
    )


@pytest.mark.parametrize(
    ("candidate", "expected"),
    [
        ("f e d c b a", 6 / 6),
        ("e f c d a b", 3 / 5),
        ("d e f a b c", 2 / 4),
        ("a b c d e x", 2 / 3),
        ("a b x f y d", 2 / 6),
    ],
)
def test_lcp_overlap_counts_a_match_at_its_own_length_only(candidate, expected):
    assert metrics("a b c d e f", candidate)["lcp_overlap"] == pytest.approx(expected)


def test_sumo_falls_away_past_1():
    assert metrics("a b c d", "a x y z")["sumo"] == pytest.approx(exp(-3 * 2))
    assert metrics("a b c d", "a b y z")["sumo"] == 1


@pytest.mark.parametrize("text", ["one", "two words", "a longer text , and a longer text"])
def test_a_copy_is_wholly_similar_and_at_the_foot_of_each_hill(text):
    expected = [1, 1, 1, 1, 0, 0, 0, 0, 0.24935, 0]
    assert list(metrics(text, text.upper()).values()) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("texts", [("", ""), ("some text", " \n"), ("", "text"), ("one", "two")])
def test_empty_and_unrelated_texts(texts):
    expected = [0, 0, 0, 0, 0, 0, 0, 0, 0.24935, 0]
    assert list(metrics(*texts).values()) == pytest.approx(expected, abs=1e-5)


@given(st.text("ab c.", max_size=30), st.text("ab c.", max_size=30))
def test_metrics_are_symmetric_and_in_range(first, second):
    values = metrics(first, second)
    assert values == metrics(second, first)
    assert all(0 <= value <= 1 for value in values.values())


def test_the_aids_from_their_definitions():
    # 11 and 12 tokens; the first ten are shared, and the candidate has "a" twice.
    assert measured("aids", "a b c d e f g h i j k", "a b c d e f g h i j a x", 30) == (
        pytest.approx(
            {
                "length_ratio": 12 / 11,
                "cosine_1gram": (2 + 9) / sqrt(11 * (4 + 10)),
                "cosine_5gram": 6 / sqrt(7 * 8),
                "cosine_10gram": 1 / sqrt(2 * 3),
                "seconds_per_token": 30 / 12,
            }
        )
    )


def test_aids_on_empty_texts_and_without_a_time():
    assert list(measured("aids", "", "", 7).values()) == [0, 0, 0, 0, 7]
    assert list(measured("aids", "", "two words", 0).values()) == [2, 0, 0, 0, 0]
    assert isnan(measured("aids", "a", "b")["seconds_per_token"])
