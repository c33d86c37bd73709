"""A worker's way through a campaign: consent, taking a sitting, coming back to it, and leaving."""

import json
import secrets
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from parasift.crowd.campaign.folder import Campaign
from parasift.crowd.campaign.settings import cents
from parasift.crowd.campaign.storage import savepoint
from parasift.crowd.campaign.workers import SAME_BROWSER, Platform, enrol, sitting_key
from parasift.crowd.quality.votes import known_scores
from parasift.crowd.work import leases
from parasift.crowd.work.questionnaire import known_answers
from parasift.crowd.work.states import move
from parasift.errors import InputError

Job = Literal["write", "vote"]
# Why a visitor gets no sitting. `wait` means that enough for one is held by workers who may have
# left, and `unknown_study` that the link's Prolific study is not one of the campaign's.
NoSitting = Literal["wait", "full", "closed", "unknown_study"]

# After so many copies of the original, a worker gets no new sitting.
_MOST_FLAWS = 3


@dataclass(frozen=True)
class Visitor:
    """`name` is the worker's on the `platform`. `session` and `study` are Prolific's ids.

    `browser` is a hash of the cookie, and `tab` the id that a page gives itself as it loads.
    """

    job: Job
    platform: Platform
    name: str
    session: str | None = None
    study: str | None = None
    browser: str | None = None
    tab: str = ""


@dataclass(frozen=True)
class Consent:
    pledged: bool = False
    contact: str = ""
    answers: Mapping[str, str] = field(default_factory=dict)


def resume(campaign: Campaign, visitor: Visitor) -> int | NoSitting | None:
    """The visitor's sitting; or why they could have none; or None if they may join."""
    with campaign.writing() as db:
        leases.expire(campaign)
        if sitting := _latest(db, visitor):
            return _carry_on(campaign, db, visitor, sitting)
        with savepoint(db) as undo:  # Nobody should fill in a form to hear that there is no work.
            found = _start(campaign, db, visitor, Consent(), None)
            undo()
        return None if isinstance(found, int) or found == "wait" else found


def join(
    campaign: Campaign, visitor: Visitor, consent: Consent, waiting_since: float | None = None
) -> int | NoSitting:
    """Start a sitting, unless one is under way. A Prolific submission only ever has one.

    `waiting_since` is when the visitor was first asked to wait.
    """
    if campaign.settings.ask_pledge and visitor.job == "write" and not consent.pledged:
        raise InputError("Please tick the pledge to take part.")
    with campaign.writing() as db:
        leases.expire(campaign)
        sitting = _latest(db, visitor)
        if sitting and (visitor.session or sitting["state"] == "open"):
            return _carry_on(campaign, db, visitor, sitting)
        with savepoint(db) as undo:
            found = _start(campaign, db, visitor, consent, waiting_since)
            if isinstance(found, str):
                undo()
        return found


def note_presence(campaign: Campaign, visitor: Visitor, *, is_present: bool) -> None:
    """The worker is looking at their tab; or it was closed, though perhaps to be loaded again."""
    with campaign.writing() as db:
        if sitting := _latest(db, visitor):
            leases.note_tab(campaign, sitting, visitor.tab, is_open=is_present)


def stop(campaign: Campaign, visitor: Visitor) -> None:
    """End the sitting at the worker's wish. Nothing is kept of what they did not send."""
    with campaign.writing() as db:
        if sitting := _latest(db, visitor):
            move(campaign, sitting["id"], "stopped")  # A finished one may still show a late draft.
            db.execute("DELETE FROM tasks WHERE sitting = ? AND state != 'done'", [sitting["id"]])


def own_studies(campaign: Campaign) -> list[str]:
    """The Prolific studies that may send workers. Version 1 had no setting for them, so until it is
    set, they are those that had sent workers by then."""
    if campaign.settings.prolific_studies:
        return campaign.settings.prolific_studies
    with campaign.reading() as db:
        query = """SELECT DISTINCT study FROM sittings
            WHERE key GLOB 'v*' AND NOT imported AND study IS NOT NULL"""
        return [study for (study,) in db.execute(query)]


def _latest(db: sqlite3.Connection, visitor: Visitor) -> sqlite3.Row | None:
    found: sqlite3.Row | None = db.execute(
        """SELECT sittings.* FROM sittings JOIN workers ON workers.id = worker
        WHERE platform = ? AND workers.name = ? AND sittings.name IS ?
        AND job = ? ORDER BY sittings.id DESC""",
        [visitor.platform, visitor.name, visitor.session, visitor.job],
    ).fetchone()
    return found


def _carry_on(
    campaign: Campaign, db: sqlite3.Connection, visitor: Visitor, sitting: sqlite3.Row
) -> int:
    _note_browser(db, sitting["worker"], visitor)
    if visitor.tab not in ("", *sitting["tabs"].split()):
        leases.note_tab(campaign, sitting, visitor.tab, is_open=True)
    leases.renew(campaign, sitting["id"])
    return int(sitting["id"])


def _note_browser(db: sqlite3.Connection, worker: int, visitor: Visitor) -> None:
    if visitor.browser:
        db.execute("INSERT OR IGNORE INTO browsers VALUES (?, ?)", [worker, visitor.browser])


def _start(
    campaign: Campaign,
    db: sqlite3.Connection,
    visitor: Visitor,
    consent: Consent,
    waiting_since: float | None,
) -> int | NoSitting:
    """Undo this unless it gives a sitting."""
    settings, is_prolific = campaign.settings, visitor.platform == "prolific"
    if is_prolific and visitor.study not in own_studies(campaign):
        return "unknown_study"
    worker = enrol(campaign, visitor.platform, visitor.name)
    _note_browser(db, worker["id"], visitor)
    key = sitting_key(
        campaign, visitor.platform, visitor.name, visitor.session or secrets.token_hex(16)
    )
    # The submission may have been for the other job, or paid for before a restore.
    is_used = db.execute(
        """SELECT 1 FROM sittings WHERE worker = ? AND name = ?
        UNION ALL SELECT 1 FROM lost_sittings WHERE key = ?""",
        [worker["id"], visitor.session, key],
    ).fetchone()
    if is_used or not _is_welcome(campaign, db, worker, visitor.job):
        return "closed"
    answers = known_answers(consent.answers) | json.loads(worker["answers"])
    db.execute(
        "UPDATE workers SET contact = ?, answers = ? WHERE id = ?",
        [worker["contact"] or consent.contact.strip(), json.dumps(answers), worker["id"]],
    )
    size, reward = settings.tasks_per_sitting, cents(settings.prolific_reward)
    if visitor.job == "vote":
        size = settings.votes_per_sitting
        reward = size * cents(settings.vote_pay)
    sitting = db.execute(
        """INSERT INTO sittings
        (key, worker, job, state, name, study, tabs, pledged, started, size, reward, fee)
        VALUES (?, ?, ?, 'lapsed', ?, ?, ?, ?, ?, ?, ?, ?) RETURNING *""",
        [
            *(key, worker["id"], visitor.job, visitor.session, visitor.study, visitor.tab),
            *(consent.pledged, campaign.clock(), size),
            *(reward * is_prolific, settings.prolific_fee * is_prolific),
        ],
    ).fetchone()
    return _find_tasks(campaign, db, sitting, waiting_since)


def _find_tasks(
    campaign: Campaign, db: sqlite3.Connection, sitting: sqlite3.Row, waiting_since: float | None
) -> int | NoSitting:
    """Free tasks; or else, for a newcomer from Prolific, those of workers who have left.

    It is worth waiting only for what workers hold who have given no sign since the wait began, and
    only if that would do. This is tried out by taking it from them, so undo it.
    """

    def has_tasks() -> bool:
        leases.renew(campaign, sitting["id"])
        query = "SELECT 1 FROM tasks WHERE sitting = ?"
        return bool(db.execute(query, [sitting["id"]]).fetchone())

    if has_tasks():
        return int(sitting["id"])
    now = campaign.clock()
    holders = db.execute(
        """SELECT id, :prolific AND name IS NOT NULL AND handover <= :now AS has_left FROM sittings
        WHERE state = 'open' AND job = :job AND worker != :worker
        AND (has_left OR seen <= :since) AND (NOT :prolific OR name IS NOT NULL OR expires <= :soon)
        ORDER BY has_left DESC, handover""",
        {
            "prolific": sitting["name"] is not None,
            "job": sitting["job"],
            "worker": sitting["worker"],
            "now": now,
            "soon": now + leases.HANDOVER_SECONDS,
            "since": now if waiting_since is None else waiting_since,
        },
    )
    for holder, has_left in holders.fetchall():
        move(campaign, holder, "lapsed")
        if has_tasks():
            return int(sitting["id"]) if has_left else "wait"
    return "full"


def _is_welcome(campaign: Campaign, db: sqlite3.Connection, worker: sqlite3.Row, job: Job) -> bool:
    query = "SELECT count(*), count(flaw) FROM submissions WHERE worker = ?"
    sent, flaws = db.execute(query, [worker["id"]]).fetchone()
    if worker["blocked"] or worker["erased"] or flaws >= _MOST_FLAWS:
        return False
    query = f"SELECT 1 FROM workers WHERE blocked AND id IN ({SAME_BROWSER})"
    if worker["platform"] == "link" and db.execute(query, {"worker": worker["id"]}).fetchone():
        return False
    if job == "vote":
        return known_scores(db)[worker["id"]].passes(campaign.settings) is not False
    return bool(sent < campaign.settings.most_per_worker)
