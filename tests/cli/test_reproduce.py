import json
import re
import zipfile

import pytest


def test_wan2006_is_within_a_point_of_the_paper(command, data, tmp_path):
    report = tmp_path / "wan.html"
    run = command("reproduce", "wan2006", "--data", data, "--json", "--report", report)
    assert run.returncode == 0, run.stderr
    found = json.loads(run.stdout)
    tables = {key: table["rows"] for key, table in found["tables"].items()}
    assert found["accuracy"] == pytest.approx(0.756, abs=0.01)
    assert tables["table_1"]["best features"]["accuracy"]["ours"] == found["accuracy"]
    assert tables["table_1"]["majority class"]["accuracy"]["ours"] == 1147 / 1725
    assert sum(row["true paraphrases"]["ours"] for row in tables["table_3"].values()) == 2753
    assert sum(row["false paraphrases"]["ours"] for row in tables["table_3"].values()) == 1323
    learners = {name: row["accuracy"]["ours"] for name, row in tables["learners"].items()}
    assert (len(learners), max(learners, key=learners.get)) == (5, "svm")
    assert tables["significance"]["1-grams against majority"]["p"]["ours"] < 0.001
    page = report.read_text(encoding="utf-8")
    assert (page.count("<table"), page.count("<svg")) == (len(tables), 1)


def test_burrows2013_on_part_of_the_corpus(command, data, tmp_path):
    with zipfile.ZipFile(data / "Webis-CPC-11.zip") as archive:
        members = [name for name in archive.namelist() if re.search(r"/\d*[05]0-", name)]
        archive.extractall(tmp_path, members)
    report = tmp_path / "burrows.html"
    run = command("reproduce", "burrows2013", "--data", tmp_path, "--report", report, "--judged", 2)
    assert run.returncode == 0, run.stderr
    assert "10 × 10 folds of 157 pairs" in run.stdout
    assert "(1,121.16)*" in run.stdout
    assert "Not run: MSRP was not found" in run.stdout
    page = report.read_text(encoding="utf-8")
    assert (page.count("<table"), page.count("<svg"), page.count(" flagged")) == (12, 5, 9)


@pytest.mark.parametrize(
    ("paper", "path", "message"),
    [
        ("wan", ".", "Choose wan2006 or burrows2013"),
        ("wan2006", ".", "MSRP is not here"),
        ("burrows2013", ".", "Webis-CPC-11 is not here"),
        ("burrows2013", "gone", "no such file or folder"),
    ],
)
def test_bad_input(command, tmp_path, paper, path, message):
    run = command("reproduce", paper, "--data", tmp_path / path)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr
