import zipfile

import pytest

from parasift.errors import InputError
from parasift.files.pairs import open_pairs


def test_two_files_pair_up_line_by_line(save, texts):
    sources = save("src.txt", 'One, "two"\r\n\r\nThree\r\n\r\n'.encode("utf-16"))
    assert texts(sources, candidate_file=save("new.txt", "1\t2\n\n\n")) == [
        ('One, "two"', "1\t2"),
        ("Three", ""),
    ]


def test_unequal_line_counts_are_refused(save, texts):
    with pytest.raises(InputError, match=r"new\.txt has 4 lines, but .*src\.txt has 2\."):
        texts(save("src.txt", "a\nb\n"), candidate_file=save("new.txt", "a\nb\nc\nd"))


def test_a_table_is_not_read_line_by_line(save, texts):
    with pytest.raises(InputError, match="name the output with -o"):
        texts(save("rows.csv", "a,b\n"), candidate_file="out.csv")


def test_the_webis_layout_is_read_zipped_or_not(tmp_path, cells):
    path = tmp_path / "corpus.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for number, verdict in ((10, "No"), (2, "Yes")):
            facts = f"HITId: H\nWorkerId: W\nWorkTimeInSeconds: 98\nParaphrase: {verdict}\n"
            archive.writestr(f"corpus/{number}-metadata.txt", facts)
            archive.writestr(f"corpus/{number}-original.txt", "It rains.\n")
            archive.writestr(f"corpus/{number}-paraphrase.txt", "")
        archive.extractall(tmp_path)
    same = {"original": "It rains.\n", "paraphrase": "", "hit_id": "H", "worker_id": "W"}
    expected = [{"id": n, **same, "work_seconds": 98, "label": ok} for n, ok in ((2, 1), (10, 0))]
    assert cells(path) == cells(tmp_path) == cells(tmp_path / "corpus") == expected
    (tmp_path / "corpus" / "2-metadata.txt").unlink()
    with pytest.raises(InputError, match=r"2-metadata\.txt is missing"):
        cells(tmp_path)


def test_another_folder_is_refused(tmp_path, texts):
    with pytest.raises(InputError, match="Name one table file in it"):
        texts(tmp_path)


@pytest.mark.parametrize(("split", "count"), [("train", 4076), ("test", 1725)])
def test_msrp_quotes_are_plain_text(split, count, data, texts):
    path = data / "msrp" / f"msr_paraphrase_{split}.txt"
    lines = path.read_text("utf-8-sig").rstrip("\n").split("\n")[1:]
    assert len(lines) == count
    assert texts(path) == [tuple(line.split("\t")[3:]) for line in lines]


@pytest.mark.parametrize(
    ("name", "count", "columns"),
    [
        ("paws-wiki/test.tsv", 8000, ("sentence1", "sentence2")),
        ("stsb/stsb-en-test.csv", 1379, ("column1", "column2")),
        ("qags/mturk_xsum.jsonl", 239, ("article", "summary_sentences.sentence")),
    ],
)
def test_public_tables_are_read_as_they_lie(name, count, columns, data):
    with open_pairs(data / name) as pairs:
        assert pairs.total == count
        assert (str(pairs.source_column), str(pairs.candidate_column)) == columns


def test_webis_has_its_published_counts(data):
    with open_pairs(data / "Webis-CPC-11.zip") as pairs:
        rows = list(pairs)
    assert (len(rows), sum(row.cells["label"] for row in rows)) == (7859, 4067)
    assert rows[0].work_seconds == 98
