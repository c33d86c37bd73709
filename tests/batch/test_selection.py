import gzip
import json
import random
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

from parasift import Judge, Pair, Verdict, exclude_copies, keep_best
from parasift.batch.copies import CopyIndex, is_near_copy, words_of
from parasift.batch.drift import drift_warning
from parasift.batch.filtering import FilterRun, FilterSettings
from parasift.batch.tally import SCORE_STEPS, Tally
from parasift.batch.verdict_columns import VerdictColumns
from parasift.errors import InputError
from parasift.files.formats import FORMATS
from parasift.files.pairs import open_pairs
from parasift.files.texts import read_texts
from parasift.files.writing import open_writer
from parasift.judge.registry import load_model

SOURCE = "The driver took the heavy boxes to the town library on Monday."
GOOD = [
    "On Monday the town library got the heavy boxes from the driver.",
    "on monday, the town library got the heavy boxes from a driver",
    "Monday was when the driver brought the library its heavy boxes.",
    "To the library in town the driver carried heavy boxes that Monday.",
]
BAD = "On Monday the driver never took the boxes to the library."
OTHER = (
    "Please close the garden gate at night.",
    "At night, please keep the garden's gate closed.",
)


@pytest.fixture(scope="module")
def judge():
    return Judge.load("lexical")


@pytest.fixture
def run(judge, tmp_path):
    def run(rows, **settings):
        path, out = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
        names = ("source", "candidate", "id")
        path.write_text("".join(json.dumps(dict(zip(names, r, strict=False))) + "\n" for r in rows))
        columns = VerdictColumns(evidence=True)
        with open_pairs(path) as pairs:
            FilterRun(pairs, out, FilterSettings(columns=columns, **settings)).run(judge)
        return [json.loads(line) for line in out.read_text().splitlines()]

    return run


def accepted(rows):
    return [row["candidate"] for row in rows if row["decision"] == "accept"]


def test_best_keeps_the_top_of_each_group_wherever_its_rows_lie(run):
    rows = [(SOURCE, GOOD[0]), OTHER, (SOURCE, BAD), (SOURCE, GOOD[2]), (SOURCE, GOOD[3])]
    before, after = run(rows), run(rows, best=2)
    assert len(accepted(before)) == 4
    [(old, new)] = [each for each in zip(before, after, strict=True) if each[0] != each[1]]
    assert old["score"] == new["score"] < max(before[at]["score"] for at in (0, 3, 4))
    assert (new["decision"], new["reasons"]) == ("reject", ["outranked"])
    assert sorted(accepted(run(rows[::-1], best=2))) == sorted(accepted(after))


def test_best_passes_over_a_twin_for_a_candidate_that_differs(run):
    rows = run([(SOURCE, candidate) for candidate in GOOD], best=3)
    [twin] = [row for row in rows if row["decision"] != "accept"]
    assert (twin["candidate"] in GOOD[:2], twin["reasons"]) == (True, ["duplicate"])
    assert "in.jsonl, line" in twin["evidence"][0]["message"]


def sound(*scores):
    return [Verdict("accept", score, score, 0.5, [], [], "signed") for score in scores]


def test_best_chooses_for_variety_in_wording_and_structure():
    candidates = {
        "I can't open my account": 0.99,
        "I cannot open my account": 0.98,
        "I can't get my account open": 0.97,
        "I can't access the account I have": 0.96,
        "Why won't my account open?": 0.9,
        "Help, locked out of my profile": 0.85,
    }
    pairs = [("My account won't open", candidate) for candidate in candidates]
    chosen = keep_best(pairs, sound(*candidates.values()), 3)
    assert [each.reasons for each in chosen] == [[], ["duplicate"], *[["outranked"]] * 2, [], []]
    assert keep_best(pairs[::-1], sound(*candidates.values())[::-1], 3)[3].reasons == ["outranked"]
    assert all(keep_best(pairs, sound(*candidates.values()), 1, groups=range(6)))
    assert all(keep_best(pairs, sound(*candidates.values()), 1, groups=np.full(6, np.nan)))


def test_near_copies_are_seen_in_scripts_without_spaces():
    text = "渡船在黎明时分离开北码头船上载着四十只羊和一架钢琴"
    pairs = [
        ("渡船", each) for each in (text, text.replace("羊", "牛"), "大雾在第一个浮标之前就降临了")
    ]
    assert list(map(bool, keep_best(pairs, sound(0.9, 0.8, 0.7), 3))) == [True, False, True]
    assert list(map(bool, exclude_copies(pairs, sound(1, 1, 1), [text]))) == [False, False, True]


def test_best_looks_past_a_thousand_repeats():
    pairs = [(SOURCE, GOOD[0])] * 1100 + [(SOURCE, GOOD[2])]
    chosen = keep_best(pairs, sound(*[0.9] * 1100, 0.8), 2)
    assert [at for at, verdict in enumerate(chosen) if verdict] == [0, 1100]


def test_the_library_excludes_by_passage_question_or_candidate(tmp_path):
    pairs = [
        OTHER,
        Pair(["It is shut.", SOURCE], "No."),
        Pair(SOURCE, "No.", question="Is it open?"),
    ]
    pairs, texts = [*pairs, (SOURCE, GOOD[0])], [OTHER[1], "it is shut", "Is it open"]
    (tmp_path / "test.txt").write_text("\n".join(texts))
    for given in (texts, tmp_path / "test.txt"):
        verdicts = exclude_copies(pairs, sound(1, 1, 1, 1), given)
        assert [each.reasons for each in verdicts] == [*[["excluded"]] * 3, []]
    with pytest.raises(InputError, match="not a string"):
        exclude_copies(pairs, verdicts, "test.txt")
    with pytest.raises(InputError, match="4 pairs, but 1 verdicts"):
        keep_best(pairs, sound(1), 1)


def test_a_table_is_not_taken_for_its_column_names():
    pairs, verdicts = [OTHER, (SOURCE, GOOD[0])], sound(1, 1)
    frame = pd.DataFrame(pairs, columns=["source", "candidate"])
    for texts in (frame, pa.table(frame), frame.to_dict("list"), frame.to_dict("records")):
        with pytest.raises(InputError, match="a list or one column"):
            exclude_copies(pairs, verdicts, texts)
    for column in (pd.Series([OTHER[1], None]), pa.array([OTHER[1], None])):
        assert list(map(bool, exclude_copies(pairs, verdicts, column))) == [False, True]
    for given in (frame, frame.itertuples(), frame.to_dict("records"), frame.candidate):
        with pytest.raises(InputError, match=r"Give \(source, candidate\)"):
            keep_best(given, verdicts, 1)
    with pytest.raises(InputError, match="a key for each pair"):
        keep_best(pairs, verdicts, 1, groups="id")


def test_groups_come_from_a_column_and_a_blank_is_no_group(run):
    rows = [(SOURCE, GOOD[0], key) for key in (1, "1", "a", "A", None, None)]
    assert [row["id"] for row in run(rows, best=1, group="id") if row["reasons"]] == ["1"]
    with pytest.raises(InputError, match="Add --best N"):
        run(rows, group="id")
    with pytest.raises(InputError, match="--group"):
        run(rows, best=1, group="nope")


def test_best_reads_a_pipe(parasift_cli):
    line = json.dumps({"source": SOURCE, "candidates": GOOD}) + "\n"
    arguments = ["--model", "lexical", "--best", 1, "--keep", "accept"]
    assert len(parasift_cli("filter", "-", *arguments, stdin=line * 2).stdout.splitlines()) == 1


def test_an_excluded_row_says_why_and_gives_up_its_place(run, tmp_path):
    rows = [*((SOURCE, GOOD[at]) for at in (0, 2, 3)), OTHER]
    winner = accepted(run(rows, best=1))[0]
    held_out = tmp_path / "test.txt"
    held_out.write_text(f"Something else.\n{winner.upper()}\nClose the garden gate at night!\n")
    after = run(rows, best=1, exclude=[held_out])
    assert len(accepted(after)) == 1
    first, second = (row["evidence"][0] for row in after if "excluded" in row["reasons"])
    assert first["message"].endswith("test.txt, line 2.")
    assert (first["candidate_spans"], first["source_spans"]) == ([[0, len(winner)]], [])
    assert second["message"].startswith("The source copies")
    held_out.write_text("\n")
    with pytest.raises(InputError, match="holds no text"):
        run(rows, exclude=[held_out])


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("columns", [["text"], ["id", "asked", "answered"]])
def test_texts_are_found_in_a_table_of_any_shape(tmp_path, extension, columns):
    path = tmp_path / f"test.{extension}"
    with open_writer(path, columns) as write:
        for text in GOOD:
            write(dict.fromkeys(columns, "x") | {columns[-1]: text})
    assert {text for text, _ in read_texts(path)} >= set(GOOD)


def test_texts_are_found_in_every_sheet_in_listed_passages_and_in_a_short_first_row(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["source", "candidate"])
    book.create_sheet("test").append(["hi there", str(GOOD)])
    book.save(tmp_path / "a.xlsx")
    (tmp_path / "a.csv").write_text(f'hi there,hello\nyes,"{GOOD}"\n')
    for name in ("a.xlsx", "a.csv"):
        assert {text for text, _ in read_texts(tmp_path / name)} >= {"hi there", *GOOD}


def test_texts_are_found_in_lines_and_inside_json(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress("\n".join(GOOD).encode("utf-16")))
    (tmp_path / "b").write_text(json.dumps({"turns": [{"said": text} for text in GOOD]}))
    for name in ("a.txt.gz", "b"):
        assert [text for text, _ in read_texts(tmp_path / name)] == GOOD


@pytest.mark.parametrize("lines", [GOOD, ["text", *GOOD], [f"{OTHER[0]}, {a}" for a in GOOD]])
def test_a_list_named_as_a_table_loses_no_text_to_its_commas(tmp_path, lines):
    (tmp_path / "list.csv").write_text("\n".join(lines))
    assert {text for text, _ in read_texts(tmp_path / "list.csv")} >= set(lines)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Don't re-use the café's Wi-Fi.", "dont reuse the cаfes WIFI", True),
        ("How do I reset my password?", "How can I reset my password?", True),
        ("How do I reset my password?", "How do I cancel an order?", False),
        (SOURCE, f"We heard this from the porter, who is seldom wrong: {SOURCE}", True),
        (SOURCE, GOOD[0], False),
        ("I do not know, I am sorry", "i dont know, I'm sorry", True),
        (SOURCE, "the heavy boxes", False),
        ("", "", False),
    ],
)
def test_what_a_near_copy_is(one, other, expected):
    assert is_near_copy(words_of(one), words_of(other)) is expected
    assert bool(CopyIndex([(one, "there")]).find(other)) is expected
    assert bool(CopyIndex([(other, "there")]).find(one)) is expected


def test_the_index_agrees_with_comparing_every_text():
    draw = random.Random(0)
    words = ["".join(each) for each in product("bcdfg", "aeiou", "klmn")]
    weights = [1 / rank for rank in range(1, 101)]
    texts = [draw.choices(words, weights, k=draw.randint(1, 25)) for _ in range(200)]
    index, found = CopyIndex((" ".join(text), "there") for text in texts), 0
    for text in texts[:120]:
        asked = [word if draw.random() < 0.85 else draw.choice(words) for word in text]
        expected = any(is_near_copy(asked, other) for other in texts)
        assert bool(index.find(" ".join(asked))) == expected
        found += expected
    assert 30 < found < 110


def test_like_data_sets_off_no_drift_warning_however_much_there_is():
    folder = Path(__file__).parents[1] / "fixtures" / "calibrated-v1" / "named"
    calibration, draw = load_model(folder, None).calibration, np.random.default_rng(0)

    def tally(scores):
        counted, steps = Tally(), np.rint(scores * SCORE_STEPS).astype(int)
        counted.pairs, counted.scores = len(scores), np.bincount(steps, minlength=SCORE_STEPS + 1)
        return counted

    tallies = [tally(draw.beta(2, 1, size)) for size in (0, 1, 50, 1_000_000)]
    shifted = tally(draw.beta(1, 1, 1000))
    for size in [100, 300, 5000] * 30:
        sample = replace(calibration, scores=draw.beta(2, 1, size))
        assert not any(drift_warning(sample, each) for each in tallies)
        assert size == 100 or drift_warning(sample, shifted)
