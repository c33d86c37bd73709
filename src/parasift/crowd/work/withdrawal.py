"""Consent that is taken back: leaving a sitting's work out, and erasing it.

Neither touches the ledger. What was earned stays due, and the budget still adds up.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from parasift.crowd.campaign.folder import Campaign
from parasift.crowd.campaign.workers import erasure_mark, pseudonym
from parasift.crowd.pay import budget
from parasift.crowd.pay.ledger import worker_accounts
from parasift.crowd.quality.decisions import update_decisions
from parasift.crowd.work.states import close_if_empty, move, move_all
from parasift.errors import InputError

_TASKS = "SELECT id FROM tasks WHERE sitting IN (SELECT value FROM json_each(:sittings))"


class Withdrawn(NamedTuple):
    """`reopened` counts other workers' accepted rewrites that must now be read: they rested on the
    withdrawn votes, or were drawn for the audit in place of withdrawn ones."""

    rewrites: int
    votes: int
    reopened: int

    def reopened_note(self) -> list[str]:
        note = (
            f"Accepted rewrites of other workers that are back in your queues: {self.reopened:,}. "
            "They rested on these votes, or take the place of audits that you had not read."
        )
        return [note] if self.reopened else []


class StillDue(InputError):
    """Nobody can be paid once erased."""


def withdraw(campaign: Campaign, sittings: Sequence[int]) -> Withdrawn:
    """For good. The rewrites leave every export and queue, their texts go back into the pool, and
    the votes stop counting."""
    with campaign.writing() as db:
        query = """UPDATE sittings SET withdrawn = 1
            WHERE NOT withdrawn AND id IN (SELECT value FROM json_each(?)) RETURNING id"""
        new = [sitting for (sitting,) in db.execute(query, [json.dumps(sittings)]).fetchall()]
        if not new:
            return Withdrawn(0, 0, 0)
        for sitting in new:
            move(campaign, sitting, "stopped")
        values = {"sittings": json.dumps(new)}
        rewrites = db.execute(
            f"""UPDATE submissions SET decision = 'withdrawn', decided_by = NULL, draw = NULL,
                audited = id IN (SELECT submission FROM reviews WHERE queue = 'audit')
            WHERE id IN ({_TASKS})""",
            values,
        ).rowcount
        votes = db.execute(f"SELECT count(vote) FROM tasks WHERE id IN ({_TASKS})", values)
        vote_count = votes.fetchone()[0]
        _drop_questions(campaign, db)
        accepted = _accepted(db)
        update_decisions(campaign)
        return Withdrawn(rewrites, vote_count, len(accepted - _accepted(db)))


def erase(campaign: Campaign, worker: int, *, even_if_unpaid: bool = False) -> Withdrawn:
    """Remove all that a worker wrote and all that names them, from the file's free pages too.

    If they are still due pay, this only ends their sittings, so that the next lists hold all of it.
    """
    with campaign.writing() as db:
        move_all(campaign, worker, "stopped")
        due = _due(db, worker)
        if even_if_unpaid or not due:
            query = "SELECT id FROM sittings WHERE worker = ?"
            sittings = [sitting for (sitting,) in db.execute(query, [worker])]
            withdrawn = withdraw(campaign, sittings)
            _delete_work(db, sittings)
            _forget_worker(campaign, db, worker)
    if due and not even_if_unpaid:
        raise StillDue(
            f"{pseudonym(worker)} is still due {campaign.settings.format_money(due)}, and can't "
            "be paid once erased. Any sitting of theirs has now ended, so the next lists hold it."
        )
    _vacuum(campaign)
    return withdrawn


def erase_withdrawn(campaign: Campaign, *, even_if_unpaid: bool = False) -> tuple[int, list[str]]:
    """Erase all withdrawn work, and the workers who have no other.

    Gives the count of rewrites and votes erased, and the workers whose id must stay until they are
    paid.
    """
    with campaign.writing() as db:
        sittings = [each for (each,) in db.execute("SELECT id FROM sittings WHERE withdrawn")]
        count = _delete_work(db, sittings)
        workers = db.execute(
            """SELECT worker FROM sittings JOIN workers ON workers.id = worker
            WHERE erased IS NULL GROUP BY worker HAVING min(withdrawn)"""
        )
        unpaid = []
        for (worker,) in workers.fetchall():
            if _due(db, worker) and not even_if_unpaid:
                db.execute("UPDATE workers SET answers = '{}' WHERE id = ?", [worker])
                unpaid.append(pseudonym(worker))
            else:
                _forget_worker(campaign, db, worker)
    _vacuum(campaign)
    return count, unpaid


def _due(db: sqlite3.Connection, worker: int) -> int:
    """Nothing, once they are erased."""
    is_erased = db.execute("SELECT erased FROM workers WHERE id = ?", [worker]).fetchone()[0]
    return 0 if is_erased else sum(account.due for account in worker_accounts(db, worker))


def _accepted(db: sqlite3.Connection) -> set[int]:
    return {each for (each,) in db.execute("SELECT id FROM submissions WHERE decision = 'accept'")}


def _drop_questions(campaign: Campaign, db: sqlite3.Connection) -> None:
    """No voter is shown withdrawn work. They keep their other questions, and so their reward."""
    dropped = db.execute(
        """DELETE FROM tasks WHERE state != 'done'
        AND about IN (SELECT id FROM submissions WHERE decision = 'withdrawn') RETURNING sitting"""
    )
    for sitting, count in Counter(sitting for (sitting,) in dropped.fetchall()).items():
        db.execute("UPDATE sittings SET size = size - ? WHERE id = ?", [count, sitting])
        close_if_empty(campaign, sitting)
        budget.update_cost(db, sitting)


def _delete_work(db: sqlite3.Connection, sittings: Sequence[int]) -> int:
    """What other workers' decisions rest on stays, as bare numbers: the audit's scores, and the
    answers to known-answer questions. Gives the count of tasks that were done."""
    values = {"sittings": json.dumps(sittings)}
    db.execute(
        f"""INSERT INTO erased_audits
        SELECT (SELECT judge FROM campaign), score, good, flagged, call
        FROM audits WHERE submission IN ({_TASKS}) ORDER BY score""",
        values,
    )
    db.execute(
        f"""UPDATE tasks
        SET expected = coalesce((SELECT good FROM labels WHERE submission = about), expected)
        WHERE known AND about IN ({_TASKS})""",
        values,
    )
    deleted = db.execute(f"DELETE FROM tasks WHERE id IN ({_TASKS}) RETURNING state", values)
    return sum(state == "done" for (state,) in deleted.fetchall())


def _forget_worker(campaign: Campaign, db: sqlite3.Connection, worker: int) -> None:
    row = db.execute("SELECT * FROM workers WHERE id = ?", [worker]).fetchone()
    mark = row["erased"] or erasure_mark(campaign, row["platform"], row["name"])
    db.execute("DELETE FROM browsers WHERE worker = ?", [worker])
    db.execute(
        """UPDATE sittings SET name = NULL, study = NULL, started = NULL, seen = NULL,
        expires = NULL, handover = NULL, tabs = '' WHERE worker = ?""",
        [worker],
    )
    db.execute(
        "UPDATE workers SET name = NULL, contact = '', answers = '{}', erased = ? WHERE id = ?",
        [mark, worker],
    )


def _vacuum(campaign: Campaign) -> None:
    with campaign.reading() as db:
        db.commit()  # VACUUM writes the file anew, which it can't do in a transaction.
        db.execute("VACUUM")
