import csv
import shutil
import subprocess

import openpyxl
import pytest

from parasift.files.formulas import guarded, is_formula, unguarded
from parasift.files.writing import open_writer

FORMULAS = [
    "=1+1",
    " \t=A1",
    "=) thanks",
    "＝1+1",
    '=HYPERLINK("http://example.org", "The boat came in.")',
    "+1+1",
    "-2+3",
    "- (2 + 3) * 4",
    "+1-555-123-4567",
    "+A1",
    "-$B$2*2",
    "@SUM(A1:A9)",
    "+SUM (1, 2)",
    "-NOW ()",
    '+"a"&"b"',
    "-2+3+cmd|' /C calc'!A0",
    '- Buy milk+WEBSERVICE ("http://example.org")',
    "+'[book.xlsx]Sheet1'!A1",
]
TEXTS = [
    "",
    "=",
    "-",
    "---",
    "-5",
    "-5.25e-3",
    "+1,000",
    "-12%",
    "-5 degrees",
    "- Buy milk",
    "- Buy milk (two litres), eggs & ham!",
    "- Return the item(s) by 5 May.",
    "- One\n- Two",
    "+44 20 7946 0958",
    "+1 for this idea",
    "@sam thanks!",
    "1+1=2",
    "'=1+1",
]


@pytest.mark.parametrize("text", FORMULAS)
def test_what_a_spreadsheet_computes_is_guarded(text):
    assert guarded(text) == f"'{text}"
    assert unguarded(guarded(text)) == text


@pytest.mark.parametrize("text", TEXTS)
def test_ordinary_text_is_left_alone(text):
    assert guarded(text) == text


@pytest.mark.parametrize("piece", ["(", "a", "1", "1+", " ", '"', "a ", "a1"])
def test_a_long_cell_is_read_once(piece):
    assert not is_formula("-" + piece * 200_000 + " and so on")


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.tsv", "\t")])
@pytest.mark.parametrize("raw", [False, True])
def test_headings_and_cells_are_guarded_and_counted(name, separator, raw, tmp_path):
    with open_writer(tmp_path / name, ["=head", "n"], raw_cells=raw) as write:
        write({"=head": "=1+1", "n": -5})
        write({"=head": "- Buy milk", "n": "a;=1+1"})
    mark, lines = "" if raw else "'", (tmp_path / name).read_text().splitlines()
    rows = [[f"{mark}=head", "n"], [f"{mark}=1+1", "-5"], ["- Buy milk", "a;=1+1"]]
    assert list(csv.reader(lines, delimiter=separator)) == rows
    assert lines[-1].endswith('"a;=1+1"')
    assert write.guarded == (0 if raw else 2)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_computes_no_cell_unless_it_is_raw(tmp_path):
    texts = [text for text in FORMULAS + TEXTS if text]
    for name, cells in (("guarded.csv", texts), ("raw.csv", ["=1+1"])):
        with open_writer(tmp_path / name, ["text"], raw_cells=name == "raw.csv") as write:
            for cell in cells:
                write({"text": cell})
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["--headless", "--infilter=CSV:44,34,76", "--convert-to", "xlsx"]
    subprocess.run(
        ["soffice", profile, *convert, "guarded.csv", "raw.csv"], cwd=tmp_path, check=True
    )
    shown, raw = (
        openpyxl.load_workbook(tmp_path / name).active["A"][1:]
        for name in ("guarded.xlsx", "raw.xlsx")
    )
    assert raw[0].data_type == "f"
    assert len(shown) == len(texts)
    assert [cell.value for cell in shown if cell.data_type == "f"] == []
    assert {"-5 degrees", "- Buy milk", "@sam thanks!"} <= {cell.value for cell in shown}
