"""Passages, questions, claims and failed requests, through all that lies between file and file."""

import csv
import json
import shutil
import warnings
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from parasift import Judge, Pair, calibrate, check_frame, evaluate
from parasift.batch import recipe
from parasift.batch.journal import Journal, open_journal
from parasift.batch.judging import verdicts_of
from parasift.batch.packing import pack_pairs, pack_verdicts, unpack_pairs, unpack_verdicts
from parasift.errors import InputError
from parasift.judge.verdict import Claim
from parasift.text.span import Span

PASSAGES = ["The ferry leaves the harbour at noon.", "A return ticket costs $18."]
ANSWERS = ["A return ticket costs $18.", "A return ticket costs $25."]
ROWS = [
    {"user_input": "How much?", "retrieved_contexts": PASSAGES, "response": a, "reference": "$25."}
    for a in ANSWERS
]
PAIRS = [Pair(PASSAGES, answer, question="How much?") for answer in ANSWERS]
LIKE_PAIRS = [
    PAIRS[0],
    Pair(PASSAGES, ANSWERS[0], question="What does it cost?"),
    Pair("\n\n".join(PASSAGES), ANSWERS[0], question="How much?"),
]


@pytest.fixture(scope="module")
def judge():
    return Judge.load("lexical", task="faithful")


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def test_a_file_of_answers_gets_the_librarys_verdicts_and_claims(judge, sift, save_lines):
    path = save_lines(Path("ragas.jsonl"), ROWS)
    with pytest.raises(InputError, match="--task faithful"):
        sift(path, "-o", "out.jsonl")
    for name in ("out.jsonl", "out.parquet"):
        said = sift(path, "-o", name, "--task", "faithful", "--claims")
    assert "source: retrieved_contexts, candidate: response, question: user_input" in said
    verdicts = [verdict.to_dict() for verdict in judge.check_many(PAIRS)]
    assert [verdict["decision"] for verdict in verdicts] == ["accept", "reject"]
    names = ("decision", "score", "meaning", "rewording", "reasons", "supported", "claims")
    expected = [row | {n: each[n] for n in names} for row, each in zip(ROWS, verdicts, strict=True)]
    assert read_lines("out.jsonl") == pq.read_table("out.parquet").to_pylist() == expected


def test_a_frame_of_answers_needs_no_column_named(judge):
    frame = pa.Table.from_pylist(ROWS).to_pandas()
    judged = check_frame(frame, "lexical", task="faithful", claims=True)
    verdicts = list(judge.check_many(PAIRS))
    assert list(judged.supported) == [verdict.supported for verdict in verdicts]
    assert list(map(json.loads, judged.claims)) == [each.to_dict()["claims"] for each in verdicts]
    with pytest.raises(InputError, match=r"with task='faithful'\..*source= and candidate=\."):
        check_frame(frame, "lexical")


def test_labelled_answers_are_read_in_the_same_way(judge, save_lines, tmp_path):
    rows = [row | {"label": 1 - at, "asked": "Why?"} for at, row in enumerate(ROWS)]
    path = save_lines(tmp_path / "labelled.jsonl", rows)
    with warnings.catch_warnings(action="ignore"):  # Two rows are too few to trust.
        assert evaluate(path, judge).rows.pairs == PAIRS
        assert evaluate(rows, judge, question="asked").rows.pairs[0].question == "Why?"
    for command in (evaluate, calibrate):
        with pytest.raises(InputError, match="--task faithful"):
            command(path, "lexical", precision=0.9)


def test_packing_loses_nothing(judge):
    assert unpack_pairs(pack_pairs(LIKE_PAIRS)) == LIKE_PAIRS
    claim = Claim("candidate", Span(0, 26), 0.1, [Span(39, 65)], "number", [Span(22, 25)])
    verdict = replace(judge.check(PASSAGES, ANSWERS[1]), claims=[claim])
    assert unpack_verdicts(pack_verdicts([verdict]), judge.signature) == [verdict]


def test_another_question_or_other_passages_are_no_repeat(judge):
    asked = []

    def chunks(given):
        for chunk in given:
            asked.extend(chunk)
            yield pack_verdicts(judge.check_many(chunk))

    assert len(list(verdicts_of(LIKE_PAIRS * 2, chunks, ""))) == 6
    assert asked == LIKE_PAIRS


@pytest.mark.parametrize("changed", LIKE_PAIRS[1:])
def test_a_journal_knows_its_questions_and_passages(changed, tmp_path):
    with open_journal(tmp_path / "journal", "out") as journal:
        journal.begin({}, resume=False)
        list(journal.through(lambda chunks: (b"[]" for _ in chunks), [PAIRS[:1]]))
        journal.begin({}, resume=True)
        with pytest.raises(InputError, match="the input has changed"):
            list(journal.through(iter, [[changed]]))


def test_verdicts_of_another_judge_are_never_resumed(sift, save_lines, monkeypatch):
    path = save_lines(Path("in.jsonl"), [{"source": "It rains.", "candidate": "It rains."}])
    first = Path(__file__).parents[1] / "fixtures" / "journal-v1" / "judged.csv.resume"
    shutil.copy(first, ".old.csv.resume")
    with pytest.raises(InputError, match=r"another parasift began it \(version 0\.1\.0\)"):
        sift(path, "-o", "old.csv", "--resume")
    assert Path(".old.csv.resume").read_bytes() == first.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(recipe, "_code_digest", lambda: "other rules, in the same version")
        patch.setattr(Journal, "remove", lambda _: None)
        sift(path, "-o", "new.csv")
    with pytest.raises(InputError, match="judges differently"):
        sift(path, "-o", "new.csv", "--resume")


def test_a_failed_request_is_named_as_failed(sift, save_lines):
    body = {"messages": [{"role": "user", "content": PASSAGES[0]}]}
    requests = save_lines(Path("in.jsonl"), [{"custom_id": key, "body": body} for key in "ab"])
    empty = {"status_code": 200, "body": {"choices": [{"message": {"content": ""}}]}}
    results = [
        {"custom_id": "b", "response": empty, "error": None},
        {"custom_id": "a", "response": None, "error": {"message": "The batch expired."}},
    ]
    sift(requests, save_lines(Path("results.jsonl"), results), "-o", "out.jsonl", "--evidence")
    one, other = read_lines("out.jsonl")
    assert (one["reasons"], other["reasons"]) == (["failed"], ["empty"])
    assert one["evidence"][0]["message"] == "The request failed. The batch expired."


def test_formulas_are_guarded_and_counted_unless_raw(sift):
    Path("in.csv").write_text("source,candidate\nIt is shut.,=1+1\n- Buy milk.,-5 degrees\n")
    assert "no spreadsheet computes them: 1." in sift("in.csv", "-o", "out.csv")
    assert "apostrophe" not in sift("in.csv", "-o", "raw.csv", "--raw-cells")
    for name, first in (("out.csv", "'=1+1"), ("raw.csv", "=1+1")):
        rows = csv.DictReader(Path(name).read_text().splitlines())
        assert [row["candidate"] for row in rows] == [first, "-5 degrees"]


@pytest.mark.parametrize(
    ("flags", "named"), [([], "Windows-1251"), (["--encoding", "koi8-r"], "koi8-r")]
)
def test_the_summary_names_the_encoding_and_a_given_one_overrules_the_guess(sift, flags, named):
    text = "Магазин сегодня закрыт.".encode("cp1251")
    Path("in.csv").write_bytes(b"source,candidate\n" + text + b",The shop is shut today.\n")
    assert f"in the encoding {named}" in sift("in.csv", "-o", "out.csv", *flags)
    assert text.decode(named) in Path("out.csv").read_text("utf-8")


def test_parquet_keeps_its_index_and_class_names(sift):
    import datasets

    cells = {"source": PASSAGES, "candidate": ANSWERS, "score": [1, 0]}
    frame = pd.DataFrame(cells, index=pd.Index(["x", "y"], name="key")).astype({"score": "Int8"})
    frame.to_parquet("frame.parquet")
    sift("frame.parquet", "-o", "out.parquet", "--replace")
    judged = pd.read_parquet("out.parquet")
    assert (judged.index.equals(frame.index), judged.score.dtype) == (True, float)
    label = datasets.ClassLabel(names=["bad", "good"])
    datasets.Dataset.from_dict(cells).cast_column("score", label).to_parquet("data.parquet")
    sift("data.parquet", "-o", "out.parquet", "--prefix", "sift_")
    judged = datasets.Dataset.from_parquet("out.parquet", cache_dir="cache")
    assert (judged.features["score"], len(judged["sift_decision"])) == (label, 2)
