import csv
import re
import signal
import time
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect
from typer.testing import CliRunner

from parasift.cli.app import app
from parasift.crowd.campaign.folder import create_campaign, open_campaign
from parasift.crowd.campaign.texts import Original
from parasift.crowd.quality import judging, reviews
from parasift.crowd.work.blocking import set_blocked
from parasift.web.access import Access
from parasift.web.campaign.app import campaign_app
from parasift.web.campaign.worker import work_paths

PASSAGE = (
    "On day {} the ferry reached the harbour well before dark. The passengers, who had been at sea "
    "since dawn, were glad to go ashore."
)
REWRITE = (
    "Having sailed since daybreak, those on board were happy to land that day, long before night."
)
PASTED = "The travellers were delighted to disembark, as their vessel had made port ahead of dusk."
MARKUP = "😀 <img src=x onerror=\"document.title='ran'\"> &amp;"
PROLIFIC = "?PROLIFIC_PID=5f0c1a&STUDY_ID=st1&SESSION_ID=se1"
CONSENT = {"agreed": True, "pledged": True}
READ_MS, SAVE_MS, TIMEOUT_MS = 1200, 3000, 15_000


def run(*arguments):
    result = CliRunner().invoke(app, ["campaign", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def new_campaign(tmp_path):
    with ExitStack() as stack:

        def new_campaign(texts=6, passage=PASSAGE, **settings):
            originals = [Original(passage.format(f"{n} {MARKUP}"), "here") for n in range(texts)]
            create_campaign(
                tmp_path / "study",
                originals,
                "",
                {"tasks_per_sitting": 2, "prolific_studies": ["st1"], **settings},
            )
            campaign = stack.enter_context(open_campaign(tmp_path / "study"))
            with campaign.reading() as db:  # These tests are not about the disk.
                db.commit()
                db.execute("PRAGMA synchronous = OFF")
            return campaign

        yield new_campaign


@pytest.fixture
def serve(new_campaign, start_app):
    """With no judge behind it. Gives the campaign, and its address less the workers' path."""

    def serve(clock=time.time, **settings):
        campaign = replace(new_campaign(**settings), clock=clock)
        listener = start_app(partial(campaign_app, campaign), token=campaign.owner_token())
        return campaign, {job: listener.url + path for job, path in work_paths(campaign).items()}

    return serve


def rows(campaign, query):
    with campaign.reading() as db:
        return [tuple(row) for row in db.execute(query)]


def begin(page, link):
    """The page's clock runs as usual, but can be put forward."""
    page.clock.install()
    page.goto(link)
    expect(page.locator("#consent")).to_be_visible()
    for box in page.locator("#consent [type=checkbox]").all():
        box.check()
    page.click("#consent button")
    expect(page.locator("#place")).to_contain_text("Task 1")


def read_and_click(page, button):
    """The button is held back for as long as it takes to read what is shown."""
    expect(page.locator(button)).to_be_visible()
    page.clock.fast_forward(READ_MS)
    page.click(button)


def paste(page, text):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.press("#rewrite", "Control+V")


def judge_given(campaign):
    """Every rewrite is doubtful, and none is audited by chance."""
    with campaign.writing() as db:
        db.execute("UPDATE submissions SET draw = 0.5")
    for submission in judging.unjudged(campaign):
        judging.store_verdict(campaign, submission, "given", 0.5, None)
    judging.appoint(campaign, "given")


def test_a_whole_campaign(tmp_path, start_command, new_page):
    study, books = tmp_path / "study", tmp_path / "books"
    books.mkdir()
    (books / "ferry.txt").write_text("\n\n".join(PASSAGE.format(n) for n in range(5)))
    run("create", study, "--books", books, "--count", 3, "--min-words", 20, "--model", "lexical")
    settings = study / "campaign.toml"
    settings.write_text(
        settings.read_text()
        .replace("tasks_per_sitting = 3", "tasks_per_sitting = 1")
        .replace("prolific_studies = []", 'prolific_studies = ["st1"]')
    )
    server, owners_link = start_command("campaign", "serve", study, "--port", 0)
    link = server.stdout.readline().strip()

    honest = new_page()
    honest.goto(link + PROLIFIC)
    expect(honest.locator("#consent")).to_contain_text("Your typing is logged")
    honest.select_option("[name=age]", "30-39")
    honest.check("#agreed"), honest.check("#pledged"), honest.click("#consent button")
    expect(honest.locator("#source")).to_contain_text("the ferry reached")
    honest.locator("#rewrite").press_sequentially(REWRITE)
    honest.dblclick("#send")
    expect(honest.locator("#completion")).to_have_attribute("href", re.compile(r"complete\?cc=C"))
    code = honest.text_content("#code")
    honest.reload()
    expect(honest.locator("#code")).to_have_text(code)

    paster = new_page()
    begin(paster, link)
    paste(paster, PASTED)
    expect(paster.locator("#objection")).to_contain_text("Pasting is switched off")
    expect(paster.locator("#rewrite")).to_have_value("")
    paster.eval_on_selector("#rewrite", "(box, text) => box.value = text", PASTED)
    paster.click("#send")
    expect(paster.locator("#reference")).to_have_text("W0002")

    copier = new_page()
    begin(copier, link)
    copier.click("#send")
    expect(copier.locator("#objection")).to_contain_text("The box is empty")
    expect(copier.locator("#anyway")).to_be_hidden()
    copier.fill("#rewrite", copier.text_content("#source"))
    copier.click("#send")
    read_and_click(copier, "#anyway")
    expect(copier.locator("#finished")).to_be_visible()
    site = owners_link.partition("?")[0]
    assert copier.goto(site + "review").status == 401

    owner = new_page()
    owner.goto(owners_link)
    expect(owner.locator("#link-write")).to_have_text(link)
    expect(owner.get_by_role("row", name="Rewrites sent")).to_contain_text("3")
    with open_campaign(study) as campaign:
        for _ in range(600):
            if not judging.unjudged(campaign):
                break
            owner.wait_for_timeout(100)
    owner.click("text=Review")
    for left in ("2", "1"):
        expect(owner.locator("#tab-audit .count")).to_have_text(left)
        expect(owner.locator("#verdict")).to_be_hidden()
        if owner.text_content("#candidate") == REWRITE:
            owner.keyboard.press("d")
            assert owner.evaluate("CSS.highlights.get('difference').size") > 10
            owner.fill("#moment", "13")
            expect(owner.locator("#candidate")).to_have_text(REWRITE[:13])
            owner.keyboard.press("a")
        else:
            expect(owner.locator("#flags")).to_contain_text("missing from the typing log")
            expect(owner.locator("#aids")).to_contain_text("1 blocked")
            owner.keyboard.press("r")
    expect(owner.locator("#empty")).to_be_visible()
    owner.click("#tab-rejected")
    expect(owner.locator("#verdict")).to_contain_text("copy")
    owner.click("#unpaid")
    expect(owner.locator("#saved")).to_contain_text("$0.50 of pay is withheld")
    owner.goto(site + "workers/W0002")
    owner.click("text=Block W0002")
    expect(owner.locator(".records")).to_contain_text("W0002 (blocked)")

    owner.goto(site)
    printed = " ".join(run("status", study).split())
    for row in owner.locator("tr").all_inner_texts():
        assert " ".join(row.split()) in printed
    server.send_signal(signal.SIGINT)
    assert "Traceback" not in server.communicate()[1]

    corpus, sheet, lists = (tmp_path / name for name in ("corpus.csv", "sheet.md", "lists"))
    run("export", study, "-o", corpus, "--datasheet", sheet, "--payments", lists)
    [row] = csv.DictReader(corpus.read_text("utf-8").splitlines())
    assert (row["candidate"], row["worker"], row["decided_by"]) == (REWRITE, "W0001", "owner")
    assert int(row["keystrokes"]) >= len(REWRITE)
    assert row["origin"].startswith("ferry.txt, line ")
    assert "| 30-39 | 100% |" in sheet.read_text("utf-8")
    assert (lists / "prolific-st1-approve.txt").read_text() == "se1\n"
    assert (lists / "link-pay.csv").read_text().split()[1:] == ["W0002,,0.50"]


def test_a_draft_and_its_log_survive_a_reload_a_second_tab_and_a_lost_connection(serve, page):
    campaign, links = serve()
    begin(page, links["write"])
    expect(page.locator("#source")).to_contain_text(MARKUP)
    page.route("**/typing", lambda route: route.abort())
    page.locator("#rewrite").press_sequentially("Having 😀")
    page.clock.fast_forward(SAVE_MS)
    expect(page.locator("#saved")).to_contain_text("Offline")
    page.route("**/typing", lambda route: route.fulfill(status=404))  # As a proxy might.
    page.click("#send")
    expect(page.locator("#problem")).to_contain_text("your text is safe")
    page.close()

    first, second = page.context.new_page(), page.context.new_page()
    for tab in (first, second):
        tab.goto(links["write"])
        expect(tab.locator("#rewrite")).to_have_value("Having 😀")
    second.press("#rewrite", "End"), second.press("#rewrite", "Backspace")
    second.keyboard.insert_text(REWRITE[7:])
    expect(first.locator("#rewrite")).to_have_value(REWRITE)
    first.click("#send")
    for tab in (first, second):
        expect(tab.locator("#place")).to_have_text("Task 2 of 2")
    assert rows(campaign, "SELECT candidate, flags FROM submissions") == [(REWRITE, "")]
    log = reviews.shown(campaign, 1, blind=True)["log"]
    typed = [(at, cut, text) for _, _, how, at, cut, text, _ in log if how == "type"]
    assert typed[6:] == [(6, 0, " "), (7, 0, "😀"), (7, 1, ""), (7, 0, REWRITE[7:])]
    # Three pages were loaded, and one took over to send. A tab that only mirrors logs nothing.
    assert [how for _, _, how, *_ in log].count("open") == 4


def test_input_methods_dictation_and_moving_ones_own_words_all_work_on_a_phone(serve, phone):
    campaign, links = serve()
    begin(phone, links["write"] + PROLIFIC)
    phone.focus("#rewrite")
    keyboard = phone.context.new_cdp_session(phone)
    for text in ("ni", "nigt"):
        ends = {"selectionStart": len(text), "selectionEnd": len(text)}
        keyboard.send("Input.imeSetComposition", {"text": text, **ends})
    keyboard.send("Input.insertText", {"text": "night."})
    for keys in ("Control+A", "Control+X"):
        phone.keyboard.press(keys)
    phone.keyboard.insert_text(REWRITE.removesuffix("night."))
    phone.keyboard.press("Control+V")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    phone.tap("#send")
    expect(phone.locator("#place")).to_have_text("Task 2 of 2")
    query = "SELECT candidate, flags, pastes, blocked_pastes FROM submissions"
    assert rows(campaign, query) == [(REWRITE, "", 0, 0)]


def test_allowed_pasting_is_flagged_and_the_crowd_can_vote_on_it(serve, new_page):
    campaign, links = serve(
        block_paste=False, votes=1, known_answers=2, votes_per_sitting=3, tasks_per_sitting=3,
        audit_least=0, audit_share=0.01,
    )  # fmt: skip
    writer, voter = new_page(), new_page()
    begin(writer, links["write"])
    for number, text in enumerate([REWRITE, REWRITE.replace("happy", "sad"), PASTED], 1):
        expect(writer.locator("#place")).to_have_text(f"Task {number} of 3")
        paste(writer, text) if text == PASTED else writer.fill("#rewrite", text)
        writer.click("#send")
    expect(writer.locator("#objection")).to_contain_text("Much of this was pasted")
    read_and_click(writer, "#anyway")
    expect(writer.locator("#finished")).to_be_visible()
    judge_given(campaign)
    reviews.answer(campaign, 1, "accept", None), reviews.answer(campaign, 2, "reject", None)

    writer.goto(links["vote"])
    expect(writer.locator("#full")).to_be_visible()
    begin(voter, links["vote"])
    for number in (1, 2, 3):
        expect(voter.locator("#place")).to_have_text(f"Task {number} of 3")
        read_and_click(voter, "#bad" if "sad" in voter.text_content("#candidate") else "#good")
    expect(voter.locator("#earned")).to_contain_text("$0.90")
    assert rows(campaign, "SELECT flags, decided_by FROM submissions")[2] == ("pasted", "crowd")


def write(page, *texts):
    for text in texts:
        number = page.text_content("#place")
        page.fill("#rewrite", text)
        page.click("#send")
        expect(page.locator("#place:visible", has_text=number)).to_have_count(0)


@pytest.fixture
def doubtful(serve, page):
    """A Prolific worker has sent three rewrites in `page`. The owner has read the first two."""
    campaign, links = serve(
        votes=1, known_answers=2, votes_per_sitting=3, tasks_per_sitting=3, audit_least=0,
        prolific_reward=3,
    )  # fmt: skip
    begin(page, links["write"] + PROLIFIC)
    write(page, REWRITE, REWRITE.replace("happy", "sad"), PASTED)
    judge_given(campaign)
    reviews.answer(campaign, 1, "accept", None), reviews.answer(campaign, 2, "reject", None)
    return campaign, links


def test_a_prolific_writer_cant_vote_on_their_own_work_by_the_plain_link(doubtful, page, phone):
    _, links = doubtful
    for visitor, stage in [(page, "#full"), (phone, "#consent")]:
        visitor.goto(links["vote"])
        expect(visitor.locator(stage)).to_be_visible()


def test_a_second_tap_casts_no_vote_and_the_last_vote_can_be_changed(doubtful, phone):
    campaign, links = doubtful
    votes = "SELECT vote FROM tasks WHERE vote NOT NULL ORDER BY id"
    begin(phone, links["vote"])
    phone.clock.fast_forward(READ_MS)
    expect(phone.locator("#good")).to_be_enabled()
    first = phone.text_content("#candidate")
    phone.clock.pause_at(time.time() + 60)
    phone.tap("#good")
    expect(phone.locator("#place")).to_have_text("Task 2 of 3")
    phone.clock.run_for(450)
    phone.tap("#good", force=True)
    expect(phone.locator("#good")).to_be_disabled()

    phone.tap("#back")
    expect(phone.locator("#candidate")).to_have_text(first)
    assert rows(campaign, votes) == [(1,)]
    phone.clock.fast_forward(READ_MS)
    phone.clock.resume()
    phone.tap("#bad")
    expect(phone.locator("#place")).to_have_text("Task 2 of 3")
    assert rows(campaign, votes) == [(0,)]


def test_the_owner_lands_on_what_is_to_read_and_hears_what_became_of_an_answer(doubtful, page):
    campaign, links = doubtful
    page.goto(links["write"].partition("work/")[0] + f"?token={campaign.owner_token()}")
    page.click("text=for you to read")
    expect(page.locator("#candidate")).to_have_text(PASTED)
    page.click("#unpaid")
    expect(page.locator("#saved")).to_contain_text("No pay was withheld")

    hung = []
    page.route("**/undo*", lambda route: hung.append(route))
    with page.expect_request("**/undo*"):
        page.keyboard.press("u")
    expect(page.locator("#saved")).to_contain_text("Saving…")
    hung[0].abort()
    expect(page.locator("#problem")).to_contain_text("may not have been saved")
    expect(page.locator("#saved")).to_be_empty()


def test_closing_one_of_two_tabs_gives_nothing_away(serve, new_page):
    now = [time.time()]
    campaign, links = serve(lambda: now[0], texts=2)
    first, newcomer = new_page(), new_page()
    begin(first, links["write"] + PROLIFIC)
    second = first.context.new_page()
    second.goto(links["write"] + PROLIFIC)
    expect(second.locator("#place")).to_have_text("Task 1 of 2")

    def leave(tab, tabs_left):
        tab.goto("about:blank")
        while len(rows(campaign, "SELECT tabs FROM sittings")[0][0].split()) > tabs_left:
            tab.wait_for_timeout(50)
        now[0] += 25

    def join():
        link = links["write"] + "/join" + PROLIFIC.replace("5f0c1a", "other")
        return newcomer.request.post(link, data=CONSENT).json()["stage"]

    leave(first, 1)
    assert join() == "wait"
    leave(second, 0)
    assert join() == "task"


def test_a_newcomer_stops_waiting_once_the_holder_shows_that_they_are_there(serve, new_page):
    _, links = serve(texts=2)
    reader, newcomer = new_page(), new_page()
    newcomer.clock.install()
    begin(reader, links["write"] + PROLIFIC)
    newcomer.goto(links["write"] + PROLIFIC.replace("5f0c1a", "other"))
    newcomer.check("#agreed"), newcomer.check("#pledged"), newcomer.click("#consent button")
    expect(newcomer.locator("#wait")).to_be_visible()
    with reader.expect_response("**/present*"):
        reader.clock.run_for(10_000)
    newcomer.clock.run_for(5000)
    expect(newcomer.locator("#full")).to_contain_text("Please return your submission")


def test_a_correction_after_a_lost_answer_is_kept_and_a_hung_server_times_out(serve, page):
    campaign, links = serve()
    begin(page, links["write"])
    page.fill("#rewrite", REWRITE)
    page.route("**/rewrite", lambda route: (route.fetch(), route.abort()), times=1)
    page.click("#send")
    expect(page.locator("#problem")).to_contain_text("can't tell whether it arrived")
    assert rows(campaign, "SELECT candidate FROM submissions") == [(REWRITE,)]
    write(page, PASTED)
    assert rows(campaign, "SELECT candidate FROM submissions") == [(PASTED,)]

    page.fill("#rewrite", REWRITE)
    page.route("**/rewrite", lambda route: None)
    with page.expect_request("**/rewrite"):
        page.click("#send")
    page.clock.fast_forward(TIMEOUT_MS)
    expect(page.locator("#problem")).to_contain_text("your text is safe")
    expect(page.locator("#rewrite")).to_be_editable()


def test_on_a_phone_a_worker_is_warned_sees_the_buttons_and_can_stop(serve, phone):
    campaign, links = serve(passage=PASSAGE + PASSAGE.format("two"), tasks_per_sitting=3)
    begin(phone, links["write"])
    write(phone, f"{REWRITE} {PASTED}")
    expect(phone.locator("#account")).to_contain_text(re.compile(r"earned \$1\.\d\d.*W0001"))
    phone.fill("#rewrite", f"{REWRITE} {PASTED}")
    phone.tap("#send")
    expect(phone.locator("#objection")).to_contain_text("has been sent before")
    for part in ("#objection", "#anyway", "#send"):
        expect(phone.locator(part)).to_be_in_viewport(ratio=1)

    phone.tap("#stop")
    expect(phone.locator("#objection")).to_contain_text("has not been sent")
    phone.tap("#stop")
    expect(phone.locator("#ended")).to_be_visible()
    assert rows(campaign, "SELECT state FROM tasks") == [("done",)]
    set_blocked(campaign, 1, True)
    phone.tap("#more")
    expect(phone.locator("#closed")).to_be_visible()
    expect(phone.locator("#account")).to_contain_text(re.compile(r"earned \$1\.\d\d.*W0001"))


def test_a_link_from_another_study_gets_no_task(serve, page):
    campaign, links = serve()
    for study, told in [("STUDY_ID=made-up&", "(made-up) is not in"), ("", "is missing")]:
        query = PROLIFIC.replace("STUDY_ID=st1&", study)
        page.goto(links["write"] + query)
        expect(page.locator("#unknown_study")).to_contain_text(told)
        expect(page.locator("#unknown_study")).to_be_visible()
        joined = page.request.post(f"{links['write']}/join{query}", data=CONSENT)
        assert joined.json() == {"stage": "unknown_study"}
    assert rows(campaign, "SELECT * FROM sittings") == []


def test_workers_reach_neither_the_owners_pages_nor_one_anothers_work(new_campaign):
    campaign = new_campaign()
    site = campaign_app(campaign, Access.checked(token=campaign.owner_token()))
    link = work_paths(campaign)["write"]
    ann, bob = (TestClient(site, base_url="http://127.0.0.1") for _ in range(2))
    pages = [each.get(link).text for each in (ann, bob)]
    task = ann.post(f"{link}/join", json=CONSENT).json()["task"]["id"]
    ann.post(f"{link}/rewrite", json={"task": task, "text": REWRITE})
    seen = bob.post(f"{link}/join", json=CONSENT).text
    assert all(
        secret not in "".join([*pages, seen]) for secret in (campaign.owner_token(), REWRITE)
    )

    bodies = {"rewrite": {"text": "Mine."}, "typing": {"batches": []}, "vote": {"good": True}}
    for path, body in bodies.items():
        assert bob.post(f"{link}/{path}", json={"task": task + 1, **body}).status_code == 410
    private = [route for route in site.routes if not route.path.startswith(("/work/", "/static/"))]
    assert len(private) > 5
    for route in private:
        [method] = route.methods
        assert bob.request(method, re.sub(r"\{\w+\}", "1", route.path)).status_code == 401
    assert bob.get(link[:-1]).status_code == 404


def test_a_link_that_lacks_prolifics_ids_says_so(new_campaign):
    campaign = new_campaign(plain_link=False)
    site = campaign_app(campaign, Access.checked(token=campaign.owner_token()))
    client, link = TestClient(site, base_url="http://127.0.0.1"), work_paths(campaign)["write"]
    for query in ("", "?PROLIFIC_PID=5f0c1a", PROLIFIC.replace("5f0c1a", "{{%PROLIFIC_PID%}}")):
        assert "open this study from Prolific" in client.get(link + query).json()["detail"]
    assert client.post(f"{link}/typing", json={"task": 1, "batches": []}).status_code == 410
    assert client.post(f"{link}/join{PROLIFIC}", json={"agreed": False}).status_code == 422
    assert client.post(f"{link}/join{PROLIFIC}", json=CONSENT).json()["stage"] == "task"


def test_a_pilot_hands_out_a_few_tasks_and_shows_the_hourly_pay(new_campaign, start_command, page):
    campaign = new_campaign()
    server, link = start_command("campaign", "pilot", campaign.folder, "--tasks", 1, "--port", 0)
    begin(page, link)
    page.fill("#rewrite", REWRITE)
    page.click("#send")
    page.click("#more")
    expect(page.locator("#full")).to_be_visible()
    server.send_signal(signal.SIGINT)
    assert re.search(
        r"Tasks timed +1\n.*Median pay an hour +\$", server.communicate()[0], re.DOTALL
    )
