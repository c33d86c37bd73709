import csv
import json
from pathlib import Path

import pytest

STORED = Path(__file__).parent.parent / "fixtures" / "model-v1"
PAIRS = STORED / "pairs.csv"
MODELS = ["--model", STORED / "neighbours", "--model", STORED / "kernel"]


def test_the_cells_tests_and_differing_rows_agree(command, tmp_path):
    outputs = ["-o", tmp_path / "differ.csv", "--report", tmp_path / "r.html"]
    done = command("compare", PAIRS, *MODELS, "--json", *outputs)
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    cells = {letter: cell["rows"] for letter, cell in result["cells"].items()}
    written = list(csv.DictReader((tmp_path / "differ.csv").read_text().splitlines()))

    # Each row is its own nearest neighbour, so A is never wrong.
    wrong = round(40 * (1 - result["b"]["accuracy"]))
    assert result["a"]["accuracy"] == 1
    assert (result["only_a_right"], result["only_b_right"]) == (wrong, 0)
    assert sum(cells.values()) == 40
    assert cells["B"] + cells["E"] == len(written) == wrong > 0
    assert result["mcnemar"]["p_value"] == pytest.approx(2 / 2**wrong)
    assert {(row["label"], row["cell"]) for row in written} <= {("1", "E"), ("0", "B")}
    assert [row["place"] for row in written] == [row["place"] for row in result["differences"]]
    assert written[0]["candidate"] in (tmp_path / "r.html").read_text()
    assert "was trained on 40 of these 40 rows" in done.stderr


def test_a_model_does_not_differ_from_itself(command):
    done = command("compare", PAIRS, *MODELS[:2], *MODELS[:2])
    assert done.returncode == 0
    assert done.stdout.endswith("The two accept the same rows.\n")


def test_one_model_is_not_enough(command):
    done = command("compare", PAIRS, "--model", "lexical")
    assert done.returncode == 2
    assert "Give --model twice" in done.stderr
