import csv
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from parasift import Judge, Pair
from parasift.cli.app import app
from parasift.errors import InputError

CROWD = Path(__file__).parent.parent / "fixtures" / "model-v1" / "pairs.csv"
STORED = CROWD.parent.with_name("finetuned-v1")
THINGS = ["door", "gate", "window", "lid", "drawer", "box", "hatch", "safe", "tent", "shed"]


def rewrite(thing, rude):
    return f"Close the {thing}.", f"Get that {thing} shut" + ("!" if rude else ", please.")


def train(*arguments):
    return CliRunner().invoke(app, ["train", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def table(tmp_path):
    """A house style that no shipped model knows: a rewrite must be polite."""
    with (tmp_path / "style.csv").open("w", newline="") as file:
        rows = [(*rewrite(thing, rude), int(not rude)) for thing in THINGS for rude in (0, 1)]
        csv.writer(file).writerows([("source", "candidate", "label"), *rows])
    return tmp_path / "style.csv"


def test_it_learns_a_standard_survives_a_kill_and_runs_without_torch(table, command, parasift_cli):
    model = table.with_name("model")
    arguments = ["train", table, "-o", model, "--finetune", "--epochs", "14", "--json"]
    checkpoints = Path(os.environ["PARASIFT_CACHE"]) / "checkpoints"
    earlier = set(checkpoints.glob("*/*.safetensors"))
    with subprocess.Popen([sys.executable, "-m", "parasift", *arguments]) as first:
        while first.poll() is None and set(checkpoints.glob("*/*.safetensors")) <= earlier:
            time.sleep(0.02)
        first.kill()
    assert not model.exists()

    done = command(*arguments)
    assert done.returncode == 0, done.stderr
    assert "resumed after step" in done.stderr
    figures = json.loads(done.stdout)
    assert figures["before"]["accuracy"] < figures["after"]["accuracy"] == 1
    assert (figures["after"]["rows"], figures["after"]["seen_rows"]) == (4, 0)
    assert set(checkpoints.glob("*/*.safetensors")) <= earlier

    table.with_name("torch.py").write_text("raise ModuleNotFoundError(name='torch')")

    def without_torch(*arguments):
        return parasift_cli(*arguments, cwd=table.parent)  # `python -m` looks there first.

    assert without_torch("check", *rewrite("jar", rude=False), "--model", model).returncode == 0
    refused = without_torch(*arguments)
    assert (refused.returncode, "'finetune' extra" in refused.stderr) == (2, True)

    judge = Judge.load(model)
    assert judge.check(*rewrite("jar", rude=True)).decision != "accept"
    assert "negation" in judge.check("Close the jar.", "Don't shut that jar, please.").reasons
    assert judge.has_seen([Pair(*rewrite(thing, rude=True)) for thing in THINGS]).sum() == 8


def test_for_crowd_it_learns_trees(tmp_path):
    done = train(CROWD, "-o", tmp_path / "m", "--finetune", "--task", "crowd")
    assert done.exit_code == 0
    assert "A: before, default" in done.stdout
    assert "Learnt from 32 rows" in done.stdout
    assert Judge.load(tmp_path / "m").task == "crowd"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--finetune", "--model", "lexical"], "can't start from lexical"),
        (["--finetune", "--learner", "svm"], "not for --finetune"),
        (["--epochs", "2"], "are for --finetune"),
        (["--finetune", "--folds", "11"], "11 folds need"),
    ],
)
def test_bad_settings_are_refused(table, flags, cause):
    with pytest.raises(InputError, match=cause):
        train(table, "-o", table.with_name("model"), *flags)


@pytest.mark.parametrize("task", ["paraphrase", "crowd"])
def test_folders_of_version_1_open_whole(task):
    with CROWD.open(newline="") as file:
        pairs = [Pair(row["source"], row["candidate"]) for row in csv.DictReader(file)][:6]
    judge = Judge.load(STORED / task)
    expected = json.loads((STORED / "scores.json").read_text())[task]
    assert judge.task == task
    assert judge.has_seen(pairs).all()
    assert [each.score for each in judge.check_many(pairs)] == pytest.approx(expected, abs=0.01)
