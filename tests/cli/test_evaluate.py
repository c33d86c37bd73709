import csv
import json
from pathlib import Path

import pytest
from sklearn.metrics import accuracy_score, roc_auc_score
from typer.testing import CliRunner

from parasift import Judge
from parasift.cli.app import app
from parasift.errors import InputError

STORED = Path(__file__).parent.parent / "fixtures" / "model-v1"
PAIRS = STORED / "pairs.csv"
ROWS = list(csv.DictReader(PAIRS.read_text().splitlines()))


def strict_json(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout, parse_constant=pytest.fail)


def test_the_figures_are_those_of_the_judges_verdicts(command):
    result = strict_json(command("evaluate", PAIRS, "--model", "lexical", "--json"))
    judge = Judge.load("lexical")
    verdicts = list(judge.check_many((row["source"], row["candidate"]) for row in ROWS))
    labels = [row["label"] == "1" for row in ROWS]
    decisions = [verdict.decision for verdict in verdicts]

    assert result["accuracy"] == accuracy_score(labels, [each == "accept" for each in decisions])
    assert result["auc"] == pytest.approx(roc_auc_score(labels, [each.score for each in verdicts]))
    assert result["review_rows"] == decisions.count("review")
    assert (result["signature"], result["seen_rows"]) == (judge.signature, 0)
    low, high = result["intervals"]["accuracy"]
    assert low < result["accuracy"] <= high


def test_rows_that_the_model_was_trained_on_get_a_warning(command):
    done = command("evaluate", PAIRS, "--model", STORED / "linear")
    assert done.returncode == 0
    assert "Judged for the task crowd" in done.stdout
    assert "was trained on 40 of these 40 rows" in done.stderr


def test_folds_need_no_other_flag(command):
    result = strict_json(command("evaluate", PAIRS, "--folds", 4, "--json"))
    assert (result["folds"], result["learner"]["name"]) == (4, "boosted")
    assert 0.8 < result["accuracy"] <= 1
    assert 0.9 < result["auc"] <= 1


def test_folds_with_a_trained_model_train_its_recipe_anew(command):
    options = ["--folds", 5, "--repeats", 3, "--group", "worker", "--json"]
    result = strict_json(command("evaluate", PAIRS, "--model", STORED / "tree", *options))
    assert (result["learner"]["name"], result["group"], result["rows"]) == ("tree", "worker", 40)
    assert sum(result["confusion"].values()) == 120


def test_one_class_from_a_pipe_gives_null_and_never_nan(command, tmp_path):
    good = "\n".join(json.dumps(row) for row in ROWS if row["label"] == "1")
    options = ["--model", STORED / "linear", "--json", "--report", tmp_path / "r.html"]
    result = strict_json(command("evaluate", "-", *options, stdin=good))
    assert result["auc"] is None
    assert result["accuracy"] == result["recall"] > 0.9


def test_the_report_shows_the_worst_error_as_text(command, tmp_path):
    mislabelled = f"{ROWS[0]['source']},{ROWS[0]['candidate']} <b>,0,w1,60\n"
    (tmp_path / "rows.csv").write_text(PAIRS.read_text() + mislabelled)
    options = ["--model", STORED / "linear", "--report", "r.html"]
    assert command("evaluate", "rows.csv", *options, cwd=tmp_path).returncode == 0

    page = (tmp_path / "r.html").read_text()
    errors = page.split("bad rows accepted")[1].split("good rows not accepted")[0]
    assert "rows.csv, line 42" in errors
    assert "for the island. &lt;b&gt;" in errors
    assert page.count("<svg") == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--folds", 30], "pairs.csv: 30 folds need at least 30 good and 30 bad rows"),
        (["--folds", 5, "--model", "lexical"], "can't also use --model lexical"),
        (["--folds", 5, "--allow", "omits"], "measures a learner alone"),
        (["--curve", PAIRS], "is also the input"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(InputError, match=message):
        CliRunner().invoke(app, ["evaluate", *map(str, [PAIRS, *options])], catch_exceptions=False)


def test_a_percentage_is_no_precision(command):
    done = command("evaluate", PAIRS, "--precision", 95)
    assert (done.returncode, done.stdout) == (2, "")
    assert "95 is no share" in done.stderr
