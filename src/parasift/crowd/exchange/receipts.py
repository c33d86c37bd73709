"""The receipt that comes with payment lists, and recording it in the ledger.

It holds totals: all that each sitting has been paid once these lists are, for every sitting that
was ever paid or withdrawn. So recording it twice adds nothing, and the last one alone brings a
restored backup up to date.
"""

import re
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from parasift.crowd.campaign.folder import Campaign
from parasift.crowd.campaign.settings import cents
from parasift.crowd.campaign.workers import listed, pseudonym
from parasift.crowd.exchange.tables import read_rows
from parasift.crowd.pay import budget, ledger
from parasift.crowd.work.states import NO_REWARD, move
from parasift.crowd.work.withdrawal import withdraw
from parasift.errors import InputError
from parasift.files.cells import as_text
from parasift.files.table import Row
from parasift.files.writing import open_writer

RECEIPT = "receipt.csv"

_VERSION = 2
_NUMBERS = {
    "1": ("reward_paid", "bonus_paid"),
    "2": ("approved", "bonus_paid", "cost", "withdrawn"),
}
_KEYS = {"1": re.compile(r"[0-9]{1,15}"), "2": re.compile(r"v[0-9]{1,15}|s[0-9a-f]{20}")}
_NUMBER = re.compile(r"[0-9]{1,15}")
_CURE = "Name a folder that `parasift campaign export --payments` wrote for this campaign."
_AFTER_RESTORE = (
    "This backup may still hold work that was withdrawn since. Before you serve it or export from "
    "it, import Prolific's latest export, and repeat any erasures."
)


class ReceiptRow(NamedTuple):
    """`sitting` is its key. `cost` is what the sums take of the budget, in case it is lost."""

    sitting: str
    approved: int
    bonus_paid: int
    cost: int
    withdrawn: int


@dataclass
class RecordedPayments:
    """`amount` is in cents. The lists hold pseudonyms."""

    amount: int = 0
    lost: int = 0
    withdrawn: int = 0
    not_approvable: list[str] = field(default_factory=list)
    overpaid: list[str] = field(default_factory=list)
    is_restored: bool = False

    def notes(self, campaign: Campaign) -> list[str]:
        told = {
            "Not recorded as approved, since the platform had ended their submissions. The next "
            "lists hold any pay as a bonus": listed(self.not_approvable),
            "Paid more than they have earned here, since pay was withheld after these lists were "
            "written, or their work came after the backup": listed(self.overpaid),
            "Sittings from after the backup. Their work is lost, and their pay counts against the "
            "budget": self.lost and f"{self.lost:,}",
            "Rewrites and votes that were withdrawn or erased after the backup, and are now left "
            "out": self.withdrawn and f"{self.withdrawn:,}",
        }
        return [
            f"Newly recorded as paid: {campaign.settings.format_money(self.amount)}.",
            *(f"{what}: {which}." for what, which in told.items() if which),
            *[_AFTER_RESTORE] * self.is_restored,
        ]


def write_receipt(campaign: Campaign, folder: Path, rows: Iterable[ReceiptRow]) -> None:
    heading = {"version": _VERSION, "campaign": _mark(campaign)}
    with open_writer(folder / RECEIPT, [*heading, *ReceiptRow._fields]) as write:
        for row in rows:
            write(heading | row._asdict())


def record_payments(campaign: Campaign, folders: Sequence[Path]) -> RecordedPayments:
    """With no folder, this only tells a restored backup that nothing was paid after it."""
    rows = [row for folder in folders for row in _read(campaign, folder)]
    recorded, withdrawn = RecordedPayments(), []
    with campaign.writing() as db:
        for row in rows:
            sitting = db.execute("SELECT * FROM sittings WHERE key = ?", [row.sitting]).fetchone()
            if sitting:
                _record(campaign, db, sitting, row, recorded)
                withdrawn += [sitting["id"]] * bool(row.withdrawn)
            else:
                recorded.lost += _record_lost(db, row)
        left_out = withdraw(campaign, withdrawn)
        recorded.withdrawn = left_out.rewrites + left_out.votes
        if recorded.lost:  # Even in a copy that `backup` did not mark.
            db.execute("UPDATE campaign SET reuses_ids = 1")
        told = db.execute("UPDATE campaign SET backed_up = NULL WHERE backed_up NOT NULL")
        recorded.is_restored = bool(told.rowcount or recorded.lost)
        if recorded.is_restored:
            # The money that these held may have been spent since. They get back what has not.
            for (held,) in db.execute("SELECT id FROM sittings WHERE state = 'open'").fetchall():
                move(campaign, held, "lapsed")
    return recorded


def record_found(campaign: Campaign, sitting: int) -> None:
    """For a sitting that a restore had lost, and an import has brought back."""
    with campaign.writing() as db:
        row = db.execute("SELECT * FROM sittings WHERE id = ?", [sitting]).fetchone()
        query = "DELETE FROM lost_sittings WHERE key = ? RETURNING *"
        for lost in db.execute(query, [row["key"]]).fetchall():
            _record(campaign, db, row, ReceiptRow(*lost), RecordedPayments())
            withdraw(campaign, [sitting] * lost["withdrawn"])


def _read(campaign: Campaign, folder: Path) -> list[ReceiptRow]:
    if not (folder / RECEIPT).is_file():
        raise InputError(f"{folder}: has no {RECEIPT}.\n{_CURE}")
    return [_parsed(campaign, row) for row in read_rows(str(folder / RECEIPT), ["sitting"])[1]]


def _parsed(campaign: Campaign, row: Row) -> ReceiptRow:
    def cell(column: str) -> str:
        return as_text(row.cells.get(column)).strip()

    version, key = cell("version"), cell("sitting")
    if version.isdecimal() and int(version) > _VERSION:
        raise InputError(f"{row.where}: is of version {version}.\nUpgrade parasift.")
    numbers = [cell(column) for column in _NUMBERS.get(version, ())]
    is_whole = numbers and _KEYS[version].fullmatch(key) and all(map(_NUMBER.fullmatch, numbers))
    if not is_whole or cell("campaign") != _mark(campaign):
        raise InputError(f"{row.where}: was changed, or is another campaign's.\n{_CURE}")
    if version == "2":
        return ReceiptRow(key, *map(int, numbers))
    # Version 1 gave a sitting's number, which the migration made its key, and no cost.
    approved, bonus = map(int, numbers)
    settings = campaign.settings
    cost = budget.with_fee(
        approved * cents(settings.prolific_reward) + bonus, settings.prolific_fee
    )
    return ReceiptRow(f"v{key}", approved, bonus, cost, 0)


def _record(
    campaign: Campaign,
    db: sqlite3.Connection,
    sitting: sqlite3.Row,
    row: ReceiptRow,
    recorded: RecordedPayments,
) -> None:
    number, before = sitting["id"], ledger.account_of(db, sitting["id"])
    if row.approved and before.approval is None:
        if sitting["state"] in NO_REWARD:
            recorded.not_approvable += [pseudonym(sitting["worker"])] * bool(before.due)
        else:
            move(campaign, number, "finished")  # In a backup, it may still be under way.
            ledger.append(campaign, number, "approved", sitting["reward"])
    if row.bonus_paid > before.bonus_paid:
        ledger.append(campaign, number, "paid", row.bonus_paid - before.bonus_paid)
    after = ledger.account_of(db, number)
    if after.paid > before.paid:
        recorded.amount += after.paid - before.paid
        if after.paid > after.earned:
            recorded.overpaid.append(pseudonym(sitting["worker"]))
        # More work would earn the whole reward on top of this, or be set off against it.
        if sitting["name"] or after.paid > after.earned:
            move(campaign, number, "stopped")
    db.execute(
        "UPDATE sittings SET listed = 0 WHERE id = ? AND listed <= ?",
        [number, row.approved * sitting["reward"] + row.bonus_paid],
    )
    budget.update_cost(db, number)


def _record_lost(db: sqlite3.Connection, row: ReceiptRow) -> bool:
    """Whether it is new."""
    is_known = db.execute("SELECT 1 FROM lost_sittings WHERE key = ?", [row.sitting]).fetchone()
    db.execute(
        """INSERT INTO lost_sittings VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET
        approved = max(approved, ?2), bonus_paid = max(bonus_paid, ?3), cost = max(cost, ?4),
        withdrawn = max(withdrawn, ?5)""",
        row,
    )
    return not is_known


def _mark(campaign: Campaign) -> str:
    return "c" + campaign.keyed_hash("receipt", "")[:8]
