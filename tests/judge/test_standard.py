import pytest

from parasift import Judge, check
from parasift.errors import InputError
from parasift.judge.reasons import REASONS

LONG = "The van hit a wall and the driver was taken to hospital with a broken leg."
SHORT = "A van crashed into a wall."


def test_allowing_omits_forgives_nothing_else():
    strict, lenient = check(LONG, SHORT), check(LONG, SHORT, allow=["omits"])
    assert (strict.reasons, lenient.reasons) == (["omits"], [])
    assert strict.score < 0.5 < lenient.score
    assert lenient.meaning == strict.meaning
    assert check(SHORT, LONG, allow=["omits"]).reasons == ["adds"]
    assert check(LONG, "No van crashed into a wall.", allow=["omits"]).decision == "reject"


def test_the_model_looks_past_an_allowed_number():
    source = "The firm hired 10 people."
    assert check(source, "The company recruited 20 people.", allow="number").reasons == []
    assert check(source, "The company fired 20 people.", allow="number").reasons == [
        "contradiction"
    ]


def test_any_reason_can_be_allowed(cases):
    pairs = [(row["source"], row["candidate"]) for row in cases("rewrites.jsonl")]
    verdicts = Judge.load(allow=REASONS).check_many(pairs)
    assert {verdict.decision for verdict in verdicts} == {"accept"}


def test_each_sole_reason_is_forgiven_by_allowing_it(judge, cases):
    rows = [row for row in cases("rewrites.jsonl") if row["reason"] not in (None, "language")]
    for row in rows:
        pair = row["source"], row["candidate"]
        reasons = judge.check(*pair).reasons
        assert set(reasons).isdisjoint(check(*pair, allow=reasons).reasons)


def test_min_rewording():
    pair = "The shop is closed on Sundays.", "The store is shut on Sundays."
    rewording = check(*pair).rewording
    assert rewording == pytest.approx(1 - (4 / 6 + 1 / 5) / 2)
    assert check(*pair, min_rewording=rewording - 0.01).reasons == []
    assert check(*pair, min_rewording=rewording + 0.01).reasons == ["near_copy"]
    assert check(*pair, task="faithful", min_rewording=0.9).reasons == ["near_copy"]


def test_max_copied_run():
    source = "The old stone bridge over the river was closed."
    candidate = "They shut the old stone bridge over the river."
    assert "near_copy" not in check(source, candidate, max_copied_run=7).reasons
    evidence = check(source, candidate, max_copied_run=6).evidence[-1]
    assert evidence.reason == "near_copy"
    assert [span.of(candidate) for span in evidence.candidate_spans] == [
        "the old stone bridge over the river"
    ]


@pytest.mark.parametrize(
    "line", ["Falcon, Model 7", "Falcon\tModel 7", "Falcon = Model 7", '"Falcon";"Model 7"']
)
def test_a_glossary_makes_terms_the_same(tmp_path, line):
    pair = "The Falcon is sold out.", "We have no Model 7 left in stock."
    (tmp_path / "terms").write_text(f"# Products\n\n{line}\n", encoding="utf-16")
    assert check(*pair).decision == "reject"
    assert check(*pair, glossary=tmp_path / "terms").reasons == []
    assert check(*pair, glossary=[("Falcon", "Model 7")]).reasons == []


def test_protect():
    pair = "Press Save to keep your work.", "To keep what you have done, press save."
    assert check(*pair).reasons == []
    (evidence,) = check(*pair, protect=[r"\bSave\b"]).evidence
    assert (evidence.reason, evidence.source_spans) == ("placeholder", [(6, 10)])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"allow": ["omit"]}, "no such reason"),
        ({"min_rewording": 30}, "from 0 to 1"),
        ({"min_rewording": float("nan")}, "from 0 to 1"),
        ({"max_copied_run": 0}, "1 word or more"),
        ({"protect": ["("]}, "not a regular expression"),
        ({"glossary": ["a", "b"]}, "two terms or more"),
        ({"glossary": "missing.txt"}, "missing.txt"),
    ],
)
def test_bad_settings_name_the_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        Judge.load("lexical", **settings)


@pytest.mark.parametrize(("text", "cause"), [("a, b\nalone\n", "line 2"), ("\n", "no terms")])
def test_a_bad_glossary_is_named(tmp_path, text, cause):
    (tmp_path / "terms.txt").write_text(text)
    with pytest.raises(InputError, match=rf"terms\.txt.*{cause}"):
        Judge.load("lexical", glossary=tmp_path / "terms.txt")
