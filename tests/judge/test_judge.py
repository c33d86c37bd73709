import itertools
import json
import subprocess
import sys

import pytest

import parasift
from parasift import Judge, Pair
from parasift.errors import InputError, ModelError

SOURCE = "The train to Leeds leaves from platform four."
ARTICLE = (
    "The council met on Tuesday. It voted to build a library in the old market hall. "
    "Some traders opposed the plan. The mayor promised them new stalls near the station. "
    "Parking was also discussed, but no decision was reached. Residents had asked for more "
    "spaces in the town centre. The swimming pool will close for repairs in the winter. "
    "Bus fares stay as they are. The next meeting will deal with the harbour wall. "
    "The library will cost £4 million."
)


def marked(text, spans):
    return [text[start:end] for start, end in spans]


def test_the_public_names():
    assert parasift.__all__ == [
        *("Judge", "Pair", "Reward", "Sifter", "Verdict", "calibrate", "check", "check_frame"),
        *("detect", "evaluate", "exclude_copies", "keep_best"),
    ]
    assert all(callable(getattr(parasift, name)) for name in parasift.__all__)
    verdict = parasift.check("The shop is closed.", "The store is not open.")
    assert isinstance(verdict, parasift.Verdict)
    assert (verdict.decision, verdict.reasons, verdict.evidence) == ("accept", [], [])
    assert json.loads(json.dumps(verdict.to_dict())) == verdict.to_dict()


def test_judging_imports_no_torch():
    code = "import sys, parasift; parasift.check('A cat.', 'A dog.'); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_check_many_is_lazy_and_takes_pairs_and_tuples():
    pairs = itertools.cycle([(SOURCE, ""), Pair(SOURCE, SOURCE, work_seconds=3)])
    verdicts = itertools.islice(Judge.load("lexical").check_many(pairs), 3)
    assert [verdict.reasons for verdict in verdicts] == [["empty"], ["copy"], ["empty"]]


@pytest.mark.parametrize(
    "copy",
    [
        SOURCE.upper(),
        "the train, to Leeds -- leaves\nfrom   platform four",
        "\u200b".join(SOURCE),
        " ".join(SOURCE),
        "Τhе trаіn tο Lееdѕ lеаvеѕ frοm рlаtfοrm fоur.",
        "Thé träin to Leeds leaves from pIatf0rm four.",
        "Ｔｈｅ 𝐭𝐫𝐚𝐢𝐧 to Leeds leaves from platform four.",
    ],
)
def test_a_disguised_copy_is_a_copy(judge, copy):
    verdict = judge.check(SOURCE, copy)
    assert (verdict.reasons, verdict.rewording, verdict.score) == (["copy"], 0, 0)
    assert verdict.meaning > 0.99


def test_punctuation_that_changes_a_value_is_no_harmless_copy():
    verdict = parasift.check("Take 1.5 mg a day.", "Take 15 mg a day.", task="faithful")
    assert verdict.reasons == ["number"]


@pytest.mark.parametrize(
    ("ending", "reason", "evidence"),
    [
        ("A dozen boats were sunk by the storm.", None, None),
        ("Twenty boats were sunk by the storm.", "number", "Twenty"),
        ("The storm did not sink 12 boats.", "negation", "not"),
    ],
)
def test_a_fault_in_the_last_sentence_of_a_long_passage(judge, cases, ending, reason, evidence):
    passages = [cases("kinds.jsonl")[at] for at in (-6, -4, -3, -2)]
    source = " ".join(row["source"] for row in passages) + " The storm sank 12 boats."
    candidate = " ".join(row["candidate"] for row in passages) + " " + ending
    verdict = judge.check(source, candidate)
    assert verdict.reasons == ([reason] if reason else [])
    if reason:
        (span,) = verdict.evidence[0].candidate_spans
        assert span.start >= len(candidate) - len(ending)
        assert span.of(candidate) == evidence


def test_a_text_at_the_limit_is_read_to_its_end():
    body = " ".join(f"Crate {number} is in the yard." for number in range(3600))
    source, candidate = f"{body} It holds 7 lamps.", f"{body} It holds 9 lamps."
    assert 95_000 < len(source) <= 100_000
    (evidence,) = parasift.check(source, candidate, task="faithful").evidence
    assert marked(candidate, evidence.candidate_spans) == ["9"]


def test_an_overlong_text_goes_to_review(judge):
    verdict = judge.check("a" * 100_001, "Short.")
    assert (verdict.decision, verdict.reasons, verdict.score) == ("review", ["too_long"], 0)


def test_another_language_is_judged_by_the_models_that_know_it(judge):
    source, sound = "Le magasin est fermé le dimanche.", "Le dimanche, la boutique n'ouvre pas."
    candidates = sound, "Le dimanche, la boutique est ouverte.", "The shop is closed on Sundays."
    verdicts = list(judge.check_many((source, each) for each in candidates))
    assert [each.decision for each in verdicts] == ["accept", "reject", "review"]
    assert verdicts[2].reasons == ["language"]
    translations = candidates[2], "The shop is closed on Saturdays."
    passed = [bool(parasift.check(source, each, allow="language")) for each in translations]
    assert passed == [True, False]
    assert parasift.check(source, sound, model="fast").reasons == ["language"]


@pytest.mark.parametrize(
    ("summary", "reasons"),
    [
        ("Some traders opposed the plan.", []),
        ("The council voted for a library that will cost four million pounds.", []),
        ("The library will cost £40 million.", ["number"]),
        ("The council voted to build a library. It will be named after a poet.", ["adds"]),
    ],
)
def test_faithful_may_quote_and_omit_but_not_invent(summary, reasons):
    assert parasift.check(ARTICLE, summary, task="faithful").reasons == reasons


def test_gist_forgives_closeness_and_side_details_but_not_another_story():
    source = "The airline said on Monday that it would cut 400 jobs at its base in Dublin."
    candidates = [
        source,
        "The airline said it would cut 400 jobs at its Dublin base.",
        "The airline said on Monday that it had ordered new planes.",
    ]
    verdicts = Judge.load(task="gist").check_many((source, each) for each in candidates)
    assert [verdict.decision for verdict in verdicts] == ["accept", "accept", "reject"]


def test_the_signature_names_version_model_task_and_settings(judge):
    assert judge.signature.startswith(f"parasift:{parasift.__version__}|model:default@")
    strict = Judge.load("lexical", task="faithful", allow="adds,name", min_rewording=0.5)
    assert strict.signature.endswith("|task:faithful|allow:adds,name|min-rewording:0.5")
    assert strict.check("a", "b").signature == strict.signature


def test_lexical_says_what_it_cannot_see(judge):
    assert "synonym" in Judge.load("lexical").caveat
    assert judge.caveat is None


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        ([("a", None)], "candidate of pair 1 is None"),
        ([("a", "b"), "ab"], "Pair 2 is 'ab'"),
        ([("a", "b", "c")], "Pair 1"),
    ],
)
def test_bad_pairs_name_the_cause(judge, pairs, cause):
    with pytest.raises(InputError, match=cause):
        list(judge.check_many(pairs))


def test_unknown_models_and_tasks_list_the_known_ones():
    with pytest.raises(ModelError, match="default, fast, accurate, multilingual, lexical"):
        Judge.load("defualt")
    with pytest.raises(InputError, match="paraphrase, gist"):
        Judge.load(task="summary")
    with pytest.raises(InputError, match="trained for the task crowd"):
        Judge.load("burrows2013", task="faithful")


def test_lexical_rejects_texts_with_no_word_in_common():
    verdict = parasift.check("The pool is heated.", "Owls hunt mice.", model="lexical")
    assert (verdict.decision, verdict.reasons) == ("reject", ["unrelated"])
