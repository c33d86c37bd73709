import json

import pytest

from parasift.errors import InputError
from parasift.files.pairs import open_pairs
from parasift.learn.labels import read_labelled
from parasift.text.pair import Pair


@pytest.fixture
def read(tmp_path):
    def read(text, name="rows.csv", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        with open_pairs(tmp_path / name) as file:
            return read_labelled(file, **options)

    return read


def table(heading, *cells):
    rows = (f"Text number {at},Rewrite number {at},{cell}" for at, cell in enumerate(cells))
    return "\n".join([f"source,candidate,{heading}", *rows])


@pytest.mark.parametrize(
    "spellings",
    [
        ("1", "0"),
        ("1.0", "0.00"),
        ("1.000e+00", "０"),
        ('"1,0"', '"0,0"'),
        (" Yes ", "NO"),
        ("y", "n"),
        ("TRUE", "False"),
        ("accept", "reject"),
        ("Approved", "Rejected"),
    ],
)
def test_labels_as_people_type_them(read, spellings):
    assert read(table("label", *spellings)).labels.tolist() == [True, False]


def test_json_booleans_numbers_and_nulls(read):
    labels = [True, False, 1, 0.0, None, float("nan")]
    lines = [json.dumps({"source": "a b", "candidate": "c d", "label": each}) for each in labels]
    rows = read("\n".join(lines), "rows.jsonl")
    assert (rows.labels.tolist(), rows.unlabelled) == ([True, False, True, False], 2)


def test_blank_labels_are_skipped_and_counted(read):
    rows = read(table("label,work_seconds", "1,30", ",31", " ,32", "NA,33", "0,"))
    assert rows.pairs == [
        Pair("Text number 0", "Rewrite number 0", work_seconds=30),
        Pair("Text number 4", "Rewrite number 4"),
    ]
    assert rows.unlabelled == 3
    assert rows.places[1].endswith("rows.csv, line 6")


@pytest.mark.parametrize("value", ["maybe", "0.5", "2", "-1", "10"])
def test_an_unknown_label_is_named_with_its_line(read, value):
    with pytest.raises(InputError, match=f"rows.csv, line 3: unknown label '{value}'"):
        read(table("label", "1", value))


@pytest.mark.parametrize(
    ("heading", "cells", "found"),
    [
        ("Quality", "1", "Quality"),
        ("is_duplicate", "1", "is_duplicate"),
        ("Gold Label", "1", "Gold Label"),
        ("accepted,label", "0,1", "label"),
        ("class,accepted", "news,yes", "accepted"),
    ],
)
def test_the_label_column_is_found_by_its_name(read, heading, cells, found):
    rows = read(table(heading, cells))
    assert (rows.label_column, rows.labels.tolist()) == (found, [True])


@pytest.mark.parametrize(
    ("heading", "cells", "message"),
    [
        ("id,mine", "7,yes", r"found: source, candidate, id, mine\).\nName it: --label mine"),
        ("quality,accepted", "1,0", "Name it: --label quality"),
        ("decision", "accept", "Name it: --label decision"),
        ("notes", "none", "Add a column `label`"),
        ("label", "", "every label in the column label is blank"),
    ],
)
def test_no_label_column_is_guessed(read, heading, cells, message):
    with pytest.raises(InputError, match=message):
        read(table(heading, cells))


def test_named_label_and_group_columns(read):
    rows = read(table("mine,Worker", "1,ann", "0,Ann ", "1,", "0,"), label="mine", group="worker")
    assert rows.groups[:2] == ["ann", "ann"]
    assert len(set(rows.groups)) == 3
    with pytest.raises(InputError, match=r"no column 'team'.*\n.*--group"):
        read(table("label", "1"), group="team")


def test_the_group_source_is_the_source_text_under_any_name(read):
    rows = read("original,rewrite,label\nA b,c d,1\nA b,e f,0\nG h,i j,1", group="source")
    assert (rows.group_column, rows.groups) == ("original", ["a b", "a b", "g h"])


def test_msrp_reads_with_no_options(data):
    with open_pairs(data / "msrp" / "msr_paraphrase_train.txt") as file:
        rows = read_labelled(file)
    assert (len(rows.pairs), rows.labels.sum()) == (4076, 2753)


@pytest.mark.parametrize("totals", ["Total,,1", ",Sum:,7"])
def test_a_last_row_of_totals_is_no_label(read, totals):
    rows = read(f"{table('label', 1, 0, 0)}\n{totals}")
    assert (rows.labels.tolist(), rows.has_totals) == ([True, False, False], True)
