import bz2
import codecs
import csv
import gzip
import io
import sys

import pytest

from parasift.errors import InputError
from parasift.files.columns import Column
from parasift.files.header import distinct
from parasift.files.pairs import open_pairs

HEADER = ["id", "source", "candidate"]
ROWS = [
    ["007", "The café’s shut, they say.", '"Closed," says the sign; it costs €5.'],
    ["008", "One line.\nAnother line.", "Two\tlines, joined."],
    ["009", "Nothing follows this.", ""],
]
PAIRS = [(source, candidate) for _, source, candidate in ROWS]


def table(rows=(HEADER, *ROWS), **dialect):
    file = io.StringIO()
    csv.writer(file, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return file.getvalue()


SAVINGS = {
    "clean": table(),
    "bom": table().encode("utf-8-sig"),
    "utf-16": table(delimiter="\t").encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + table().encode("utf-16-be"),
    "utf-16 unmarked": table().encode("utf-16-le"),
    "utf-32": table().encode("utf-32"),
    "windows-1252": table().encode("cp1252"),
    "crlf": table(lineterminator="\r\n"),
    "no last line end": table().rstrip("\n"),
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "bars": table(delimiter="|"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "sep line": "sep=;\r\n" + table(delimiter=";"),
    "sep line after a bom": ("sep=^\n" + table(delimiter="^")).encode("utf-8-sig"),
    "title": "Rewrites, batch 4, March\n\n" + table(delimiter=";"),
    "padded titles": "Rewrites,,\nSource,our wiki,\n,,\n" + table(),
    "title with a quote": '"Best" rewrites\n' + table(),
    "header case and spaces": table([[" ID", "Source ", " CANDIDATE "], *ROWS]),
    "blank rows": "\n" + table([HEADER, [], ROWS[0], ["", " ", ""], *ROWS[1:], []]),
    "trailing separators": table([HEADER, *([*row, ""] for row in ROWS)]),
    "no header": table(ROWS),
    "gzip": gzip.compress(table().encode("utf-16")),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_every_way_of_saving_gives_the_same_pairs(saving, save, texts):
    for name in ("rows.csv", "rows.tsv", "rows"):
        assert texts(save(name, SAVINGS[saving])) == PAIRS


def test_what_was_assumed_is_told(save):
    content = "Title\n" + table([HEADER, [], *ROWS, [""] * 3])
    with open_pairs(save("rows.csv", content.encode("cp1252"))) as pairs:
        assert (pairs.total, pairs.blank_rows) == (3, 2)
        assert pairs.notes == [
            "Left out 1 title row above the table.",
            f"Read {pairs.name} in the encoding Windows-1252. If its letters look wrong, name "
            "another with --encoding.",
        ]
        assert [row.where.split(", ")[-1] for row in pairs] == ["line 4", "line 5", "line 7"]


def test_only_cr_and_lf_end_a_row(save, texts):
    path = save("rows.csv", "source,candidate\ra\u2028b,c\x85d\x0ce\rf,g\r")
    assert texts(path) == [("a\u2028b", "c\x85d\x0ce"), ("f", "g")]


def test_quotes_after_a_space_open_a_cell(save, texts):
    path = save("rows.csv", 'id, source, candidate\n1, "Yes, it is.", "It is."\n')
    assert texts(path) == [("Yes, it is.", "It is.")]


@pytest.mark.parametrize("plain_rows", [0, 500])
def test_tsv_without_quoting_keeps_its_quotes(plain_rows, save, texts):
    quoted = [('"Go," she said.', 'She said "go".'), ('"Never closed', "b"), ('Ends so"', "d")]
    pairs = [("a", "b")] * plain_rows + quoted
    path = save("rows.tsv", "".join(f"{a}\t{b}\n" for a, b in [("source", "candidate"), *pairs]))
    assert texts(path) == pairs


def test_a_very_long_cell_is_whole(save, texts):
    long = "word, " * 500_000
    assert texts(save("rows.csv", table([HEADER, ["1", long, "b"]]))) == [(long, "b")]


def test_repeated_and_blank_headings_lose_no_cell(save, cells):
    path = save("rows.csv", ",note,source,note,candidate,\n0,x,a,y,b,z\n")
    assert cells(path) == [
        {
            "column1": "0",
            "note": "x",
            "source": "a",
            "note_2": "y",
            "candidate": "b",
            "column6": "z",
        }
    ]


def test_a_row_may_lack_last_cells_that_are_not_texts(save, cells):
    path = save("rows.csv", "source,candidate,note\na,b\n")
    assert cells(path) == [{"source": "a", "candidate": "b", "note": ""}]


def test_a_headerless_first_row_with_no_candidate_is_kept(save, texts):
    path = save("rows.csv", "It rains.,\nIt snows.,Snow falls.\nWe ran.,We hurried.\n")
    assert texts(path)[0] == ("It rains.", "")


def test_questions_of_a_form_are_a_header(save, texts):
    path = save("form.csv", "Time,What did it say?,How would you put it?\n9:41,It is.,So it is.\n")
    with pytest.raises(InputError, match=r"--source 'What did it say\?'"):
        texts(path)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("2,a,b,c\n", "has 4 cells, but the table has 3"),
        ("2,a\n", "none for candidate"),
        ('2,"a,b\n', "opens a quote"),
        ('2,"a,b\n3,"c","d"\n', "opens a quote"),
    ],
)
def test_a_broken_row_is_named_before_any_row_is_given(row, message, save):
    path = save("rows.csv", f'id,source,candidate\n1,"two\nlines",b\n{row}9,a,b\n')
    with pytest.raises(InputError, match=rf"rows\.csv, line 4: .*{message}"), open_pairs(path):
        pass


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\n \n", "is empty"),
        (b"source\na\n", "only one column"),
        (b'"source,candidate\na,b\n', "line 1: a cell opens a quote"),
        (b"\x7fELF\x02\x01\x01" + bytes(50), "isn't a table"),
        (b"\xd0\xcf\x11\xe0" + bytes(50), r"old \.xls"),
        (bz2.compress(b"source,candidate\n"), "not with gzip"),
        (b"ARROW1" + bytes(50), "Save it as Parquet"),
    ],
)
def test_what_is_no_table_of_pairs_is_refused(content, message, save, texts):
    with pytest.raises(InputError, match=message):
        texts(save("rows.csv", content))


@pytest.mark.parametrize(
    ("first", "names"),
    [
        ("turn on lights,switch lights on", {}),
        ("turn on lights,switch lights on", {"source": "1", "candidate": "2"}),
        ("cancel my first order,stop my first order", {"source": "1", "candidate": "2"}),
        ("lights on,illuminate", {"source": "1", "candidate": "2"}),
        ("请把客厅的灯打开,帮我开客厅的灯", {"source": "1", "candidate": "2"}),
        ("hi,hello", {"source": "column1", "candidate": "column2"}),
    ],
)
def test_a_headerless_file_of_short_texts_keeps_its_first_row(first, names, save, texts):
    path = save("rows.csv", f"{first}\nPlay some jazz for me now.,Put on some jazz for me.\n")
    assert texts(path, **names)[0] == tuple(first.split(","))


def test_lone_words_above_lone_words_are_no_header(save, texts):
    assert len(texts(save("rows.csv", "hi,hello\nbig,large\n"), source="1", candidate="2")) == 2


@pytest.mark.parametrize("header", ["v1,v2", "Old wording,New wording", "hi,hello"])
def test_a_header_that_was_guessed_is_told(header, save):
    path = save("rows.csv", f"{header}\nPlay some jazz for me now.,Put on some jazz for me.\n")
    with open_pairs(path, source="1", candidate="2") as pairs:
        assert (pairs.total, "for the header" in pairs.notes[0]) == (1, True)


@pytest.mark.parametrize("heading", ["note", ""])
def test_a_very_wide_table_is_read_without_copying_its_rows(heading, save, texts, monkeypatch):
    monkeypatch.delattr(Column, "split")
    rows = [f"source,candidate{f',{heading}' * 20_000}", f"It rains.,Rain falls.{',' * 20_000}"]
    assert texts(save("rows.csv", "\n".join(rows))) == [("It rains.", "Rain falls.")]


def test_the_work_of_naming_repeated_headings_grows_in_line_with_their_number():
    def lines_run(headings):
        events, before = [], sys.gettrace()

        def trace(frame, event, _):
            events.append(event)
            return trace

        sys.settrace(trace)
        try:
            distinct(headings)
        finally:
            sys.settrace(before)
        return events.count("line")

    assert lines_run(["note"] * 400) < 3 * lines_run(["note"] * 200)
