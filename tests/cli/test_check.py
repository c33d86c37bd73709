import json
import os
import subprocess
import sys

import pytest

SOURCE = "The town has 41,000 residents."
WRONG = "Some 410,000 people live in the town."


@pytest.mark.parametrize(
    ("candidate", "code", "decision"),
    [
        ("Forty-one thousand people live in the town.", 0, "accept"),
        (WRONG, 1, "reject"),
        ("Die Stadt hat 41.000 Einwohner.", 3, "review"),
    ],
)
def test_the_exit_code_is_the_decision(parasift_cli, candidate, code, decision):
    run = parasift_cli("check", SOURCE, candidate, "--json")
    verdict = json.loads(run.stdout)
    assert (run.returncode, verdict["decision"]) == (code, decision)
    assert list(verdict) == [
        *["decision", "score", "meaning", "rewording", "reasons", "evidence", "signature"]
    ]


def test_the_evidence_is_coloured_or_else_bracketed(parasift_cli):
    arguments = ("check", SOURCE, WRONG, "--model", "lexical")
    plain = parasift_cli(*arguments).stdout
    assert "[410,000]" in plain
    assert 'The source has "41,000" where the rewrite has "410,000".' in plain
    terminal = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
    coloured = parasift_cli(*arguments, env=terminal | {"FORCE_COLOR": "1", "TERM": "xterm"}).stdout
    assert "\x1b[1;4;31m410,000\x1b[0m" in coloured


def test_users_text_stays_text(parasift_cli):
    run = parasift_cli("check", "[bold]Hi[/red] \x1b[2J:smile: there", "x", "--model", "lexical")
    assert "[bold]Hi[/red]" in run.stdout
    assert ":smile:" in run.stdout
    assert "\x1b" not in run.stdout


def test_a_terminal_without_unicode_still_gets_the_verdict(parasift_cli):
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    run = parasift_cli("check", "The café 😀", "The café", "--model", "lexical", env=ascii_only)
    assert (run.returncode, "copy" in run.stdout, "Traceback" in run.stderr) == (1, True, False)


def test_two_files(parasift_cli, tmp_path):
    (tmp_path / "a.txt").write_text(f"\n{SOURCE}\n", encoding="utf-16")
    (tmp_path / "b.txt").write_text(WRONG, encoding="utf-8-sig")
    run = parasift_cli("check", "a.txt", "b.txt", "--json", "--model", "lexical", cwd=tmp_path)
    (evidence,) = json.loads(run.stdout)["evidence"]
    assert evidence["candidate_spans"] == [[5, 12]]

    mistyped = parasift_cli("check", "a.txt", "c.txt", cwd=tmp_path)
    assert (mistyped.returncode, mistyped.stdout) == (2, "")
    assert "c.txt: no such file" in mistyped.stderr
    as_texts = parasift_cli("check", "a.txt", "a.txt", "--text", "--model", "lexical", cwd=tmp_path)
    assert "a.txt" in as_texts.stdout


def test_bad_settings_exit_2(parasift_cli):
    run = parasift_cli("check", SOURCE, WRONG, "--allow", "everything")
    assert (run.returncode, run.stdout) == (2, "")
    assert "The reasons are: empty" in run.stderr


def test_help_loads_no_heavy_library():
    code = "import sys, parasift.cli.app; print({'numpy', 'rich', 'regex'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
