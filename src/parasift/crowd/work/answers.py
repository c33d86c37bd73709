"""What a worker sends for a task: typing, a rewrite or a vote."""

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from parasift.crowd.campaign.folder import Campaign
from parasift.crowd.campaign.typing_log import EditBatch, read_log, store_batch, summarise
from parasift.crowd.pay import budget, ledger
from parasift.crowd.quality.decisions import update_decisions
from parasift.crowd.quality.flaws import flaw_of, objection
from parasift.crowd.quality.votes import voted_on
from parasift.crowd.work import leases
from parasift.crowd.work.sittings import Job, Visitor
from parasift.crowd.work.states import TAKES_WORK, close_if_empty
from parasift.crowd.work.submissions import add_submission, is_repeated
from parasift.errors import InputError

_PASTED = (
    "Much of this was pasted, so a person will look at it closely. Please write it yourself, in "
    "the box."
)
_REPEATED = "This same answer has been sent before. Please write a new one, for this text."
_TOO_LATE = (
    "Your earlier answer to that task had reached us, and can no longer be changed. It counts, and "
    "is paid as usual."
)


class NotYourTask(InputError):
    """The task is another worker's, or there is none such. Nobody is told which."""


class Reply(NamedTuple):
    """With an `objection`, nothing was stored. A `notice` goes with the next screen."""

    objection: str = ""
    may_overrule: bool = False
    notice: str = ""


def log_typing(
    campaign: Campaign, visitor: Visitor, task: int, batches: Sequence[EditBatch]
) -> None:
    with campaign.writing() as db:
        leases.expire(campaign)
        row = _own_task(db, visitor, task, "write")
        if row["withdrawn"]:
            return
        for batch in batches:
            store_batch(db, task, batch)
        leases.renew(campaign, row["sitting"])


def submit(
    campaign: Campaign,
    visitor: Visitor,
    task: int,
    candidate: str,
    *,
    anyway: bool = False,
    corrects: bool = False,
) -> Reply:
    """Store the rewrite, unless there is an objection that the worker has not overruled.

    Work that comes after its lease has lapsed is taken and paid, if the budget still allows. A page
    that never heard whether its last one arrived `corrects` it, until someone has read that.
    """
    with campaign.writing() as db:
        leases.expire(campaign)
        row = _own_task(db, visitor, task, "write")
        is_sent = row["state"] == "done"
        if is_sent and row["candidate"] == candidate:
            return Reply()
        if is_sent and not (corrects and _may_correct(campaign, db, row)):
            return Reply(notice=_TOO_LATE)
        if not is_sent:
            _check_may_complete(campaign, row)
        if flaw_of(row["source"], candidate) == "empty":
            return Reply("The box is empty. Write your version of the text in it.")

        edits = [edit for _, edit in read_log(db, task)]
        typing = summarise(edits, candidate, campaign.clock() - (row["shown"] or row["started"]))
        if not anyway:
            objections = [
                objection(row["source"], candidate),
                _PASTED if "pasted" in typing.flags else None,
                _REPEATED if is_repeated(db, task, row["source"], candidate) else None,
            ]
            if any(objections):
                return Reply(" ".join(filter(None, objections)), may_overrule=True)
        if is_sent:
            db.execute("DELETE FROM submissions WHERE id = ?", [task])
        add_submission(campaign, task, candidate, typing, drawn=True)
        if not is_sent:
            _complete(campaign, db, row)
        return Reply()


def vote(campaign: Campaign, visitor: Visitor, task: int, good: bool) -> Reply:
    """The last vote of a sitting can be changed."""
    with campaign.writing() as db:
        leases.expire(campaign)
        row = _own_task(db, visitor, task, "vote")
        is_sent = row["state"] == "done"
        if is_sent and row["vote"] != good and not _may_correct(campaign, db, row):
            return Reply(notice=_TOO_LATE)
        if not is_sent:
            _check_may_complete(campaign, row)
        db.execute("UPDATE tasks SET state = 'done', vote = ? WHERE id = ?", [good, task])
        if not is_sent:
            _complete(campaign, db, row)
        update_decisions(campaign, voted_on(db, row["worker"]))
        return Reply()


def _own_task(db: sqlite3.Connection, visitor: Visitor, task: int, job: Job) -> sqlite3.Row:
    row: sqlite3.Row | None = db.execute(
        """SELECT tasks.*, texts.text AS source, candidate, started, blocked, withdrawn,
            sittings.state AS sitting_state
        FROM tasks JOIN texts ON texts.id = tasks.text JOIN sittings ON sittings.id = sitting
        JOIN workers ON workers.id = tasks.worker LEFT JOIN submissions ON submissions.id = tasks.id
        WHERE tasks.id = ? AND tasks.job = ? AND platform = ? AND workers.name = ?
        AND sittings.name IS ?""",
        [task, job, visitor.platform, visitor.name, visitor.session],
    ).fetchone()
    if not row:
        raise NotYourTask("This is not one of your tasks. Open your link again.")
    return row


def _check_may_complete(campaign: Campaign, task: sqlite3.Row) -> None:
    if task["blocked"] or task["withdrawn"] or task["sitting_state"] not in TAKES_WORK:
        raise InputError("This study has no more work for you. You are paid for what you sent.")
    if task["state"] == "lapsed" and not leases.affords(campaign, task["sitting"], task["pay"]):
        raise InputError(
            "Sorry: this task went to someone else while you were away, and the study has no "
            "money left for it. You are paid for what you sent before."
        )


def _may_correct(campaign: Campaign, db: sqlite3.Connection, task: sqlite3.Row) -> bool:
    """Whether it is the last that the sitting sent, lately, and no person has been given it."""
    if task["blocked"] or task["withdrawn"]:
        return False
    last, made = db.execute(
        "SELECT task, made FROM ledger WHERE sitting = ? AND kind = 'earned' ORDER BY id DESC",
        [task["sitting"]],
    ).fetchone()
    is_recent = campaign.clock() < (made or 0) + 60 * campaign.settings.lease_minutes
    is_read = db.execute(
        """SELECT 1 FROM reviews WHERE submission = :task
        UNION ALL SELECT 1 FROM tasks WHERE about = :task""",
        {"task": task["id"]},
    ).fetchone()
    return last == task["id"] and is_recent and not is_read


def _complete(campaign: Campaign, db: sqlite3.Connection, task: sqlite3.Row) -> None:
    sitting = task["sitting"]
    ledger.append(campaign, sitting, "earned", task["pay"], task["id"])
    close_if_empty(campaign, sitting)
    if task["state"] == "lapsed":  # No money had been set aside for it.
        budget.update_cost(db, sitting)
    leases.renew(campaign, sitting)
