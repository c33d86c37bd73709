from dataclasses import replace
from types import SimpleNamespace

import pytest

from parasift.crowd.campaign.typing_log import Edit, EditBatch, read_log, summarise
from parasift.crowd.quality import judging, reviews
from parasift.crowd.quality.flaws import objection
from parasift.crowd.stats.hourly_pay import hourly_pay
from parasift.crowd.stats.status import status
from parasift.crowd.stats.workers import worker_records
from parasift.crowd.work import answers, sittings
from parasift.crowd.work.answers import NotYourTask
from parasift.crowd.work.blocking import set_blocked
from parasift.crowd.work.sittings import Consent
from parasift.errors import InputError

HOUR = 3600
REWRITE = "Before night fell, that boat had come into port."


def test_looking_takes_nothing_and_joining_needs_the_pledge(new_crowd):
    crowd = new_crowd()
    assert crowd.look("ann") == {"stage": "consent"}
    with pytest.raises(InputError, match="pledge"):
        sittings.join(crowd.campaign, crowd.visitor("ann"), Consent())
    assert crowd.rows("SELECT * FROM workers") == []
    assert crowd.join("ann") == crowd.join("ann") == crowd.look("ann")
    assert crowd.committed == 200


def test_no_worker_gets_a_text_twice(new_crowd):
    crowd = new_crowd(texts=3, rewrites_per_text=5)
    assert [len(crowd.sit("ann")) for _ in range(2)] == [2, 1]
    assert crowd.join("ann")["stage"] == "full"
    assert len(crowd.sit("bob")) == 2


def test_a_second_submit_changes_nothing(new_crowd):
    crowd = new_crowd()
    crowd.join("ann")
    task = crowd.send("ann", REWRITE)
    replies = [
        answers.submit(crowd.campaign, crowd.visitor("ann"), task, text)
        for text in (REWRITE, "Other.")
    ]
    assert [bool(reply.notice) for reply in replies] == [False, True]
    assert crowd.rows("SELECT candidate FROM submissions") == [REWRITE]
    assert crowd.look("ann")["task"]["number"] == 2


def test_a_task_is_its_workers_alone(new_crowd):
    crowd = new_crowd()
    task = crowd.join("pia")["task"]["id"]
    crowd.join("bob")
    same_id = sittings.Visitor("write", "prolific", "pia", "guessed", "study")
    for visitor in (crowd.visitor("bob"), same_id):
        with pytest.raises(NotYourTask):
            answers.submit(crowd.campaign, visitor, task, REWRITE)
    assert sittings.resume(crowd.campaign, same_id) == "full"


def test_a_lapsed_lease_frees_its_texts_and_money_and_typing_keeps_it(new_crowd):
    crowd = new_crowd(texts=2, budget=2)
    task = crowd.join("ann")["task"]
    for _ in range(3):
        crowd.type("ann", task["id"], "Before", seconds=HOUR // 3)
    assert crowd.join("bob")["stage"] == "wait"
    crowd.now += HOUR
    assert crowd.join("bob")["task"]["source"] == task["source"]
    assert crowd.committed == 200


def test_a_worker_who_comes_back_has_the_same_task_and_draft(new_crowd):
    crowd = new_crowd()
    task = crowd.join("ann")["task"]["id"]
    crowd.type("ann", task, "Before night")
    crowd.now += 24 * HOUR
    back = crowd.look("ann")["task"]
    assert (back["id"], back["draft"], back["is_late"]) == (task, "Before night", False)


@pytest.mark.parametrize("budget", [2, 3])
def test_late_work_is_taken_and_paid_only_within_the_budget(new_crowd, budget):
    crowd = new_crowd(texts=2, budget=budget)
    task = crowd.join("ann")["task"]["id"]
    crowd.type("ann", task, "Before night")
    crowd.now += HOUR
    crowd.join("bob")
    if budget == 2:
        assert crowd.look("ann")["stage"] == "lapsed"
        with pytest.raises(InputError, match="no money left"):
            answers.submit(crowd.campaign, crowd.visitor("ann"), task, REWRITE)
    else:
        assert crowd.look("ann")["task"]["is_late"]
        crowd.send("ann")
        assert crowd.look("ann")["earned"] == "$1.00"
    assert crowd.committed == 100 * budget


def test_a_prolific_sitting_has_one_reward_and_its_link_shows_the_code_again(new_crowd):
    crowd = new_crowd(prolific_reward=5, prolific_fee=0.333, prolific_code="C0DE")
    crowd.sit("pia")
    assert crowd.join("pia") == crowd.look("pia")
    assert crowd.look("pia")["link"] == "https://app.prolific.com/submissions/complete?cc=C0DE"
    assert crowd.committed == 667


def test_a_dropouts_tasks_go_to_their_replacement_who_never_hears_that_it_is_full(new_crowd):
    crowd = new_crowd(texts=4)
    crowd.join("pia")
    busy = crowd.join("pam")["task"]["id"]
    crowd.send("pia")
    left = crowd.look("pia")["task"]["source"]
    assert [crowd.look("pete")["stage"], crowd.join("pete")["stage"]] == ["consent", "wait"]
    crowd.type("pam", busy, "Before", seconds=200)
    assert crowd.join("pete")["task"]["source"] == left
    assert crowd.look("pam")["task"]["id"] == busy
    assert (crowd.look("pia")["stage"], crowd.look("pia")["earned"]) == ("lapsed", "$1.00")
    assert "code" not in crowd.look("pia")
    crowd.sit("pete"), crowd.sit("pam")
    assert crowd.look("pat")["stage"] == "full"


def test_a_closed_page_hands_over_sooner_unless_it_was_a_reload(new_crowd):
    crowd = new_crowd(texts=2)
    crowd.join("pia")
    for reloads, stage in [(True, "wait"), (False, "task")]:
        sittings.note_presence(crowd.campaign, crowd.visitor("pia"), is_present=False)
        if reloads:
            crowd.look("pia")
        crowd.now += 30
        assert crowd.join("pete")["stage"] == stage


def test_a_worker_keeps_their_tasks_while_any_tab_is_open_and_while_they_read(new_crowd):
    crowd = new_crowd(texts=2)
    crowd.join("pia")
    first, second = (replace(crowd.visitor("pia"), tab=tab) for tab in "ab")
    sittings.resume(crowd.campaign, first), sittings.resume(crowd.campaign, second)
    sittings.note_presence(crowd.campaign, first, is_present=False)
    for _ in range(3):
        crowd.now += 170
        assert crowd.join("pete")["stage"] == "wait"
        sittings.note_presence(crowd.campaign, second, is_present=True)
    sittings.note_presence(crowd.campaign, second, is_present=False)
    crowd.now += 25
    assert crowd.join("pete")["stage"] == "task"


def test_nobody_waits_for_the_tasks_of_a_worker_who_is_there(new_crowd):
    crowd = new_crowd(texts=2)
    task = crowd.join("pia")["task"]["id"]
    since = crowd.join("pete")["now"]
    crowd.now += 5
    assert crowd.join("pete", since=since)["stage"] == "wait"
    crowd.type("pia", task, "Before", seconds=1)
    assert crowd.join("pete", since=since)["stage"] == "full"


def test_nobody_waits_for_money_that_would_not_be_enough(new_crowd):
    crowd = new_crowd(budget=2.5)
    crowd.join("pia"), crowd.send("pia")
    assert crowd.look("pete")["stage"] == "full"


@pytest.mark.parametrize(
    ("texts", "budget"), [(9, 11), (9, 14), (4, 100), (7, 100), (30, 25), (2, 9)]
)
@pytest.mark.parametrize("is_last", [False, True], ids=["the first drops out", "the last does"])
def test_the_advised_places_leave_room_for_a_dropout(new_crowd, texts, budget, is_last):
    crowd = new_crowd(
        texts, budget=budget, tasks_per_sitting=3, prolific_reward=3, prolific_fee=0.2
    )
    places = status(crowd.campaign).money.prolific_places
    assert places
    for number in range(places):
        if number == is_last * (places - 1):
            for _ in range(crowd.join("p-dropout")["task"]["of"] - 1):
                crowd.send("p-dropout")
            crowd.now += 200
        assert crowd.sit(f"p{number}")


@pytest.mark.parametrize("study", [None, "made-up"])
def test_only_the_campaigns_own_studies_get_tasks(new_crowd, study):
    crowd = new_crowd()
    visitor = replace(crowd.visitor("pia"), study=study)
    assert sittings.join(crowd.campaign, visitor, Consent(True)) == "unknown_study"
    assert (crowd.committed, crowd.rows("SELECT * FROM workers")) == (0, [])


def test_a_correction_replaces_a_rewrite_until_someone_has_read_it(new_crowd):
    crowd = new_crowd()
    first, last = crowd.sit("ann")
    seen = reviews.shown(crowd.campaign, last, blind=True)["fingerprint"]

    def correct(task, text):
        return answers.submit(
            crowd.campaign, crowd.visitor("ann"), task, text, corrects=True
        ).notice

    def judge_while_it_is_corrected(pairs):
        assert not correct(last, REWRITE)
        return [SimpleNamespace(score=0.9, to_dict=dict) for _ in pairs]

    judge = judging.CampaignJudge("given", judge_while_it_is_corrected)
    list(judging.judge_all(crowd.campaign, judge, [first, last]))
    assert crowd.rows("SELECT submission FROM verdicts") == [first]
    assert reviews.answer(crowd.campaign, last, "accept", None, seen) is None
    reviews.answer(crowd.campaign, last, "accept", None)
    assert all("can no longer be changed" in correct(task, "Other.") for task in (first, last))
    assert crowd.rows("SELECT candidate FROM submissions WHERE id = ?", last) == [REWRITE]
    assert crowd.look("ann")["earned"] == "$2.00"


def test_rejected_texts_go_back_into_the_pool_while_the_budget_lasts(new_crowd):
    crowd = new_crowd(texts=1, budget=2)
    for name in ("ann", "bob"):
        [task] = crowd.sit(name)
        assert crowd.look("cy")["stage"] == "full"
        reviews.answer(crowd.campaign, task, "reject", None)
    assert crowd.look("cy")["stage"] == "full"
    unpaid = reviews.answer(crowd.campaign, task, "unpaid", None)
    crowd.sit("cy")
    with pytest.raises(InputError, match="would pass the budget"):
        reviews.undo(crowd.campaign, unpaid.id)
    assert crowd.committed == 200


def test_a_blocked_worker_gets_nothing_more_and_keeps_what_they_earned(new_crowd):
    crowd = new_crowd()
    crowd.join("ann")
    crowd.send("ann")
    task = crowd.look("ann")["task"]["id"]
    set_blocked(crowd.campaign, 1, True)
    with pytest.raises(InputError, match="no more work"):
        answers.submit(crowd.campaign, crowd.visitor("ann"), task, REWRITE)
    assert (crowd.look("ann")["earned"], crowd.join("ann")["stage"]) == ("$1.00", "closed")
    set_blocked(crowd.campaign, 1, False)
    assert crowd.look("ann")["task"]["id"] == task


def test_copies_are_paid_but_soon_end_the_work(new_crowd):
    crowd = new_crowd(texts=9)
    for _ in range(2):
        crowd.join("ann")
        crowd.copy("ann"), crowd.copy("ann")
    assert (crowd.join("ann")["stage"], crowd.committed) == ("closed", 400)
    assert set(crowd.rows("SELECT held FROM texts")) == {0}


@pytest.mark.parametrize(
    ("candidate", "said"),
    [
        ("THE FERRY reached the harbour well before dark", "is the same"),
        ("The ferry reached the harbour well before dark. Yes", "nearly the same"),
        ("It came.", "much shorter"),
    ],
)
def test_poor_work_is_pointed_out(candidate, said):
    source = "The ferry reached the harbour well before dark."
    assert said in objection(source, candidate)
    assert objection(source, REWRITE) is None


def test_batches_may_come_twice_late_and_out_of_order(new_crowd):
    crowd = new_crowd()
    task = crowd.join("ann")["task"]["id"]
    edits = [Edit(n, "type", n, 0, letter, 1) for n, letter in enumerate("abc")]
    early, grown = EditBatch("s", 0, edits[:1], "a", 1), EditBatch("s", 0, edits[:2], "ab", 2)
    for batch in (EditBatch("s", 1, edits[2:], "abc", 3), early, grown, early):
        answers.log_typing(crowd.campaign, crowd.visitor("ann"), task, [batch])
    with crowd.campaign.reading() as db:
        assert [edit for _, edit in read_log(db, task)] == edits
    assert crowd.look("ann")["task"]["draft"] == "abc"


@pytest.mark.parametrize(
    ("how", "flags"),
    [("type", []), ("compose", []), ("move", []), ("paste", ["pasted"]), ("unseen", ["unlogged"])],
)
def test_text_without_keystrokes_is_no_sign_of_cheating(how, flags):
    edits = [Edit(0, "open", 0, 0, "", 0), Edit(9000, how, 0, 0, REWRITE, 0)]
    assert summarise(edits, REWRITE, 60).flags == flags


def test_work_time_leaves_out_long_pauses_and_is_bounded_by_the_servers_clock():
    times = [(0, "open"), (10, "type"), (HOUR, "type"), (2 * HOUR, "open"), (2 * HOUR + 5, "send")]
    edits = [Edit(seconds * 1000, how, 0, 0, "", 0) for seconds, how in times]
    assert [summarise(edits, "", elapsed).work_seconds for elapsed in (3 * HOUR, 20)] == [135, 20]


def test_the_hourly_pay_follows_the_settings_and_leaves_out_cheats(new_crowd):
    crowd = new_crowd()
    crowd.sit("ann")
    crowd.join("bob")
    crowd.send("bob", how="paste"), crowd.copy("bob")
    crowd.join("cy"), crowd.send("cy", "It came.")
    assert (hourly_pay(crowd.campaign).tasks, hourly_pay(crowd.campaign).hourly_cents) == (2, 6000)
    crowd.change(least_pay=0, pay_per_100_words=hourly_pay(crowd.campaign).fair_pay_per_100_words)
    assert hourly_pay(crowd.campaign).hourly_cents == 1200


def test_a_workers_record(new_crowd):
    crowd = new_crowd()
    crowd.sit("ann")
    crowd.join("pia")
    for how in ("paste", "type"):
        reviews.answer(crowd.campaign, crowd.send("pia", REWRITE, how), "reject", None)
    worst, other = worker_records(crowd.campaign)
    assert (worst.name, worst.pastes, worst.repeated, worst.words_per_minute) == ("pia", 1, 1, 11)
    assert worst.rejection_rate == pytest.approx((1, 0.158, 1), abs=0.001)
    assert (other.sent, other.rejection_rate, other.earned_cents) == (2, None, 200)


def test_stop_leaves_a_late_draft_though_the_sitting_is_finished(new_crowd):
    crowd = new_crowd(texts=2)
    first = crowd.join("ann")["task"]["id"]
    crowd.type("ann", first, "A draft")
    crowd.now += 3600
    crowd.change(tasks_per_sitting=1)
    crowd.sit("bob")
    assert crowd.look("ann")["task"]["is_late"]
    answers.submit(crowd.campaign, crowd.visitor("ann"), first + 1, "A boat came in.", anyway=True)
    assert crowd.rows("SELECT state FROM sittings")[0] == "finished"
    sittings.stop(crowd.campaign, crowd.visitor("ann"))
    assert crowd.look("ann")["stage"] == "finished"
