import gzip
import json
import math
import os

import pytest
from scipy.io.arff import loadarff

from parasift.features.sets import feature_names
from parasift.files.formats import FORMATS
from parasift.files.pairs import open_pairs

NAMES = feature_names("burrows2013") + feature_names("aids")


@pytest.fixture
def pairs(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text(
        "id,source,candidate,work_seconds,label\n"
        "007,a b c d,a b c x,8,yes\n"
        "008,a b c d,,,no\n"
        "009,a b,a b,1,\n"
    )
    return path


@pytest.fixture
def without_syntax(tmp_path):
    for package in ("spacy", "numba"):
        (tmp_path / f"{package}.py").write_text("raise ImportError")
    return {**os.environ, "PYTHONPATH": str(tmp_path)}


@pytest.mark.parametrize("format", FORMATS)
def test_each_table_format_keeps_the_rows_and_adds_the_features(command, pairs, format):
    output = pairs.with_name(f"features.{format}")
    assert command("features", pairs, "--set", "burrows2013", "-o", output).returncode == 0
    with open_pairs(output) as written:
        assert written.columns == ["id", "source", "candidate", "work_seconds", "label", *NAMES]
        rows = [row.cells for row in written]
    assert [row["id"] for row in rows] == ["007", "008", "009"]
    assert [float(row["edit_similarity"]) for row in rows] == [0.75, 0, 1]
    assert float(rows[0]["seconds_per_token"]) == 2
    assert rows[1]["seconds_per_token"] in (None, "")


def test_arff_has_numbers_then_the_class(command, pairs):
    output = pairs.with_suffix(".arff")
    assert command("features", pairs, "--set", "all", "-o", output).returncode == 0
    rows, header = loadarff(output)
    assert header.names() == [*feature_names("all"), "label"]
    assert header.types() == ["numeric"] * 107 + ["nominal"]
    assert rows["label"].tolist() == [b"1", b"0", b"?"]
    assert rows["unigram_precision"].tolist() == [0.75, 0, 1]
    assert math.isnan(rows["seconds_per_token"][1])


def test_arff_without_labels_has_no_class(command, tmp_path):
    output = tmp_path / "features.arff.gz"
    run = command("features", "-", "-o", output, stdin="source,candidate\na b,a c\n")
    assert "no class" in run.stderr
    with gzip.open(output, "rt") as file:
        rows, header = loadarff(file)
    assert (header.names(), rows["edit_similarity"].tolist()) == (NAMES, [0.5])


def test_only_wans_features_need_the_syntax_extra(parasift_cli, pairs, without_syntax):
    run = parasift_cli("features", pairs, "--output-format", "json", env=without_syntax)
    assert [row["length_ratio"] for row in json.loads(run.stdout)] == [1, 0, 1]
    output = pairs.with_name("wan.csv")
    run = parasift_cli("features", pairs, "--set", "wan2006", "-o", output, env=without_syntax)
    assert (run.returncode, output.exists()) == (2, False)
    assert "pip install '.[syntax]'" in run.stderr


def test_a_taken_name_needs_a_prefix(command):
    table = "source,candidate,bleu\na b,a b,mine\n"
    run = command("features", "-", stdin=table)
    assert (run.returncode, run.stdout) == (2, "")
    assert "--prefix" in run.stderr
    run = command("features", "-", "--prefix", "f_", "--output-format", "jsonl", stdin=table)
    assert json.loads(run.stdout).items() >= {"bleu": "mine", "f_bleu": 1}.items()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--set", "wan"], "Choose from: wan2006"),
        (["-o", "pairs.csv"], "never overwritten"),
        (["-o", "out.arff", "--label", "id"], "unknown label '007'"),
    ],
)
def test_bad_input(command, pairs, options, message):
    run = command("features", pairs, *options, cwd=pairs.parent)
    assert run.returncode == 2
    assert message in run.stderr
