import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parasift import Judge

LEXICAL = Judge.load("lexical")
SPACE = st.text(" \t\r\n\u00a0\u2003\u3000", max_size=3)
ANY_TEXT = st.text(st.characters(), max_size=30)  # Lone surrogates included.
PHRASES = st.lists(
    st.sampled_from(
        "Anna Ravi the a of to from by than not if before because sold more is What 5 kg May "  # noqa: SIM905
        "{x} <b> </b> . , ? : \n Sure! é İ ß ﬁ 😀 \u200b \u0301 \ud800 \0 [SEP]".split(" ")
    ),
    max_size=14,
).map(" ".join)


def numbers(verdict):
    return pytest.approx((verdict.score, verdict.meaning, verdict.rewording), abs=0.001)


@pytest.fixture(scope="module")
def judged(judge, cases):
    rows = [*cases("rewrites.jsonl"), *cases("kinds.jsonl")[-2:]]
    pairs = [(row["source"], row["candidate"]) for row in rows]
    return list(zip(pairs, judge.check_many(pairs), strict=True))


@settings(max_examples=12)
@given(seed=st.integers(0, 999), size=st.integers(1, 10), pad=st.tuples(*[SPACE] * 4))
def test_batch_order_and_outer_white_space_move_no_number(judge, judged, seed, size, pad):
    sample = random.Random(seed).sample(judged, size)
    pairs = [(pad[0] + a + pad[1], pad[2] + b + pad[3]) for (a, b), _ in sample]
    for (_, expected), verdict in zip(sample, judge.check_many(pairs), strict=True):
        assert (verdict.score, verdict.meaning, verdict.rewording) == numbers(expected)
        assert (verdict.decision, verdict.reasons) == (expected.decision, expected.reasons)


def test_swapping_the_texts_keeps_the_meaning(judge, judged):
    swapped = judge.check_many(pair[::-1] for pair, _ in judged)
    expected = [verdict.meaning for _, verdict in judged]
    assert [verdict.meaning for verdict in swapped] == pytest.approx(expected, abs=0.001)


def assert_sound(judge, source, candidate):
    verdict = judge.check(source, candidate)
    assert all(0 <= each <= 1 for each in (verdict.score, verdict.meaning, verdict.rewording))
    assert judge.check(candidate, source).meaning == pytest.approx(verdict.meaning, abs=0.001)
    for each in verdict.evidence:
        for text, spans in ((source, each.source_spans), (candidate, each.candidate_spans)):
            assert all(0 <= start < end <= len(text) for start, end in spans)


@settings(max_examples=600)
@given(PHRASES | ANY_TEXT, PHRASES | ANY_TEXT)
def test_any_texts_get_a_sound_verdict(source, candidate):
    assert_sound(LEXICAL, source, candidate)


@settings(max_examples=40)
@given(source=PHRASES, candidate=PHRASES)
def test_any_texts_get_a_sound_verdict_from_the_encoder(judge, source, candidate):
    assert_sound(judge, source, candidate)


@given(
    st.text(st.characters(exclude_categories=["L", "N"], exclude_characters="<`{[%@"), max_size=9)
)
def test_spans_point_at_the_right_characters(noise):
    source = f"{noise} Zoe\u0308 😀 told the ﬁrm that the town has 41,0\u200b00 residents."
    candidate = (
        f"\t{noise}{noise} The 𝐟𝐢𝐫𝐦 heard from Zoë that ４１０,０００ people live in the town."
    )
    (evidence,) = (e for e in LEXICAL.check(source, candidate).evidence if e.reason == "number")
    assert [source[start:end] for start, end in evidence.source_spans] == ["41,0\u200b00"]
    assert [candidate[start:end] for start, end in evidence.candidate_spans] == ["４１０,０００"]
