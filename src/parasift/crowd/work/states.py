"""The life of a sitting. Its state changes only here.

    open             it holds tasks, and the money for them
    lapsed           its tasks were freed, and the worker may come back for them
    finished         every task is done, which earns the platform's reward
    stopped          it ended unfinished: the worker stopped, or their part pay was listed

The others are what the platform's export says:

    submitted_early  submitted there, though not finished here
    timed_out, returned, rejected, approved

Apart from its state, a sitting may be `withdrawn`: see `withdrawal`.
"""

from typing import Literal

from parasift.crowd.campaign.folder import Campaign
from parasift.crowd.pay import budget, ledger

SittingState = Literal[
    "open",
    "lapsed",
    "finished",
    "stopped",
    "submitted_early",
    "timed_out",
    "returned",
    "rejected",
    "approved",
]

# A finished sitting may still have a late draft to send.
TAKES_WORK = ("open", "lapsed", "finished")
# In these, the platform pays no reward, and any pay goes by a bonus.
NO_REWARD = ("timed_out", "returned", "rejected")

_OUTCOMES = {*NO_REWARD, "approved"}
# None leads back, so an older export can't undo what a newer one said.
NEXT_STATES: dict[SittingState, set[str]] = {
    "open": {"lapsed", "finished", "stopped", "submitted_early", *_OUTCOMES},
    "lapsed": {"open", "finished", "stopped", "submitted_early", *_OUTCOMES},
    "finished": _OUTCOMES,
    "stopped": {"submitted_early", *_OUTCOMES},
    "submitted_early": _OUTCOMES,
    "timed_out": {"rejected", "returned", "approved"},
    "rejected": {"returned", "approved"},
    "returned": {"approved"},
    "approved": set(),
}


def move(campaign: Campaign, sitting: int, state: SittingState) -> bool:
    """Change the state, with the leases and the ledger. False if there is no way to it."""
    with campaign.writing() as db:
        old, reward = db.execute(
            "SELECT state, reward FROM sittings WHERE id = ?", [sitting]
        ).fetchone()
        if state not in NEXT_STATES[old]:
            return False
        db.execute("UPDATE sittings SET state = ? WHERE id = ?", [state, sitting])
        if old == "open":
            query = "UPDATE tasks SET state = 'lapsed' WHERE sitting = ? AND state = 'leased'"
            db.execute(query, [sitting])
        if old == "rejected":
            ledger.append(campaign, sitting, "reinstated")
        if state == "finished":
            ledger.append(campaign, sitting, "completed", reward)
        if state in _OUTCOMES:
            is_approved = ledger.account_of(db, sitting).approval is not None
            if is_approved != (state == "approved"):
                ledger.append(campaign, sitting, "voided" if is_approved else "approved", reward)
        if state == "rejected":
            ledger.append(campaign, sitting, "rejected")
        budget.update_cost(db, sitting)
        return True


def close_if_empty(campaign: Campaign, sitting: int) -> None:
    """An open sitting that holds no more tasks is finished or, if none was done, lapses."""
    with campaign.writing() as db:
        state, leased, done = db.execute(
            """SELECT sittings.state, total(tasks.state = 'leased'), total(tasks.state = 'done')
            FROM sittings LEFT JOIN tasks ON sitting = sittings.id WHERE sittings.id = ?""",
            [sitting],
        ).fetchone()
        if state == "open" and not leased:
            move(campaign, sitting, "finished" if done else "lapsed")


def move_all(campaign: Campaign, worker: int, state: SittingState) -> None:
    """Each of the worker's sittings that can go there."""
    with campaign.writing() as db:
        query = "SELECT id FROM sittings WHERE worker = ?"
        for (sitting,) in db.execute(query, [worker]).fetchall():
            move(campaign, sitting, state)
