import runpy
import sys
from pathlib import Path

import pytest

from parasift import Judge
from parasift.errors import InputError
from parasift.integrations.promptfoo import get_assert
from parasift.testing import assert_faithful, assert_paraphrase

PASSAGES = ["Items can be returned within 30 days.", "The shop pays the postage."]


def test_what_holds_passes():
    assert assert_faithful(PASSAGES, "You can return items within 30 days.", question="How long?")
    assert assert_paraphrase("The shop closes at nine.", "At 9 o'clock the store shuts.")


def test_a_failure_shows_the_claims():
    with pytest.raises(AssertionError) as raised:
        assert_faithful(
            PASSAGES, "The shop pays the postage. Items can be returned within 60 days."
        )
    lines = [" ".join(line.split()) for line in str(raised.value).splitlines()]
    assert lines[0].startswith("The verdict is reject")
    assert "1 of 2 claims fail:" in lines
    assert "holds 1.00 candidate: The shop pays the postage." in lines
    assert "number 0.00 candidate: Items can be returned within 60 days." in lines


def test_a_copy_is_no_paraphrase_unless_allowed():
    with pytest.raises(AssertionError, match="copy: "):
        assert_paraphrase(PASSAGES[0], PASSAGES[0], model="lexical")
    assert_paraphrase(PASSAGES[0], PASSAGES[0], model="lexical", allow=["copy", "near_copy"])


def test_review_fails():
    with pytest.raises(AssertionError, match="The verdict is review"):
        assert_faithful(PASSAGES, "I don't know.", judge=Judge.load("lexical", task="faithful"))


def test_a_judge_for_another_task_is_refused():
    with pytest.raises(InputError, match="task='faithful'"):
        assert_faithful(PASSAGES, PASSAGES[0], judge=Judge.load("lexical"))
    with pytest.raises(InputError, match="task='paraphrase'"):
        assert_paraphrase(PASSAGES[0], PASSAGES[0], task="faithful")


def test_promptfoo_may_hand_over_parsed_json_and_numbers():
    context = {"vars": {"context": PASSAGES, "query": 2024}, "config": {"model": "lexical"}}
    assert get_assert({"answer": PASSAGES[0]}, context)["pass"]
    assert '"30 days"' in get_assert({"answer": PASSAGES[0].replace("3", "6")}, context)["reason"]


def test_the_retry_example_mends_its_first_draft(capsys, monkeypatch):
    example = Path(__file__).parents[2] / "examples" / "retry.py"
    monkeypatch.setattr(sys, "argv", [example])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(example, run_name="__main__")
    _, first, second, verdict, answer = capsys.readouterr().out.splitlines()
    assert first.startswith("  reject.")
    assert '"30 days"' in first
    assert verdict == "  accept."
    assert answer == second.replace("Draft 2", "Answer")
