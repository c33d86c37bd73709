"""Prolific's export. It holds no rewrites, but says how each submission ended there."""

import json
import shlex
import sqlite3
from collections import defaultdict
from collections.abc import Mapping, Sequence

from parasift.crowd.campaign.folder import Campaign
from parasift.crowd.campaign.texts import storable
from parasift.crowd.campaign.workers import erasure_mark, listed, pseudonym, sitting_key
from parasift.crowd.pay.ledger import account_of
from parasift.crowd.work.questionnaire import age_group, known_answers
from parasift.crowd.work.states import SittingState, move
from parasift.crowd.work.withdrawal import withdraw
from parasift.files.columns import fold
from parasift.files.table import Row

# Older exports call them `session_id` and `participant_id`.
_SESSION = ("submissionid", "sessionid")
_PARTICIPANT = ("participantid", "prolificpid")
_REVOKED = "consentrevoked"
_NOT_GIVEN = ("", _REVOKED, "dataexpired")
_STATES: dict[str, SittingState] = {
    "awaitingreview": "submitted_early",  # A finished sitting can't go there, so it stays.
    "timedout": "timed_out",
    "returned": "returned",
    "rejected": "rejected",
    "approved": "approved",
}
_UNDER_WAY = ("", "reserved", "active", _REVOKED)

_STRANGER = "Completed on Prolific, with no work here"
_EARLY = (
    "Completed on Prolific but not here. Ask them to return the submission, and they are paid by a "
    "bonus. Otherwise Prolific will approve it in the end"
)
_VOIDED = (
    "Recorded as approved, but not approved on Prolific. The next lists hold any pay as a bonus"
)
_AWAITED = (
    "Recorded as approved, but awaiting review in this export. If it is a fresh one, approve them "
    "on Prolific"
)
_OVERPAID = "Approved on Prolific on top of a bonus for the same work"
_UNKNOWN = "Left as they were, since their status is not one that parasift knows"
_ABSENT = "Workers with a sitting that this export lacks"


def is_export(columns: Sequence[str]) -> bool:
    names = set(map(fold, columns))
    return "status" in names and all(names.intersection(each) for each in (_SESSION, _PARTICIPANT))


def apply_export(campaign: Campaign, rows: Sequence[Row]) -> list[str]:
    """Record each outcome, leave withdrawn work out, and fill gaps in the questionnaire.

    Gives notes.
    """
    matched, withdrawn = set(), set()
    told: defaultdict[str, list[str]] = defaultdict(list)
    with campaign.writing() as db:
        sittings = {
            (row["participant"], row["name"]): row
            for row in db.execute(
                """SELECT sittings.*, workers.name AS participant FROM sittings
                JOIN workers ON workers.id = worker
                WHERE platform = 'prolific' AND erased IS NULL"""
            )
        }
        for row in rows:
            values = {fold(column): storable(value).strip() for column, value in row.cells.items()}
            participant, session = (
                next((values[name] for name in names if values.get(name)), "")
                for names in (_PARTICIPANT, _SESSION)
            )
            status, sitting = fold(values.get("status", "")), sittings.get((participant, session))
            # Every returned submission has this mark. On another, it is for all their work.
            if status != "returned" and _REVOKED in map(fold, values.values()):
                withdrawn |= {each["id"] for key, each in sittings.items() if key[0] == participant}
            if sitting:
                matched.add(sitting["id"])
                withdrawn |= {sitting["id"]} if status == "returned" else set()
                if note := _record_status(campaign, db, sitting["id"], status):
                    told[note].append(session)
                if not (sitting["withdrawn"] or sitting["id"] in withdrawn):
                    _fill_questionnaire(db, sitting["worker"], values)
            elif status in ("awaitingreview", "approved"):
                told[_STRANGER] += [session] * _is_stranger(campaign, db, participant, session)
        left_out = _withdraw(campaign, db, sorted(withdrawn))

    studies = {each["study"] for each in sittings.values() if each["id"] in matched}
    told[_ABSENT] = [
        pseudonym(each["worker"])
        for each in sittings.values()
        if each["study"] in studies and each["id"] not in matched
    ]
    return [
        f"Prolific's submissions that are sittings here: {len(matched):,} of {len(rows):,}.",
        *left_out,
        *(f"{what}: {listed(names)}." for what, names in told.items() if names),
    ]


def _record_status(
    campaign: Campaign, db: sqlite3.Connection, sitting: int, status: str
) -> str | None:
    """Gives what the owner should hear of it, if anything."""
    if status not in _STATES:
        return None if status in _UNDER_WAY else _UNKNOWN
    before = account_of(db, sitting)
    move(campaign, sitting, _STATES[status])
    after = account_of(db, sitting)
    if after.paid < before.paid:
        return _VOIDED
    if after.paid > max(before.paid, after.earned) and after.bonus_paid:
        return _OVERPAID
    state = db.execute("SELECT state FROM sittings WHERE id = ?", [sitting]).fetchone()[0]
    if state == "finished" and after.approval is not None:
        return _AWAITED
    return _EARLY if state == "submitted_early" else None


def _is_stranger(
    campaign: Campaign, db: sqlite3.Connection, participant: str, session: str
) -> bool:
    """False for an erased worker, and for one whose sitting was paid before a restore lost it."""
    return not db.execute(
        """SELECT 1 FROM workers WHERE erased = ?
        UNION ALL SELECT 1 FROM lost_sittings WHERE key = ?""",
        [
            erasure_mark(campaign, "prolific", participant),
            sitting_key(campaign, "prolific", participant, session),
        ],
    ).fetchone()


def _withdraw(campaign: Campaign, db: sqlite3.Connection, sittings: Sequence[int]) -> list[str]:
    """The notes are repeated at each import, until the work is erased."""
    reopened = withdraw(campaign, sittings).reopened_note()
    counts = db.execute(
        """SELECT worker, sum(state = 'done') FROM tasks WHERE (state = 'done' OR draft != '')
        AND sitting IN (SELECT value FROM json_each(?)) GROUP BY worker""",
        [json.dumps(sittings)],
    ).fetchall()
    if not counts:
        return reopened
    erase = shlex.join(["parasift", "campaign", "erase", str(campaign.folder), "--withdrawn"])
    return [
        f"Returned their submission or revoked their consent: "
        f"{listed([pseudonym(worker) for worker, _ in counts])}.",
        f"Their rewrites and votes are left out of every export, and still paid: "
        f"{sum(count for _, count in counts):,}. To erase them: {erase}",
        *reopened,
    ]


def _fill_questionnaire(db: sqlite3.Connection, worker: int, values: Mapping[str, str]) -> None:
    age, language = values.get("age", "").removesuffix(".0"), fold(values.get("language", ""))
    answers = {
        "age": age_group(int(age)) if age.isdecimal() else "",
        "gender": values.get("sex", "").lower(),
        "native": "" if language in _NOT_GIVEN else "yes" if language == "english" else "no",
    }
    db.execute(
        "UPDATE workers SET answers = json_patch(?, answers) WHERE id = ?",
        [json.dumps(known_answers(answers)), worker],
    )
