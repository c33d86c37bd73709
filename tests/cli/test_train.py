import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from parasift.cli.app import app
from parasift.errors import InputError
from parasift.judge.store.trained import TrainedModel

PAIRS = Path(__file__).parent.parent / "fixtures" / "model-v1" / "pairs.csv"
HEADER, *LINES = PAIRS.read_text().splitlines()


def train(*arguments):
    return CliRunner().invoke(app, ["train", *map(str, arguments)], catch_exceptions=False)


def test_plain_train_measures_a_model_that_check_then_uses(command, tmp_path):
    done = command("train", PAIRS, "-o", "mine", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "40 rows, 20 good, 20 bad" in done.stdout
    assert "Cross-validated in 5 random folds" in done.stdout
    assert "--group source" in done.stderr
    assert "--model ./mine" in done.stderr

    source = "The gardener cut the hedge on the first dry morning."
    good = "On the first dry morning the hedge was trimmed by the gardener."
    codes = [
        command("check", source, candidate, "--model", tmp_path / "mine").returncode
        for candidate in (good, "Owls hunt at night.")
    ]
    assert codes == [0, 1]


def test_the_settings_reach_the_folder_and_a_seed_repeats_it(tmp_path):
    options = ["--task", "crowd", "--set", "aids", "--seed", 3, "--group", "worker", "--json"]
    runs = [train(PAIRS, "-o", tmp_path / name, *options) for name in "ab"]
    first, second = (json.loads(done.stdout) for done in runs)
    a, b = (TrainedModel.load(tmp_path / name) for name in "ab")

    assert (a.task, a.learner["seed"], a.features[0]) == ("crowd", 3, "length_ratio")
    assert (a.trained_on["file"], a.trained_on["rows"]) == ("pairs.csv", 40)
    assert a.digest == b.digest
    assert first["accuracy"] == second["accuracy"] > 0.8
    assert first["group"] == "worker"


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (LINES[::2], [], "only one class: every label in the column label is good"),
        (LINES[:6], [], "too few rows to learn from: 3 good and 3 bad"),
        ([*LINES, "A b,C d,maybe,w1,3"], [], "line 42: unknown label 'maybe'"),
        (LINES, ["--task", "poetry"], "no task 'poetry'"),
        (LINES, ["-o", "."], "is not a model folder"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(monkeypatch, tmp_path, lines, options, message):
    (tmp_path / "rows.csv").write_text("\n".join([HEADER, *lines]))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        train("rows.csv", "-o", "model", *options)
    assert [path.name for path in tmp_path.iterdir()] == ["rows.csv"]
