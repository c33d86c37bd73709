import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parasift.features.ngrams import overlaps

texts = st.lists(st.sampled_from("abc"), max_size=14)


def counts(tokens, n):
    return Counter(tuple(tokens[at : at + n]) for at in range(len(tokens) - n + 1))


@given(st.lists(st.tuples(texts, texts), max_size=5))
def test_a_batch_equals_counting_each_pair_plainly(pairs):
    for (first, second), shared, cosines in zip(pairs, *overlaps(pairs, 6), strict=True):
        for n in range(1, 7):
            a, b = counts(first, n), counts(second, n)
            lengths = math.hypot(*a.values()) * math.hypot(*b.values())
            product = sum(a[gram] * b[gram] for gram in a)
            assert shared[n - 1] == (a & b).total()
            assert cosines[n - 1] == pytest.approx(product / lengths if lengths else 0)
