"""Webis-CPC-11 replayed as a campaign, with its human labels as the owner's reading.

    python benchmarks/campaign_replay.py ../shared/data

The submissions arrive in a seeded random order, and go through the campaign's own code: the audit's
draw, the reviews, `retrain`, the thresholds and the decisions. There is no judge until the first
retraining, so the shipped one, which has seen them all, plays no part. The owner reads only the
audit, and never more than a quarter of the corpus. What stays doubtful is discarded, as in the
paper. Scores come from stored features, to save time; a sample is checked against the real judge.
"""

import argparse
import random
import statistics
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from parasift.cli.console import table
from parasift.crowd.campaign.folder import Campaign, create_campaign, open_campaign
from parasift.crowd.campaign.texts import Original
from parasift.crowd.cost import Accounts, paper_projection
from parasift.crowd.exchange.assignments import Assignment, Rewrite, add_assignments
from parasift.crowd.quality import judging, reviews
from parasift.crowd.quality.retraining import retrain
from parasift.crowd.stats.status import status
from parasift.judge.registry import load_model
from parasift.judge.scorers.trees.crowd_rules import FACTOR, broken_rule
from parasift.judge.store.crowd import CrowdModel
from parasift.judge.verdict import Verdict
from parasift.papers.burrows2013.costs import table_5, table_6
from parasift.text.pair import Pair

sys.path.insert(0, str(Path(__file__).parent.parent / "training"))
from webis_rows import Webis, read_webis

MOST_READ = 0.25
SETTINGS = {"target_precision": 0.95, "confidence": 0.95, "audit_share": 0.25, "audit_least": 300}
ARRIVALS = 250
RETRAIN_AT = (300, 1000)  # reviews; and once more when all the work is in


class Result(NamedTuple):
    read: int
    kept_unread: int
    precision: float
    recall: float
    audit_precision: float
    rejected_unread: int
    rejected_rightly: float


class Stored:
    """The stored features, in the two roles that a campaign has for a model."""

    def __init__(self, webis: Webis) -> None:
        self.webis = webis
        self.row_of = {pair: row for row, pair in enumerate(webis.rows.pairs)}

    def measure(self, pairs: Sequence[Pair]) -> tuple[np.ndarray, np.ndarray]:
        rows = [self.row_of[pair] for pair in pairs]
        return self.webis.matrix[rows], self.webis.asked[rows]

    def judge(self, folder: Path | None) -> judging.CampaignJudge:
        """The judge in `folder`, or one that knows nothing."""
        model = folder and CrowdModel.load(folder)

        def check_many(pairs: Sequence[Pair]) -> Iterator[Verdict]:
            for pair in pairs:
                score = self.score(model, self.row_of[pair]) if model else 0.0
                yield Verdict("review", score, score, 0.0, [], [], "stored features")

        label = judging.CampaignJudge.of(load_model(folder, "crowd")).label if folder else "none"
        return judging.CampaignJudge(label, check_many)

    def score(self, model: CrowdModel, row: int) -> float:
        if not self.webis.asked[row]:
            return 0.0
        values = self.webis.matrix[row]
        breaks = self.webis.wrapped[row] or broken_rule(
            dict(zip(model.features, values, strict=True))
        )
        return model.predictor.probabilities(values[None]).item() * (FACTOR if breaks else 1)


def replay(campaign: Campaign, stored: Stored, seed: int) -> Result:
    corpus = stored.webis.rows
    order = random.Random(seed).sample(range(len(corpus.pairs)), len(corpus.pairs))
    labels = corpus.labels[order]  # Submissions are numbered from 1 as they arrive.
    judge, read, due = stored.judge(None), 0, list(RETRAIN_AT)
    judging.appoint(campaign, judge.label)

    def catch_up() -> None:
        with campaign.writing():
            list(judging.judge_all(campaign, judge, judging.unjudged(campaign)))

    for start in range(0, len(order), ARRIVALS):
        add_assignments(campaign, [assignment(stored, row) for row in order[start:][:ARRIVALS]])
        catch_up()
        with campaign.writing():
            while read + 1 <= MOST_READ * len(order) and (at := reviews.next_in(campaign, "audit")):
                reviews.answer(campaign, at, "accept" if labels[at - 1] else "reject", "audit")
                read += 1
        if (due and read >= due[0] and due.pop(0)) or start + ARRIVALS >= len(order):
            retrain(campaign, stored.measure, force=True)
            judge = stored.judge(judging.current_model(campaign))
            catch_up()

    check_against_real_judge(campaign, stored, seed)
    with campaign.reading() as db:
        rows = db.execute("SELECT decision, decided_by FROM submissions ORDER BY id").fetchall()
    unread = np.array([by != "owner" for _, by in rows])
    kept, rejected = (unread & [row[0] == each for row in rows] for each in ("accept", "reject"))
    assert (~unread).sum() == read <= MOST_READ * len(order)
    audit = status(campaign).quality.audit
    return Result(
        read=read,
        kept_unread=int(kept.sum()),
        precision=labels[kept].mean() if kept.any() else np.nan,
        recall=labels[kept].sum() / labels[unread].sum(),
        audit_precision=audit.precision.value if audit else np.nan,
        rejected_unread=int(rejected.sum()),
        rejected_rightly=1 - labels[rejected].mean(),
    )


def assignment(stored: Stored, row: int) -> Assignment:
    pair = stored.webis.rows.pairs[row]
    rewrite = Rewrite("", Original(pair.source, "Webis-CPC-11"), pair.candidate, pair.work_seconds)
    return Assignment("webis", stored.webis.rows.groups[row], str(row), [rewrite])


def check_against_real_judge(campaign: Campaign, stored: Stored, seed: int) -> None:
    """On pairs that the trees judge. The few others, as in Latin, count as rejected here."""
    folder = judging.current_model(campaign)
    asked = list(compress(stored.webis.rows.pairs, stored.webis.asked))
    pairs = random.Random(seed).sample(asked, 40)
    real, quick = judging.CampaignJudge.of(load_model(folder, "crowd")), stored.judge(folder)
    scores = [[verdict.score for verdict in each.check_many(pairs)] for each in (real, quick)]
    assert np.allclose(*scores, atol=1e-6), "the stored features are stale: delete .cache/crowd"


def print_costs(results: Sequence[Result], submissions: int) -> None:
    """At the paper's prices and by its formulas, with this replay's recall and share read."""
    recall = statistics.fmean(each.recall for each in results)
    share = statistics.fmean(each.read for each in results) / submissions
    paper = table_6()
    ours = replayed_column(recall, share)
    print("\nCost in dollars, beside table VI as printed")
    rows = [["", "as built", "new corpus, 25% read, 0.95", "this replay"]]
    for (name, cells), figure in zip(paper.rows.items(), ours, strict=True):
        by_column = dict(zip(paper.columns, cells, strict=True))
        shown = [by_column[column] for column in ("as built", "25% 0.95")]
        printed = [cell.ours if cell.paper is None else cell.paper for cell in shown]
        rows.append(
            [name, *("" if each is None else f"{each:,.2f}" for each in [*printed, figure])]
        )
    print(table(rows, align="<>>>"))


def replayed_column(recall: float, share: float) -> list[float]:
    def hours(item: str) -> float:
        return sum(
            cells[1].paper for name, cells in table_5().rows.items() if name.startswith(item)
        )

    figures = {name: [cell.ours for cell in cells] for name, cells in table_6().rows.items()}
    ledger = Accounts(
        development=figures["task development"][0],
        accepted_pay=figures["accepted tasks"][0],
        rejected_pay=figures["rejected tasks"][1],
        manual_filtering=figures["manual filtering"][0],
        filtering_hours=hours("filter") + hours("meetings"),
        reading_hours=hours("filtering"),
        meeting_hours=hours("meetings"),
    )
    ours = paper_projection(
        ledger, recall=recall, labelled_share=share, machine_learning=figures["machine learning"][1]
    )
    saved = figures["total cost"][0] - ours.total
    replacing = (ledger.accepted_pay + ledger.rejected_pay) * (1 / recall - 1)
    return [*astuple(ours), saved, saved + ours.discarded_pay - replacing]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    arguments = parser.parse_args()
    stored = Stored(read_webis(arguments.data))
    total = len(stored.webis.rows.pairs)

    print("seed   read  kept unread  precision  recall  by the audit  rejected unread  rightly")
    results = []
    for seed in arguments.seeds:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "replay")
            create_campaign(folder, [], "", SETTINGS, secret=f"replay {seed}")
            with open_campaign(folder) as campaign:
                results.append(each := replay(campaign, stored, seed))
        print(
            f"{seed:4}  {each.read / total:5.1%}  {each.kept_unread:11,}  {each.precision:9.3f}  "
            f"{each.recall:6.3f}  {each.audit_precision:12.3f}  {each.rejected_unread:15,}  "
            f"{each.rejected_rightly:7.3f}",
            flush=True,
        )
    precision, recall = np.mean([(each.precision, each.recall) for each in results], axis=0)
    print(f"Mean: precision {precision:.3f}, recall {recall:.3f}. The paper: 0.950 and 0.509.")
    print_costs(results, total)


if __name__ == "__main__":
    main()
