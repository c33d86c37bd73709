import json

import pytest

from parasift.errors import InputError
from parasift.files.pairs import open_pairs

ROWS = [{"source": "It rains.", "candidate": "Rain falls."}, {"source": "Go.", "candidate": "Run."}]
PAIRS = [("It rains.", "Rain falls."), ("Go.", "Run.")]
LAYOUTS = {
    "lines": "".join(json.dumps(row) + "\r\n\r\n" for row in ROWS),
    "lines with commas": "".join(json.dumps(row) + ",\n" for row in ROWS),
    "indented objects": "".join(json.dumps(row, indent=2) for row in ROWS),
    "array": json.dumps(ROWS, indent=1),
    "utf-16": json.dumps(ROWS).encode("utf-16"),
    "wrapped": json.dumps({"version": 2, "data": ROWS}),
    "by id": json.dumps(dict(zip("ab", ROWS, strict=True))),
    "columns": json.dumps({key: [row[key] for row in ROWS] for key in ROWS[0]}),
    "pandas": json.dumps({key: {n: row[key] for n, row in enumerate(ROWS)} for key in ROWS[0]}),
    "pandas split": json.dumps({"columns": list(ROWS[0]), "index": [0, 1], "data": PAIRS}),
    "nested": json.dumps([{"id": 1, "pair": row} for row in ROWS]),
}


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize("name", ["rows.json", "rows.jsonl", "rows"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_pairs(layout, name, save, texts):
    assert texts(save(name, LAYOUTS[layout])) == PAIRS


def test_an_array_is_read_across_pieces(save, texts):
    rows = [{"n": n * 1.5, "source": "é" * 997, "candidate": f"no. {n}"} for n in range(1500)]
    found = texts(save("rows.json", json.dumps(rows)))
    assert found == [(row["source"], row["candidate"]) for row in rows]


def test_a_list_of_candidates_gives_a_row_each_and_loses_none(save, cells):
    lists = [["a", "b"], [], None, "c"]
    path = save("rows.jsonl", lines(*({"source": "s", "paraphrases": each} for each in lists)))
    assert [row["paraphrases"] for row in cells(path)] == ["a", "b", None, None, "c"]


def test_dotted_paths_reach_into_objects_and_lists(save, texts, cells):
    choices = [{"message": {"content": "a"}, "n": 0}, {"message": {"content": "b"}, "n": 1}]
    path = save("rows.jsonl", lines({"ask": {"Body": "s"}, "choices": choices}))
    each = {"source": "ask.body", "candidate": "choices.message.content"}
    assert texts(path, **each) == [("s", "a"), ("s", "b")]
    assert [row["choices"] for row in cells(path, **each)] == choices
    for last in ("choices.1.message.content", "choices[-1].message.content"):
        assert texts(path, source="ask.body", candidate=last) == [("s", "b")]
    with pytest.raises(InputError, match=r"line 1: ask holds an object.*\n.*--candidate ask\.Body"):
        texts(path, source="choices", candidate="ask")


def test_missing_and_odd_texts_are_still_texts(save, texts):
    content = '{"source": 1.50, "candidate": NaN}\n{"source": "a\\ud83d"}\n'
    assert texts(save("rows.jsonl", content)) == [("1.50", ""), ("a\ufffd", "")]


def test_keys_that_come_late_are_columns(save):
    path = save("rows.jsonl", lines(*ROWS * 200) + "\n{}\n" + lines({"late": 1, **ROWS[0]}))
    with open_pairs(path) as pairs:
        assert pairs.columns == ["source", "candidate", "late"]
        assert (pairs.total, pairs.blank_rows) == (401, 2)


def test_an_empty_array_has_no_pairs(save, texts):
    assert texts(save("rows.json", "[]")) == []


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ('{"source": "a", "candidate": "b"', "broken JSON"),
        ('{"source": "a', "broken JSON"),
        ('{"source": "a", "source": "b"}', "'source' comes twice"),
        ('"a"', "isn't a JSON object"),
        ('{"a":' * 200 + "1" + "}" * 200, "nested too deeply"),
        ('{"a":' * 100_000, "nested too deeply"),
    ],
    ids=["open object", "open text", "key twice", "no object", "deep", "very deep"],
)
def test_a_broken_row_is_named(row, message, save, texts):
    with pytest.raises(InputError, match=rf"rows\.jsonl, line 3: .*{message}"):
        texts(save("rows.jsonl", f"{lines(*ROWS)}{row}\n{lines(*ROWS)}"))


@pytest.mark.parametrize("end", ["", ","])
def test_a_cut_array_is_refused(end, save, texts):
    with pytest.raises(InputError, match="broken JSON"):
        texts(save("rows.json", json.dumps(ROWS)[:-1] + end))
