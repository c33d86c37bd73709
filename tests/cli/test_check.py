import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from parasift import check
from parasift.cli.app import app
from parasift.errors import InputError

SOURCE = "The town has 41,000 residents."
WRONG = "Some 410,000 people live in the town."
PASSAGES = ["Staff get 20 days of leave.", "Up to 5 days are carried over. Ask first."]
ANSWER = "Staff get 20 days of leave. Up to 8 days are carried over."
FAITHFUL = ("--task", "faithful")


@pytest.mark.parametrize(
    ("candidate", "code", "decision"),
    [
        ("Forty-one thousand people live in the town.", 0, "accept"),
        (WRONG, 1, "reject"),
        ("Die Stadt hat 41.000 Einwohner.", 3, "review"),
    ],
)
def test_the_exit_code_is_the_decision(command, candidate, code, decision):
    run = command("check", SOURCE, candidate, "--json", "--model", "lexical")
    verdict = json.loads(run.stdout)
    assert (run.returncode, verdict["decision"]) == (code, decision)
    assert list(verdict) == [
        *["decision", "score", "meaning", "rewording", "reasons", "evidence", "signature"],
        *["claims", "supported", "feedback"],
    ]


def test_the_evidence_is_coloured_or_else_bracketed(command, parasift_cli, monkeypatch):
    arguments = ("check", SOURCE, WRONG, "--model", "lexical")
    plain = command(*arguments).stdout
    assert "[410,000]" in plain
    assert 'The source has "41,000" where the rewrite has "410,000".' in plain
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[1;4;31m410,000\x1b[0m" in parasift_cli(*arguments).stdout


def test_users_text_stays_text(command):
    run = command("check", "[bold]Hi[/red] \x1b[2J:smile: there", "x", "--model", "lexical")
    assert "[bold]Hi[/red]" in run.stdout
    assert ":smile:" in run.stdout
    assert "\x1b" not in run.stdout


def test_a_terminal_without_unicode_still_gets_the_verdict(parasift_cli):
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    run = parasift_cli("check", "The café 😀", "The café", "--model", "lexical", env=ascii_only)
    assert (run.returncode, "copy" in run.stdout, "Traceback" in run.stderr) == (1, True, False)


def test_two_files(command, tmp_path):
    (tmp_path / "a.txt").write_text(f"\n{SOURCE}\n", encoding="utf-16")
    (tmp_path / "b.txt").write_text(WRONG, encoding="utf-8-sig")
    run = command("check", "a.txt", "b.txt", "--json", "--model", "lexical", cwd=tmp_path)
    (evidence,) = json.loads(run.stdout)["evidence"]
    assert evidence["candidate_spans"] == [[5, 12]]

    mistyped = command("check", "a.txt", "c.txt", cwd=tmp_path)
    assert (mistyped.returncode, mistyped.stdout) == (2, "")
    assert "c.txt: no such file" in mistyped.stderr
    as_texts = command("check", "a.txt", "a.txt", "--text", "--model", "lexical", cwd=tmp_path)
    assert "a.txt" in as_texts.stdout


def run_check(*arguments):
    command = ["check", *map(str, arguments), "--model", "lexical"]
    return CliRunner().invoke(app, command, catch_exceptions=False, env={"NO_COLOR": "1"}).stdout


def test_passages_come_as_texts_as_files_or_as_a_list(tmp_path):
    files = {
        "1.txt": PASSAGES[0],
        "2.txt": PASSAGES[1],
        "list.json": json.dumps([{"page_content": each} for each in PASSAGES], indent=2),
        "list.jsonl": "\r\n".join(map(json.dumps, PASSAGES)) + "\r\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="")
    one, two, *lists = (tmp_path / name for name in files)
    verdict = check(PASSAGES, ANSWER, question="Why?", task="faithful", model="lexical")
    for sources in (PASSAGES, [one, two], [one, PASSAGES[1]], *zip(lists)):
        printed = run_check(*sources, ANSWER, "--question", "Why?", "--task", "faithful", "--json")
        assert json.loads(printed) == verdict.to_dict()


def test_a_doubted_claim_is_printed_beside_its_support():
    lines = [
        " ".join(line.split()) for line in run_check(*PASSAGES, ANSWER, *FAITHFUL).splitlines()
    ]
    assert lines[1:3] == [
        "candidate Up to [8 days] are carried over.",
        "passage 2 Up to [5 days] are carried over.",
    ]
    accepted = run_check(*PASSAGES, ANSWER.replace("8", "5"), *FAITHFUL)
    assert "The source supports each of the 2 claims" in accepted


def test_a_record_file_is_read_as_facts(tmp_path):
    (path := tmp_path / "cafe.json").write_text('{\n  "name": "Blue Cafe",\n  "rating": 4.5\n}')
    assert '"rating": [4.5]' in run_check(path, "Blue Cafe has a rating of 3.5.", *FAITHFUL)
    path.write_text('{\n  "name": "Blue Cafe",\n}')
    with pytest.raises(InputError, match=r"cafe.json, line \d: is not valid JSON"):
        run_check(path, "It is a cafe.", *FAITHFUL)


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        ([*PASSAGES, ANSWER], "Add --task faithful"),
        ([SOURCE, WRONG, "--question", "How many?"], "Add --task faithful"),
        ([SOURCE, "It", "is", "large.", *FAITHFUL], "Put each text in quotes"),
        (["record.json", WRONG, *FAITHFUL], "record.json: no such file"),
    ],
)
def test_likely_slips_are_not_judged(arguments, cure):
    with pytest.raises(InputError, match=cure):
        run_check(*arguments)


def test_bad_settings_exit_2(command):
    run = command("check", SOURCE, WRONG, "--allow", "everything")
    assert (run.returncode, run.stdout) == (2, "")
    assert "The reasons are: empty" in run.stderr


def test_help_loads_no_heavy_library():
    code = "import sys, parasift.cli.app; print({'numpy', 'rich', 'regex'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
