import pytest

from parasift.errors import InputError
from parasift.files.pairs import open_pairs
from parasift.files.work_time import as_seconds

PAIR = [("It is raining.", "Rain is falling.")]


@pytest.mark.parametrize(
    "header",
    [
        "original,paraphrase",
        "Original Text,Rewritten_Text",
        "sentence1,sentence2",
        "question1,question2",
        "text_a,text_b",
        "text,summary",
        "input,output",
        "premise,hypothesis",
    ],
)
def test_usual_names_are_found_in_either_order(header, save, texts):
    source, candidate = header.split(",")
    path = save("rows.csv", f"{candidate},id,{source}\nRain is falling.,1,It is raining.\n")
    assert texts(path) == PAIR


def test_a_usual_name_over_tags_or_labels_gives_way_to_text(save, texts):
    path = save(
        "rows.csv", "source,text,rewrite,paraphrase\nwiki,It is raining.,Rain is falling.,1"
    )
    assert texts(path) == PAIR


def test_unknown_names_are_listed_with_the_cure(save, texts):
    path = save("rewrites.csv", "id,v1,v2,notes\n1,It is raining.,Rain is falling.,\n")
    with pytest.raises(InputError) as error:
        texts(path)
    assert str(error.value) == (
        f"{path}: can't tell which columns hold the texts (found: id, v1, v2, notes).\n"
        "Name them: --source v1 --candidate v2"
    )
    assert texts(path, source=" V1", candidate="3") == PAIR


def test_two_likely_candidates_need_a_choice(save, texts):
    path = save("rows.csv", "original,rewrite,summary\nIt is raining.,Rain is falling.,It rains.\n")
    with pytest.raises(InputError, match="--source original --candidate rewrite"):
        texts(path)
    assert texts(path, candidate="rewrite") == PAIR


def test_wrong_names_are_refused(save, texts):
    path = save("rows.csv", "source,candidate\na,b\n")
    with pytest.raises(InputError, match=r"no column 'text' \(found: source, candidate\)"):
        texts(path, source="text")
    with pytest.raises(InputError, match="both name source"):
        texts(path, source="source", candidate="SOURCE")


def test_other_columns_are_found_by_the_same_rules(save):
    path = save("rows.jsonl", '{"source": "a", "candidate": "b", "Meta": {"is ok": true}}')
    with open_pairs(path) as pairs:
        label = pairs.column("meta.is_ok", "--label")
        assert [label.get(row.cells) for row in pairs] == [True]


def test_work_time_is_read_and_odd_cells_are_counted(save):
    path = save("rows.csv", "source,candidate,WorkTimeInSeconds\na,b,98\na,b,\na,b,n/a\n")
    with open_pairs(path) as pairs:
        assert [row.work_seconds for row in pairs] == [98, None, None]
        assert pairs.notes[0].endswith("taken as unknown: 1.")


@pytest.mark.parametrize("cell", [1030.5, "1030,5", "1,030.5", "1.030,5", "1\u202f030,5"])
def test_seconds_in_any_spelling(cell):
    assert as_seconds(cell) == 1030.5
