from functools import cache

import pytest

from parasift import Judge
from parasift.judge.reasons import REASONS


@pytest.fixture(scope="module")
def judged(cases):
    """Each row of a file with a model's verdict."""

    @cache
    def run(model, name):
        rows = cases(name)
        verdicts = Judge.load(model).check_many((row["source"], row["candidate"]) for row in rows)
        return list(zip(rows, verdicts, strict=True))

    return run


def tally(judged):
    """Good rows accepted, bad rows accepted, and bad rows given their listed reason."""
    accepted = [row["label"] for row, verdict in judged if verdict.decision == "accept"]
    named = sum(row["reason"] in verdict.reasons for row, verdict in judged)
    return accepted.count(1), accepted.count(0), named


def test_the_acceptance_cases(judged):
    good, bad, named = tally(judged("default", "rewrites.jsonl"))
    assert good >= 19
    assert bad <= 2
    assert named >= 32


@pytest.mark.parametrize(
    ("model", "fewest_good", "most_bad", "fewest_named"),
    [("default", 131, 2, 145), ("lexical", 95, 17, 116)],
)
def test_more_of_each_kind(judged, model, fewest_good, most_bad, fewest_named):
    good, bad, named = tally(judged(model, "kinds.jsonl"))
    assert good >= fewest_good
    assert bad <= most_bad
    assert named >= fewest_named


def test_every_reason_comes_with_a_sentence_and_spans(judge, judged):
    verdicts = [verdict for _, verdict in judged("default", "kinds.jsonl")]
    seen = set()
    for verdict in [*verdicts, judge.check("Short.", "word " * 20_001)]:
        assert verdict.reasons == [each.reason for each in verdict.evidence]
        assert verdict.reasons == [reason for reason in REASONS if reason in verdict.reasons]
        assert (verdict.decision == "accept") == (not verdict.reasons)
        for each in verdict.evidence:
            assert each.message[0].isupper()
            assert each.message.endswith(".")
            assert each.source_spans or each.candidate_spans or each.reason == "empty"
        seen.update(verdict.reasons)
    assert seen >= set(REASONS) - {"uncertain", "refusal", "citation", "failed"}
