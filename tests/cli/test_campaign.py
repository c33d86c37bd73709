import csv
import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from parasift.cli.app import app
from parasift.crowd.campaign.folder import open_campaign
from parasift.crowd.work import answers, sittings
from parasift.crowd.work.screens import screen
from parasift.errors import InputError
from parasift.web.campaign.worker import work_paths

FIXTURE = Path(__file__).parent.parent / "fixtures" / "campaign-v1"


def run(*arguments):
    result = CliRunner().invoke(app, ["campaign", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURE, tmp_path / "v1"))
    return Path("study")


def test_a_campaign_of_version_1_opens_whole_and_carries_on(study):
    stored = [json.loads(line) for line in Path("corpus.jsonl").read_text("utf-8").splitlines()]
    exported = run("export", study, "--all", "-o", "-", "--output-format", "jsonl").stdout
    rows = list(map(json.loads, exported.splitlines()))
    assert [{name: row[name] for name in stored[0]} for row in rows] == stored

    figures = json.loads(run("status", study, "--json", "--workers").stdout)
    assert figures["quality"]["judge"] == "lexical, retrained on 44 reviews"
    assert figures["money"]["spent_cents"] == 690
    assert [each["name"] for each in figures["workers"] if each["blocked"]] == ["the first tester"]
    assert "$8.90" in run("paid", study, "lists").stderr

    with open_campaign(study) as campaign:
        assert work_paths(campaign)["write"] == "/work/a3e59efea6202cfcd8b2"
        visitor = sittings.Visitor("write", "prolific", "pat", "pat-write", "study")
        task = screen(campaign, visitor, sittings.resume(campaign, visitor))["task"]
        assert task["draft"] == "Before night"
        answers.submit(campaign, visitor, task["id"], "Before night, that boat had come to port.")
    run("export", study, "--datasheet", "sheet.md", "--webis", "webis.zip")
    progress = json.loads(run("status", study, "--json").stdout)["progress"]
    assert (progress["submissions"], progress["waiting_for_judge"]) == (len(stored) + 1, 0)


def test_nobody_is_erased_unpaid_by_mistake(study):
    with pytest.raises(InputError, match=r"W0002 is still due \$2.00"):
        run("erase", study, "pia")
    run("backup", study, "copy"), run("paid", study, "lists"), run("erase", study, "pia")
    assert "pia" not in run("status", study, "--workers").stdout
    assert "prolific pia" in run("status", "copy", "--workers").stdout


def test_a_restored_backup_says_what_it_needs(study):
    run("backup", study, "copy")
    assert "This is a backup from" in run("status", "copy").stderr
    with pytest.raises(InputError, match="parasift campaign paid copy --none"):
        run("export", "copy", "--payments", "again")
    assert "repeat any erasures" in run("paid", "copy", "--none").stderr
    assert "Due, before fees" in run("export", "copy", "--payments", "again").stderr
    assert run("status", "copy").stderr == ""


def test_returned_work_is_erased_as_the_import_offers(study):
    Path("export.csv").write_text("Submission id,Participant id,Status\npia-write,pia,RETURNED\n")
    assert "parasift campaign erase study --withdrawn" in run("import", study, "export.csv").stderr
    told = run("erase", study, "--withdrawn").stderr
    assert "erased: 2.\nStill due pay, so their ids stay: W0002." in told


def test_retrain_and_block_say_what_they_did(study):
    assert "no longer blocked" in run("block", study, "w0003", "--undo").stderr
    assert "new judge takes over" in run("retrain", study, "--force").stderr
    assert "retrained on 45 reviews" in run("status", study).stdout
    shutil.rmtree(study / "judges")
    run("export", study, "-o", "corpus.csv")
    assert "retrained" not in run("status", study).stdout


def test_create_from_a_table_then_import(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts.csv").write_text(
        "id,text\n1,The shop is shut today.\n2,The ferry leaves at noon.\n"
    )
    made = run("create", "study", "--texts", "texts.csv", "--rewrites", 3, "--model", "lexical")
    assert "They pay $1.20" in made.stderr
    Path("batch.csv").write_text(
        "AssignmentId,WorkerId,Input.text,Answer.text\n"
        "A1,T1,The shop is shut today.,The store is closed for the day.\n"
    )
    assert "Rewrites added: 1." in run("import", "study", "batch.csv").stderr
    progress = json.loads(run("status", "study", "--json").stdout)["progress"]
    assert (progress["wanted"], progress["free"], progress["queues"]["audit"]) == (6, 5, 1)


def test_export_guards_and_counts_only_formulas_unless_raw(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source, texts = "The shop is shut today.", ["=1+1", "-5 degrees", "- Buy milk"]
    Path("texts.csv").write_text(f"id,text\n1,{source}\n")
    run("create", "study", "--texts", "texts.csv", "--rewrites", 3, "--model", "lexical")
    rows = "".join(f"A{at},T{at},{source},{text}\n" for at, text in enumerate(texts))
    Path("batch.csv").write_text(f"AssignmentId,WorkerId,Input.text,Answer.text\n{rows}")
    run("import", "study", "batch.csv")
    for flags, first in (([], "'=1+1"), (["--raw-cells"], "=1+1")):
        result = run("export", "study", "--all", "-o", "-", "--output-format", "csv", *flags)
        written = [row["candidate"] for row in csv.DictReader(result.stdout.splitlines())]
        assert written == [first, *texts[1:]]
        assert ("no spreadsheet computes them: 1." in result.stderr) == (not flags)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["create", "study"], "already exists"),
        (["create", "new", "--books", "nowhere"], "is not a folder"),
        (
            ["create", "new", "--texts", "corpus.jsonl", "--min-words", 9, "--max-words", 3],
            "9 to 3",
        ),
        (["create", "new", "--precision", 95], "target_precision is 95"),
        (["status", "lists"], "not a campaign's folder"),
        (["export", "study"], "Say what to export"),
        (["export", "study", "-o", "study/campaign.db"], "never overwritten"),
        (["export", "study", "-o", "new.csv", "--payments", "lists"], "already exists"),
        (["paid", "study", "study"], "has no receipt.csv"),
        (["paid", "study"], "Say which lists"),
        (["erase", "study"], "Say whose data"),
        (["block", "study", "nobody"], "no worker 'nobody'"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(study, arguments, message):
    before = sorted(Path().rglob("*"))
    with pytest.raises(InputError, match=message):
        run(*arguments)
    assert sorted(Path().rglob("*")) == before
