import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from parasift.crowd.exchange.corpus import corpus_rows
from parasift.crowd.pay import budget
from parasift.crowd.work import sittings

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture
def old(new_crowd, tmp_path):
    """Each task pays 1.00, a sitting has two, and the reward is 2.50."""
    folder = shutil.copytree(FIXTURES / "campaign-v1-dropouts", tmp_path / "v1")
    crowd = new_crowd(restored=folder / "study")
    crowd.now += 6000
    crowd.first, crowd.second = folder / "first", folder / "second"
    return crowd


@pytest.mark.parametrize("name", ["campaign-v1", "campaign-v1-dropouts"])
def test_nothing_is_lost_and_the_costs_agree_with_the_ledger(new_crowd, tmp_path, name):
    folder = shutil.copytree(FIXTURES / name / "study", tmp_path / "v1")
    queries = [
        *(f"SELECT * FROM {table}" for table in ("workers", "batches", "verdicts", "reviews")),
        "SELECT id, sitting, worker, text, pay, draft, about, known, vote FROM tasks",
        "SELECT id, worker, text, candidate, made, work_seconds, flaw, flags FROM submissions",
        "SELECT id, worker, job, imported, name, study, size, reward, fee FROM sittings",
    ]
    with closing(sqlite3.connect(folder / "campaign.db")) as db:
        before = [db.execute(query).fetchall() for query in queries]
    crowd = new_crowd(restored=folder)
    assert [crowd.rows(query) for query in queries] == before
    assert crowd.rows("PRAGMA foreign_key_check") == []

    costs = crowd.rows("SELECT id, cost FROM sittings")
    with crowd.campaign.writing() as db:
        for sitting, _ in costs:
            budget.update_cost(db, sitting)
    assert crowd.rows("SELECT id, cost FROM sittings") == costs


def test_each_sitting_gets_its_state(old):
    assert old.rows("SELECT name, state FROM sittings") == [
        ("p-approved-write", "approved"),
        ("p-returned-write", "returned"),
        ("p-timed-out-write", "timed_out"),
        ("p-rejected-write", "rejected"),
        (None, "finished"),
        ("p-part-paid-write", "stopped"),
        ("p-back-write", "finished"),
        ("p-early-write", "submitted_early"),
        ("p-refused-write", "finished"),
        (None, "finished"),
    ]
    assert old.look("p-part-paid")["stage"] == "ended"
    assert "W0002" not in {row["worker"] for row in corpus_rows(old.campaign)}


def test_a_revoked_consent_that_version_1_stored_withdraws_the_work(new_crowd, tmp_path):
    folder = shutil.copytree(FIXTURES / "campaign-v1-dropouts" / "study", tmp_path / "v1")
    with closing(sqlite3.connect(folder / "campaign.db")) as db, db:
        db.execute("UPDATE sittings SET status = 'consentrevoked' WHERE name = 'p-back-write'")
    workers = {row["worker"] for row in corpus_rows(new_crowd(restored=folder).campaign)}
    assert workers & {"W0006", "W0007"} == {"W0006"}


def test_what_version_1_got_wrong_is_put_right_and_nothing_is_paid_again(old):
    assert old.paid(old.first).amount == 0
    lists = old.lists()
    assert "p-refused" in lists.pop("prolific-study-reject.csv")
    assert lists == {
        "link-pay.csv": "worker,contact,amount\nW0010,ann,2.00\n",
        "prolific-study-bonus.txt": "p-timed-out,2.50\n",
        "prolific-study-return.csv": "participant_id,submission_id,due_once_returned\n"
        "p-back,p-back-write,1.50\np-early,p-early-write,0.00\n",
    }


def test_a_receipt_of_version_1_is_recorded_once(old):
    recorded = old.paid(old.second)
    assert (recorded.amount, recorded.overpaid) == (450, ["W0007"])
    assert old.paid(old.second).amount == 0
    assert "link-pay.csv" not in old.lists()


def test_a_receipt_of_version_1_never_marks_a_later_sitting(old):
    old.sit("bob", contact="bob")
    receipt = old.second / "receipt.csv"
    version, mark, *_ = receipt.read_text().split()[1].split(",")
    receipt.write_text(f"{receipt.read_text()}{version},{mark},11,0,200\n")
    assert old.paid(old.second).lost == 1
    assert old.lists()["link-pay.csv"].split()[1:] == ["W0011,bob,2.00"]


def test_its_studies_carry_on_until_the_setting_names_others(old):
    other = sittings.Visitor("write", "prolific", "pia", "s", "other")
    assert sittings.resume(old.campaign, other) == "unknown_study"
    assert old.look("pia")["stage"] == "consent"
    old.change(prolific_studies=["other"])
    assert sittings.resume(old.campaign, other) is None
    assert old.look("pia")["stage"] == "unknown_study"
