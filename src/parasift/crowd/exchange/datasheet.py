"""A datasheet for the corpus, in Markdown, with the table III of Burrows et al."""

import json
import re
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import groupby, zip_longest
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from parasift import __version__
from parasift.crowd.campaign.folder import Campaign
from parasift.crowd.pay.ledger import Account, all_accounts
from parasift.crowd.stats.report import DECIDERS
from parasift.crowd.stats.status import CampaignProgress, Quality, status
from parasift.crowd.work.questionnaire import QUESTIONS
from parasift.files.decoding import read_text
from parasift.files.output import is_stream, open_output
from parasift.judge.store.calibration import percent

_TEMPLATE = Path(__file__).with_name("datasheet.md")
_SECTION = re.compile(r"^(?=##? )", re.MULTILINE)
_AUTHORS_SECTION = "## Purpose, licence and contact"
# Every other section is the authors' own.
_GENERATED = {
    line for line in _TEMPLATE.read_text("utf-8").splitlines() if line.startswith("## ")
} - {_AUTHORS_SECTION}


def write_datasheet(campaign: Campaign, path: Path) -> bool:
    """Gives whether the authors' own text was kept.

    That is the purpose and licence, any section added, and any front matter before the title.
    """
    new = datasheet(campaign)
    _, title, *sections = _SECTION.split(new)
    earlier = read_text(path) if path.is_file() and not is_stream(path) else ""
    front, *old = _SECTION.split(earlier.replace("\r\n", "\n"))
    has_title = bool(old) and old[0].startswith("# ")
    runs = groupby(old[has_title:], _is_generated)
    own = ["".join(run).rstrip() + "\n\n" for is_generated, run in runs if not is_generated]
    if own:
        sections = [*own, *filter(_is_generated, sections)]
    text = "".join([front if old else "", title, *sections])
    with open_output(path) as file:
        file.write(text.encode())
    return text != new


def _is_generated(section: str) -> bool:
    return section.partition("\n")[0].strip() in _GENERATED


def datasheet(campaign: Campaign) -> str:
    settings, figures = campaign.settings, status(campaign)
    with campaign.reading() as db:
        kept = db.execute(
            """SELECT submissions.worker, made, work_seconds, words, title, author, platform,
                answers, imported, sitting, pay
            FROM submissions JOIN texts ON texts.id = submissions.text
            JOIN tasks ON tasks.id = submissions.id JOIN sittings ON sittings.id = sitting
            JOIN workers ON workers.id = submissions.worker WHERE decision = 'accept'"""
        ).fetchall()
        accounts = all_accounts(db)
        sampling = db.execute("SELECT sampling FROM campaign").fetchone()[0]
        erased = db.execute("SELECT count(erased) FROM workers").fetchone()[0]
    progress = figures.progress
    decided = progress.accepted + progress.rejected
    pays = [pay for row in kept if (pay := row["pay"] + _top_up(accounts[row["sitting"]]))]
    answers = {row["worker"]: json.loads(row["answers"]) for row in kept}
    days = [
        f"{datetime.fromtimestamp(row['made'], UTC):%Y-%m-%d}"
        for row in kept
        if not row["imported"]
    ]

    environment = Environment(
        undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters |= {"plain": _plain, "table": _table, "thousands": "{:,}".format}
    return environment.from_string(_TEMPLATE.read_text("utf-8")).render(
        version=__version__,
        settings=settings,
        progress=progress,
        decisions=_decisions(progress),
        precision=_precision(figures.quality),
        quality=figures.quality,
        sampling=sampling,
        erased=erased,
        days=sorted(days),
        writers=len(answers),
        platforms=Counter(row["platform"] for row in kept),
        books=Counter((row["title"], row["author"]) for row in kept if row["title"]).most_common(),
        task_statistics=[
            ["", "Average", "Std. deviation", "Minimum", "Maximum"],
            ["Tasks per worker", *_spread(Counter(row["worker"] for row in kept).values())],
            [
                "Work time (minutes)",
                *_spread(r["work_seconds"] / 60 for r in kept if r["work_seconds"]),
            ],
            [f"Pay per task ({settings.currency})", *_spread(pay / 100 for pay in pays)],
            ["Words in the original", *_spread(row["words"] for row in kept)],
        ],
        rejection_rate=f"{progress.rejected / decided:.0%}" if decided else "n/a",
        demographics=_demographics(list(answers.values())),
    )


def _top_up(account: Account) -> float:
    """A task's equal part of what the platform's reward adds to its sitting's pay."""
    return max((account.reward or 0) - sum(account.task_pay.values()), 0) / len(account.task_pay)


def _decisions(progress: CampaignProgress) -> list[Sequence[str]]:
    rows: list[Sequence[str]] = [["Decided", "Accepted", "Rejected"]]
    for by, how in (DECIDERS | {"owner": "by the authors"}).items():
        counts = [progress.decided_by.get(f"{each} by {by}", 0) for each in ("accept", "reject")]
        if any(counts):
            rows.append([how, *(f"{count:,}" for count in counts)])
    return [*rows, ["in all", f"{progress.accepted:,}", f"{progress.rejected:,}"]]


def _precision(quality: Quality) -> list[Sequence[str]]:
    """The judge is named without its folder, whose path is the authors' own business."""
    rows = {
        "Judge": Path(quality.judge).name,
        "Target precision": percent(quality.target_precision),
    }
    if audit := quality.audit:
        value, low, high = audit.precision
        rows["Precision reached"] = f"{value:.1%} ({low:.1%}–{high:.1%})"
        rows["Good audits, of those that the judge would keep"] = (
            f"{audit.good:,} of {audit.rows:,}"
        )
    if quality.good_share is not None:
        rows["Yield"] = f"{quality.good_share:.1%}"
    thresholds = {
        "Accepted unread from": quality.keep_from,
        "Rejected unread up to": quality.reject_to,
    }
    rows |= {name: f"score {score:.3f}" for name, score in thresholds.items() if score is not None}
    return [["Precision and yield", ""], *rows.items()]


def _spread(values: Iterable[float]) -> list[str]:
    numbers = list(values)
    if not numbers:
        return ["n/a"] * 4
    figures = statistics.fmean(numbers), statistics.pstdev(numbers), min(numbers), max(numbers)
    return [f"{each:,}" if isinstance(each, int) else f"{each:,.2f}" for each in figures]


def _demographics(answers: Sequence[dict[str, str]]) -> list[Sequence[str]]:
    """A pair of columns for each question."""
    columns = []
    for key, question in QUESTIONS.items():
        counts = Counter(each.get(key, "n/a") for each in answers)
        choices = [*question.choices, "n/a"]
        columns.append([question.heading, *choices])
        columns.append(["", *(f"{counts[each] / max(len(answers), 1):.0%}" for each in choices)])
    return list(zip_longest(*columns, fillvalue=""))


def _plain(text: str) -> str:
    """On one line, with nothing that Markdown or HTML would act on."""
    return re.sub(r"[\\`*_\[\]<>|&#]", r"\\\g<0>", " ".join(text.split()))


def _table(rows: Sequence[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(map(_plain, row)) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])
