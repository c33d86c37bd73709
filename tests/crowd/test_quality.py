import csv
from functools import partial
from pathlib import Path

import pytest

from parasift.crowd.campaign.texts import Original
from parasift.crowd.exchange.assignments import Assignment, Rewrite, add_assignments
from parasift.crowd.quality import judging, retraining, reviews
from parasift.crowd.quality.decisions import update_decisions
from parasift.crowd.stats.report import sections
from parasift.crowd.stats.status import status
from parasift.crowd.work import answers
from parasift.crowd.work.blocking import set_blocked
from parasift.crowd.work.withdrawal import erase
from parasift.errors import InputError

EXAMPLES = Path(__file__).parents[2] / "examples"


def add_scored(crowd, scores, worker="ann"):
    """Submissions with given scores, so that a test knows where the thresholds must fall."""
    first = len(crowd.rows("SELECT id FROM tasks")) + 1
    ids = range(first, first + len(scores))
    rewrites = [Rewrite(str(n), Original(f"Text {n}.", "here"), f"Words {n}.", 60) for n in ids]
    add_assignments(crowd.campaign, [Assignment("mturk", worker, str(first), rewrites)])
    for submission, score in zip(ids, scores, strict=True):
        judging.store_verdict(crowd.campaign, submission, "given", score, None)
    judging.appoint(crowd.campaign, "given")
    return list(ids)


def read_queue(crowd, queue, is_good):
    with crowd.campaign.writing():
        while submission := reviews.next_in(crowd.campaign, queue):
            given = "accept" if is_good(submission) else "reject"
            reviews.answer(crowd.campaign, submission, given, queue)


def outcome(crowd, submission):
    return crowd.rows("SELECT decision, decided_by FROM submissions WHERE id = ?", submission)[0]


@pytest.fixture
def audited(new_crowd):
    """A third each: good with high scores, bad with low ones, and a mix between."""
    crowd = new_crowd(target_precision=0.8, confidence=0.9, audit_least=90, audit_share=0.2)
    scores = [(0.9, 0.1, 0.5)[n % 3] + n / 10_000 for n in range(1, 301)]
    add_scored(crowd, scores)
    assert set(crowd.rows("SELECT decision FROM submissions")) == {"review"}
    crowd.is_good = lambda n: n % 3 == 0 or n % 6 == 2
    read_queue(crowd, "audit", crowd.is_good)
    return crowd


def test_the_audit_settles_the_sure_cases_and_leaves_the_doubtful(audited):
    unread = audited.rows("SELECT id % 3, decision FROM submissions WHERE NOT audited")
    assert len(unread) == 210
    assert {decision for third, decision in unread if third == 0} == {"accept"}
    assert {decision for third, decision in unread if third == 1} == {"reject"}
    assert sum(decision == "review" for _, decision in unread) > 40
    figures = status(audited.campaign)
    assert figures.progress.read == figures.quality.audits_read == 90
    assert figures.quality.good_share == pytest.approx(0.5, abs=0.1)
    assert sections(figures, audited.campaign.settings)[-1].title == "What the rest would cost"


def test_reviews_of_the_doubtful_move_neither_the_thresholds_nor_the_measured_precision(audited):
    before = status(audited.campaign).quality
    read_queue(audited, "doubtful", lambda _: True)
    assert status(audited.campaign).quality == before


def test_the_audit_goes_on_and_shows_when_the_judge_goes_wrong(audited):
    later = add_scored(audited, [0.99] * 150, "bob")
    assert 15 < reviews.queue_sizes(audited.campaign)["audit"] < 45
    assert ("accept", "judge") in {outcome(audited, each) for each in later}
    read_queue(audited, "audit", lambda _: False)
    assert ("accept", "judge") not in {outcome(audited, each) for each in later}
    assert status(audited.campaign).quality.audit.good < status(audited.campaign).quality.audit.rows


def test_flagged_and_blocked_work_is_never_kept_unread(audited):
    audited.change(audit_share=0.01)
    audited.join("bob")
    typed, pasted = audited.send("bob"), audited.send("bob", how="paste")
    assert outcome(audited, typed) == ("waiting", None)
    for submission in (typed, pasted):
        judging.store_verdict(audited.campaign, submission, "given", 0.99, None)
    update_decisions(audited.campaign, [typed, pasted])
    assert [outcome(audited, each)[0] for each in (typed, pasted)] == ["accept", "review"]
    set_blocked(audited.campaign, 2, True)
    assert outcome(audited, typed) == ("review", None)


def test_an_answer_counts_once_and_can_be_undone(new_crowd):
    crowd = new_crowd()
    [submission] = add_scored(crowd, [0.5])
    assert "verdict" not in reviews.shown(crowd.campaign, submission, blind=True)
    review = reviews.answer(crowd.campaign, submission, "accept", "audit")
    assert reviews.answer(crowd.campaign, submission, "reject", "audit") is None
    assert outcome(crowd, submission) == ("accept", "owner")
    assert [reviews.undo(crowd.campaign, review.id) for _ in range(2)] == [review, None]
    assert reviews.next_in(crowd.campaign, "audit") == submission


@pytest.fixture
def voting(new_crowd):
    """Ann's two rewrites are doubtful. The owner has read six others: the odd are good."""
    crowd = new_crowd(
        votes=3, votes_per_sitting=6, known_answers=4, audit_least=0, audit_share=0.01, vote_pay=0.1
    )
    for submission in add_scored(crowd, [0.5] * 6, "importer"):
        reviews.answer(crowd.campaign, submission, "accept" if submission % 2 else "reject", None)
    crowd.doubtful = crowd.sit("ann")
    for submission in crowd.doubtful:
        judging.store_verdict(crowd.campaign, submission, "given", 0.5, None)
    update_decisions(crowd.campaign)

    def vote(name, opinion):
        task = crowd.join(name, "vote").get("task")
        while task:
            assert "known" not in task
            [about] = crowd.rows("SELECT about FROM tasks WHERE id = ?", task["id"])
            answers.vote(crowd.campaign, crowd.visitor(name, "vote"), task["id"], opinion(about))
            task = crowd.look(name, "vote").get("task")

    crowd.vote = vote
    return crowd


def test_several_votes_settle_a_doubtful_rewrite_and_leave_its_pay_alone(voting):
    assert voting.join("ann", "vote")["stage"] == "full"
    voting.vote("bob", lambda about: about % 2)
    voting.vote("cy", lambda about: about % 2)
    assert outcome(voting, 7) == ("review", None)
    voting.vote("pia", lambda about: about % 2 or about == 8)
    assert [outcome(voting, each) for each in (7, 8)] == [("accept", "crowd"), ("reject", "crowd")]
    assert voting.look("ann")["earned"] == "$2.00"
    assert voting.join("di", "vote")["stage"] == "full"
    assert status(voting.campaign).quality.audits_read == 0


def test_votes_count_only_from_those_who_pass_the_known_answers(voting):
    voting.vote("yes", lambda _: True)
    assert voting.look("yes", "vote")["earned"] == "$0.60"
    assert voting.join("yes", "vote")["stage"] == "closed"
    for name in ("bob", "cy"):
        voting.vote(name, lambda about: about % 2)
    assert outcome(voting, 7) == ("review", None)
    voting.vote("di", lambda about: about % 2)
    assert outcome(voting, 7) == ("accept", "crowd")


def test_a_voter_can_finish_though_a_writer_was_erased(voting):
    voting.join("pia", "vote")
    erase(voting.campaign, 2, even_if_unpaid=True)
    voting.vote("pia", lambda about: about % 2)
    assert voting.look("pia", "vote")["stage"] == "finished"


@pytest.mark.parametrize("is_last", [False, True])
def test_a_withdrawal_never_costs_a_voter_their_reward(voting, is_last):
    voting.join("pia", "vote")
    known = voting.rows("SELECT id FROM tasks WHERE known")
    for task in known if is_last else known[:1]:
        answers.vote(voting.campaign, voting.visitor("pia", "vote"), task, True)
    erase(voting.campaign, 2, even_if_unpaid=True)
    voting.lists()
    voting.vote("pia", lambda about: about % 2)
    assert "code" in voting.look("pia", "vote")
    assert voting.lists()["prolific-study-approve.txt"] == "pia-vote\n"


@pytest.fixture
def voted(voting):
    """The crowd has accepted Ann's first rewrite."""
    for name in ("bob", "cy", "pia"):
        voting.vote(name, lambda about: about % 2)
    assert outcome(voting, 7) == ("accept", "crowd")
    return voting


def test_erasing_the_writer_of_the_known_answers_changes_no_other_decision(voted):
    assert erase(voted.campaign, 1, even_if_unpaid=True).reopened == 0
    assert outcome(voted, 7) == ("accept", "crowd")


def test_erasing_a_voter_says_what_rested_on_their_votes(voted):
    erased = erase(voted.campaign, 3, even_if_unpaid=True)
    assert "back in your queues: 1." in erased.reopened_note()[0]
    assert outcome(voted, 7) == ("review", None)


def test_the_crowd_accepts_nothing_of_a_blocked_workers(voted):
    set_blocked(voted.campaign, 2, True)
    assert [outcome(voted, each) for each in (7, 8)] == [("review", None), ("reject", "crowd")]


def test_erasing_an_audited_worker_moves_no_threshold(audited):
    audited.change(audit_share=0.01)
    later = add_scored(audited, [0.95] * 20, "bob")
    before, decisions = status(audited.campaign).quality, [outcome(audited, n) for n in later]
    erase(audited.campaign, 1)
    assert status(audited.campaign).quality == before
    assert [outcome(audited, n) for n in later] == decisions
    assert ("accept", "judge") in decisions


def test_a_corrected_audit_answer_reaches_the_precision_and_the_thresholds(audited):
    kept = audited.rows("SELECT submission FROM audits WHERE call = 'accept' AND good")
    before = status(audited.campaign).quality
    for submission in kept:
        reviews.answer(audited.campaign, submission, "reject", None)
    after = status(audited.campaign).quality
    assert before.audit.good == len(kept) > after.audit.good == 0
    assert (before.keep_from is None, after.keep_from) == (False, None)


def test_a_retrained_judge_takes_over_and_is_not_calibrated_on_what_it_learnt(new_crowd):
    crowd = new_crowd(audit_least=80)
    campaign = crowd.campaign
    with (EXAMPLES / "notices.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))[:100]
    rewrites = [
        Rewrite(str(n), Original(row["source"], "here"), row["candidate"], None)
        for n, row in enumerate(rows)
    ]
    add_assignments(campaign, [Assignment("mturk", "ann", "1", rewrites)])
    old = judging.load_judge(campaign)
    list(judging.judge_all(campaign, old, judging.unjudged(campaign)))
    retrain = partial(retraining.retrain, campaign)

    with pytest.raises(InputError, match="at least 20 accepted"):
        retrain()
    # A standard that no shipped judge has: this owner likes long rewrites.
    lengths = [len(row["candidate"]) for row in rows]
    read_queue(crowd, "audit", lambda n: lengths[n - 1] > sorted(lengths)[50])
    found = retrain()
    assert found.adopted
    assert found.new_auc > max(found.old_auc, 0.8)

    new = judging.load_judge(campaign)
    assert not judging.is_appointed(campaign, old)
    learnt = crowd.rows("SELECT submission, score FROM verdicts WHERE judge = ?", new.label)
    assert len(learnt) == found.rows == 100 - len(judging.unjudged(campaign))
    pair = judging.read_pairs(campaign, [learnt[0][0]])[learnt[0][0]]
    assert next(iter(new.check_many([pair]))).score != learnt[0][1]
    assert not retrain().adopted
