import json
import re
from pathlib import Path

import pytest

PAIRS = Path(__file__).parent.parent / "fixtures" / "model-v1" / "pairs.csv"
COST = ["cost", "--wanted", 900, "--pay", 2, "--wage", 20, "--read-minutes", 3]


def test_one_point_gives_money_and_hours(command):
    done = command(*COST, "--precision", 0.9, "--recall", 0.6, "--good-share", 0.5)
    assert re.search(r"Total cost +3,600.00 +6,000.00 +3,120.00", done.stdout)
    assert re.search(r"Hours saved +90.0 +30.0", done.stdout)
    assert "Cheapest: read the doubtful. Fewest staff hours: discard the doubtful." in done.stdout


def test_it_plans_from_either_form_of_evaluates_curve(command, tmp_path):
    options = ["--learner", "svm", "--precision", 0.9, "--json", "--curve", "curve.csv"]
    measured = command("evaluate", PAIRS, *options, cwd=tmp_path).stdout
    (tmp_path / "curve.json").write_text(measured)
    options = ["--precision", 0.9, "--json", "--report", "r.html"]
    from_table, from_json = (
        json.loads(command(*COST, *options, "--curve", name, cwd=tmp_path).stdout)
        for name in ("curve.csv", "curve.json")
    )

    recall = json.loads(measured)["recall_at_precision"]
    assert from_table == from_json
    assert (from_table["good_share"], from_table["filter"]["recall"]) == (0.5, recall)
    assert from_table["plans"][1]["tasks"] == pytest.approx(1800 / recall)
    assert (tmp_path / "r.html").read_text().count("<svg") == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Give --curve FILE"),
        (["--recall", 0.5], "--good-share 0.6"),
        (["--recall", 50, "--good-share", 0.5], "both must be shares"),
    ],
)
def test_what_is_missing_is_named(command, options, message):
    done = command(*COST, *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
