import csv
import shutil
import sqlite3

import pytest

from parasift.crowd.campaign.backups import back_up
from parasift.crowd.exchange.corpus import corpus_rows
from parasift.crowd.exchange.importing import import_file
from parasift.crowd.exchange.payments import write_payments
from parasift.crowd.exchange.receipts import record_payments
from parasift.crowd.quality import judging, reviews
from parasift.crowd.stats.hourly_pay import hourly_pay
from parasift.crowd.stats.report import hourly_pay_section
from parasift.crowd.stats.status import status
from parasift.crowd.work import answers
from parasift.crowd.work.withdrawal import StillDue, erase
from parasift.errors import InputError

HOUR = 3600
APPROVE, BONUS = "prolific-study-approve.txt", "prolific-study-bonus.txt"


def test_payment_lists_and_never_paying_twice(new_crowd):
    crowd = new_crowd(texts=12, prolific_reward=1.5)
    for task in crowd.sit("pia"):
        reviews.answer(crowd.campaign, task, "reject", None)
    for task in crowd.sit("pam"):
        reviews.answer(crowd.campaign, task, "unpaid", None)
    crowd.sit("ann", contact="=cmd()")
    crowd.join("pete"), crowd.send("pete")
    crowd.now += HOUR
    crowd.join("pat"), crowd.send("pat")

    lists = crowd.lists()
    [refusal] = csv.DictReader(lists.pop("prolific-study-reject.csv").splitlines())
    assert (refusal["participant_id"], len(refusal["message"]) >= 100) == ("pam", True)
    assert lists == {
        APPROVE: "pia-write\n",
        BONUS: "pia,0.50\npete,1.00\n",
        "link-pay.csv": "worker,contact,amount\nW0003,'=cmd(),2.00\n",
    }
    assert "under way, and left for later: $1.00" in crowd.last_notes
    crowd.send("pat")
    assert [crowd.paid().amount for _ in range(2)] == [500, 0]
    lists = crowd.lists()
    assert (lists[APPROVE], lists[BONUS]) == ("pat-write\n", "pat,0.50\n")
    assert "link-pay.csv" not in lists
    assert "on your last lists too" not in crowd.last_notes
    assert crowd.lists() == lists
    assert "on your last lists too: 1" in crowd.last_notes
    money = status(crowd.campaign).money
    assert (money.paid_cents, money.due_cents, money.withheld_cents) == (500, 200, 200)
    with pytest.raises(InputError, match="exists"):
        write_payments(crowd.campaign, crowd.last_lists)


@pytest.mark.parametrize("change", ["UPDATE ledger SET amount = 0", "DELETE FROM ledger"])
def test_the_ledger_is_append_only(new_crowd, change):
    crowd = new_crowd()
    crowd.sit("ann")
    with pytest.raises(sqlite3.IntegrityError), crowd.campaign.writing() as db:
        db.execute(change)


@pytest.mark.parametrize("is_timed_out", [True, False], ids=["timed out", "lapsed"])
def test_a_dropout_whose_bonus_is_listed_cant_earn_the_reward_too(new_crowd, is_timed_out):
    crowd = new_crowd()
    crowd.join("pia"), crowd.send("pia")
    task = crowd.look("pia")["task"]["id"]
    crowd.now += HOUR
    if is_timed_out:
        crowd.prolific_says(pia="TIMED-OUT")
        assert crowd.join("pia")["stage"] == "ended"
    assert crowd.lists() == {BONUS: "pia,1.00\n"}
    assert (crowd.join("pia")["stage"], crowd.committed) == ("ended", 100)
    with pytest.raises(InputError, match="no more work"):
        answers.submit(crowd.campaign, crowd.visitor("pia"), task, "A boat came in.", anyway=True)
    crowd.paid()
    assert crowd.lists() == {}


@pytest.mark.parametrize("status", ["TIMED-OUT", "RETURNED"])
@pytest.mark.parametrize("imported", ["before the lists", "before paid", "after paid"])
def test_a_finished_sitting_that_cant_be_approved_is_paid_by_a_bonus(new_crowd, status, imported):
    crowd = new_crowd(prolific_reward=2.5)
    crowd.sit("pia")
    if imported != "before the lists":
        assert crowd.lists() == {APPROVE: "pia-write\n"}
    if imported == "after paid":
        crowd.paid()
    notes = crowd.prolific_says(pia=status)
    assert ("not approved on Prolific" in notes) == (imported == "after paid")
    if imported == "before paid":
        assert crowd.paid().not_approvable == ["W0001"]
    crowd.prolific_says(pia="AWAITING REVIEW")  # An older export.
    assert crowd.lists() == {BONUS: "pia,2.50\n"}


@pytest.mark.parametrize(
    ("outcome", "lists"), [("RETURNED", {BONUS: "pia,1.00\n"}), ("APPROVED", {})]
)
def test_no_bonus_is_paid_while_prolific_may_yet_pay_the_reward(new_crowd, outcome, lists):
    crowd = new_crowd()
    crowd.join("pia"), crowd.send("pia")
    crowd.prolific_says(pia="AWAITING REVIEW")
    [(name, content)] = crowd.lists().items()
    assert (name, content.split()[1]) == ("prolific-study-return.csv", "pia,pia-write,1.00")
    crowd.prolific_says(pia=outcome)
    assert crowd.lists() == lists


def test_an_approval_that_came_before_the_completion_code_is_not_forgotten(new_crowd):
    crowd = new_crowd()
    crowd.sit("pia"), crowd.lists(), crowd.paid()
    assert "approve them on Prolific: pia-write." in crowd.prolific_says(pia="AWAITING REVIEW")
    crowd.prolific_says(pia="APPROVED")
    assert "approve them" not in crowd.prolific_says(pia="AWAITING REVIEW")  # An older export.


def test_a_rejection_that_is_overturned_is_owed_its_bonus_again(new_crowd):
    crowd = new_crowd(prolific_reward=1.5)
    crowd.sit("pia")
    crowd.prolific_says(pia="REJECTED")
    assert (crowd.lists(), crowd.committed) == ({}, 0)
    crowd.prolific_says(pia="APPROVED")
    assert crowd.lists() == {BONUS: "pia,0.50\n"}


def test_bonus_lists_are_split_at_200(new_crowd):
    crowd = new_crowd(texts=201, tasks_per_sitting=1, prolific_reward=0.5, budget=300)
    for number in range(201):
        crowd.sit(f"p{number}")
    sizes = {name: len(content.split()) for name, content in crowd.lists().items()}
    assert sizes == {
        APPROVE: 201,
        "prolific-study-bonus-1.txt": 200,
        "prolific-study-bonus-2.txt": 1,
    }


@pytest.mark.parametrize(
    ("given", "note", "due"),
    [("reject", "stands", "1.00"), ("accept", "$1.00 that you had", "2.00")],
)
def test_the_audit_never_undoes_a_refusal_to_pay_silently(new_crowd, given, note, due):
    crowd = new_crowd()
    task, _ = crowd.sit("ann")
    judging.store_verdict(crowd.campaign, task, "given", 0.5, None)
    judging.appoint(crowd.campaign, "given")
    reviews.answer(crowd.campaign, task, "unpaid", None)
    assert note in reviews.answer(crowd.campaign, task, given, "audit").pay_note
    assert crowd.lists()["link-pay.csv"].split()[1] == f"W0001,,{due}"


def test_a_review_says_what_was_really_withheld(new_crowd):
    crowd = new_crowd(texts=6, prolific_reward=2.5)

    def refuse(task):
        return reviews.answer(crowd.campaign, task, "unpaid", None).pay_note

    first, second = crowd.sit("pia")
    assert refuse(first).startswith("No pay was withheld yet")
    assert refuse(second) == "$2.50 of pay is withheld."
    first, second = crowd.sit("ann")
    crowd.lists()
    assert "$1.00 of pay is withheld. Lists that you have written still hold it" in refuse(first)
    assert crowd.committed == 200
    assert crowd.paid().overpaid == ["W0002"]
    assert refuse(second) == "No pay was withheld: it has been paid already."


@pytest.mark.parametrize(("name", "listed"), [("pia", BONUS), ("ann", "link-pay.csv")])
def test_what_erase_says_is_due_is_on_the_next_lists(new_crowd, name, listed):
    crowd = new_crowd()
    crowd.join(name), crowd.send(name)
    with pytest.raises(StillDue, match=r"still due \$1.00"):
        erase(crowd.campaign, 1)
    assert crowd.lists()[listed].endswith(",1.00\n")
    crowd.paid()
    assert erase(crowd.campaign, 1).rewrites == 1


def test_the_hourly_pay_counts_the_reward_and_advises_on_it(new_crowd):
    crowd = new_crowd(prolific_reward=3)
    crowd.sit("pia")  # Two minutes.
    assert hourly_pay(crowd.campaign).hourly_cents == 9000
    crowd.change(prolific_reward=0.2)
    pay = hourly_pay(crowd.campaign)
    assert (pay.hourly_cents, pay.reward_hourly_cents) == (6000, 600)
    advice = hourly_pay_section(pay, crowd.campaign.settings).notes[1]
    assert "is below their minimum of $8.00" in advice
    assert advice.endswith("prolific_reward = 0.27, and your aim takes 0.40.")


@pytest.fixture
def restore(new_crowd, tmp_path):
    def restore(name):
        return new_crowd(restored=shutil.copytree(tmp_path / "backup", tmp_path / name))

    return restore


def test_after_a_restore_the_last_receipt_tells_all_that_was_paid(new_crowd, restore, tmp_path):
    crowd = new_crowd(texts=20)
    crowd.sit("ann"), crowd.sit("pia"), crowd.sit("pat"), crowd.join("pam")
    back_up(crowd.campaign, tmp_path / "backup")
    assert corpus_rows(restore("looked at").campaign) == corpus_rows(crowd.campaign)
    crowd.lists(), crowd.paid()
    crowd.sit("pam"), crowd.sit("bob"), crowd.sit("pete")
    erase(crowd.campaign, 3)
    crowd.lists(), crowd.paid()

    restored = restore("restored")
    assert restored.campaign.keyed_hash("link", "write") == crowd.campaign.keyed_hash(
        "link", "write"
    )
    with pytest.raises(InputError, match="is a backup from 1970"):
        restored.lists()
    restored.sit("cy", contact="cy")
    recorded = restored.paid(crowd.last_lists)
    assert (recorded.amount, recorded.lost, recorded.withdrawn) == (800, 2, 2)
    [row] = csv.DictReader(restored.lists().pop("link-pay.csv").split())
    assert (row["contact"], row["amount"]) == ("cy", "2.00")
    assert restored.lists().keys() == {"link-pay.csv"}
    assert restored.committed == crowd.committed + 200
    assert [restored.join(name)["stage"] for name in ("pam", "pete")] == ["finished", "closed"]
    assert row["worker"] not in (crowd.look("bob")["worker"], crowd.look("pete")["worker"])


def test_a_backup_with_no_later_payments_pays_once_it_is_told_so(new_crowd, restore, tmp_path):
    crowd = new_crowd()
    crowd.sit("pia")
    back_up(crowd.campaign, tmp_path / "backup")
    restored = restore("restored")
    record_payments(restored.campaign, [])
    assert restored.lists() == crowd.lists() == {APPROVE: "pia-write\n"}


def test_a_batch_that_is_imported_again_after_a_restore_is_not_paid_again(
    new_crowd, restore, tmp_path
):
    crowd, batch = new_crowd(), tmp_path / "batch.csv"
    batch.write_text(
        "Reward,AssignmentId,WorkerId,Input.text,Answer.text\n"
        "$0.50,A1,T1,The shop is shut today.,The store is closed for the day.\n"
    )
    back_up(crowd.campaign, tmp_path / "backup")
    import_file(crowd.campaign, str(batch), top_up=True)
    assert crowd.lists().keys() == {"mturk-review.csv", "mturk-bonus.csv"}
    restored = restore("restored")
    restored.paid(crowd.last_lists)
    import_file(restored.campaign, str(batch), top_up=True)
    assert (restored.lists(), restored.committed) == ({}, 0)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\n2,c", "\n2,x", "another campaign's"),
        (",200,", ",2e2,", "was changed"),
        ("\n2,", "\n3,", "Upgrade"),
    ],
)
def test_a_bad_receipt_records_nothing(new_crowd, old, new, message):
    crowd = new_crowd()
    crowd.sit("pia"), crowd.sit("ann"), crowd.lists()
    receipt = crowd.last_lists / "receipt.csv"
    receipt.write_text(new.join(receipt.read_text().rsplit(old, 1)))
    with pytest.raises(InputError, match=f"line 3: .*\n?.*{message}"):
        crowd.paid()
    assert status(crowd.campaign).money.paid_cents == 0
