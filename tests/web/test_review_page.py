import csv
import json
import re
import signal
import sys
from contextlib import ExitStack
from functools import partial

import pytest
from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from fastapi.testclient import TestClient
from playwright.sync_api import expect
from typer.testing import CliRunner

from parasift.cli.app import app
from parasift.errors import InputError, MissingExtraError
from parasift.files.pairs import open_pairs
from parasift.learn.review.judged_file import JudgedFile
from parasift.learn.review.queues import Goal, Review
from parasift.learn.review.store import open_store, random_sample
from parasift.web.access import Access
from parasift.web.review import review_app

MARKUP = (
    "😀 <img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script> &amp;"
)


def write_judged(path, source="Source", count=12):
    start = len(source) + 1
    evidence = {"reason": "number", "message": MARKUP, "candidate_spans": []}
    rows = [
        {
            "source": f"{source} {at}",
            "candidate": f"Rewrite {at}",
            "decision": "review" if at < 3 else "accept",
            "score": 0.4321 + at / 1000,
            "evidence": [evidence | {"source_spans": [[start, start + 1]]}] * (at < 3),
        }
        for at in range(count)
    ]
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.fixture
def make_app(tmp_path):
    with ExitStack() as stack:

        def make_app(access, source="Source", size=3, count=12):
            path = write_judged(tmp_path / "<b>judged.jsonl", source, count)
            file = JudgedFile(stack.enter_context(open_pairs(path)))
            store = stack.enter_context(open_store(tmp_path / "labels", "create"))
            return review_app(Review(file, store, Goal(0.8, 0.95), size=size), access)

        yield make_app


def press(page, key, then):
    """Gives the source that was shown."""
    shown = page.text_content("#source")
    page.keyboard.press(key)
    expect(page.locator("#left")).to_have_text(then)
    return shown


def test_every_acknowledged_label_survives_a_kill(page, start_command, tmp_path):
    write_judged(tmp_path / "judged.jsonl")
    server, link = start_command("review", "judged.jsonl", "--size", 8, "--port", 0)
    page.goto(link)
    expect(page.locator("#left")).to_have_text("8 labels to go")
    made = [
        (press(page, key, f"{7 - at} labels to go"), key == "a") for at, key in enumerate("arsar")
    ]
    server.kill()
    server.wait()

    unsaved = page.text_content("#source")
    page.keyboard.press("a")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    expect(page.locator("#source")).to_have_text(unsaved)

    server, _ = start_command("review", "judged.jsonl", "--port", link.split(":")[2].strip("/"))
    made.append((press(page, "a", "2 labels to go"), True))
    page.reload()
    expect(page.locator("#tally")).to_have_text("3 accepted · 2 rejected · 1 skipped")
    found = random_sample(tmp_path / "judged.jsonl.labels")
    assert list(zip([pair.source for pair in found.pairs], found.labels, strict=True)) == made

    server.send_signal(signal.SIGINT)
    assert "has 6 of a random sample of 8" in server.communicate()[1]
    assert server.returncode == 0


def test_the_keyboard_does_everything(page, make_app, start_app):
    page.goto(start_app(make_app).link())
    expect(page.locator("#left")).to_have_text("3 labels to go")
    first = press(page, "r", "2 labels to go")
    press(page, "u", "3 labels to go")
    page.keyboard.press("Control+a")
    page.keyboard.press("d")
    assert page.evaluate("CSS.highlights.get('difference').size") == 2
    page.keyboard.down("a")
    expect(page.locator("#left")).to_have_text("2 labels to go")
    page.keyboard.down("a")  # A held key repeats.
    page.keyboard.up("a")
    assert (skipped := press(page, "S", "1 label to go")) != first
    press(page, "a", "Done")
    expect(page.locator("#outlook")).to_contain_text("counts as bad")

    page.keyboard.press("Tab")
    press(page, "Enter", "1 skipped row left")
    assert press(page, "a", "Done") == skipped
    expect(page.locator("#tally")).to_have_text("3 accepted")


def test_space_after_a_click_answers_nothing(page, make_app, start_app):
    page.goto(start_app(make_app).link())
    page.get_by_role("button", name="Reject").click()
    expect(page.locator("#left")).to_have_text("2 labels to go")
    page.keyboard.press("Space")
    press(page, "a", "1 label to go")
    expect(page.locator("#tally")).to_have_text("1 accepted · 1 rejected")


def test_a_hung_server_is_shown_and_an_answer_can_be_given_again(page, make_app, start_app):
    page.clock.install()
    page.goto(start_app(make_app).link())
    expect(page.locator("#left")).to_have_text("3 labels to go")
    press(page, "a", "2 labels to go")
    page.evaluate(
        "() => { AbortSignal.timeout = () => (window.limit = new AbortController()).signal }"
    )
    hung = []
    page.route("**/answer*", lambda route: hung.append(route), times=1)
    with page.expect_request("**/answer*"):
        page.keyboard.press("r")
    page.clock.fast_forward(1000)
    expect(page.get_by_role("alert")).to_contain_text("not saved yet, and keys do nothing")
    expect(page.locator("#saved")).to_have_text("Saving…")
    expect(page.locator("#accept")).to_be_disabled()

    page.evaluate("limit.abort()")
    expect(page.get_by_role("alert")).to_contain_text("may not be saved")
    expect(page.locator("#saved")).to_be_empty()
    hung[0].abort()
    # The server wakes, and stores what it was sent.
    page.request.post(hung[0].request.url, data=hung[0].request.post_data_json)
    press(page, "r", "1 label to go")
    expect(page.locator("#tally")).to_have_text("1 accepted · 1 rejected")
    expect(page.locator("#problem")).to_be_empty()


@pytest.mark.parametrize("flag", ["--claims", "--evidence"])
def test_a_doubted_claim_stands_beside_its_support(phone, start_app, tmp_path, flag):
    row = {
        "question": "How much leave do I get?",
        "source": ["😀 Staff get 20 days of leave.", "Up to 5 days are carried over. Ask first."],
        "candidate": "👍🏽 Staff get 20 days of leave. Up to 8 days are carried over.",
    }
    given, judged = tmp_path / "rows.jsonl", tmp_path / "judged.csv"
    given.write_text(json.dumps(row))
    command = ["filter", str(given), "-o", str(judged), "--task", "faithful", "--model", "lexical"]
    CliRunner().invoke(app, [*command, flag], catch_exceptions=False)
    with open_pairs(judged) as pairs, open_store(tmp_path / "labels", "create") as store:
        review = Review(JudgedFile(pairs), store, Goal(0.8, 0.95))
        phone.goto(start_app(partial(review_app, review)).link())
        expect(phone.locator("#question")).to_have_text(row["question"])
        expect(phone.locator("#source [data-passage]")).to_have_text(row["source"])
        expect(phone.locator("mark, .doubt")).to_have_count(0)
        phone.get_by_role("link", name="Borderline").tap()
        shown = ["Up to 5 days are carried over.", "Up to 8 days are carried over."]
        expect(phone.locator(".doubt .text")).to_have_text(shown)
        expect(phone.locator(".doubt .candidate mark")).to_have_text("8 days")
        assert phone.evaluate("document.documentElement.scrollWidth") == 360


def test_a_short_sample_can_be_extended(page, make_app, start_app):
    page.goto(start_app(partial(make_app, size=1, count=200)).link())
    page.get_by_role("button", name="Accept").click()
    more = page.get_by_role("button", name=re.compile(r"Label \d+ more"))
    count = re.search(r"\d+", more.inner_text())[0]
    more.click()
    expect(page.locator("#left")).to_have_text(f"{count} labels to go")


def test_markup_is_shown_and_not_run_even_on_a_phone(phone, make_app, start_app):
    source = f"{MARKUP} {'w' * 200}\n" * 5
    asked = []
    phone.on("request", lambda request: asked.append(request.url))
    listener = start_app(partial(make_app, source=source), token="a-token-of-our-own-making")
    phone.goto(listener.link())
    expect(phone.locator("#source")).to_contain_text(MARKUP)
    assert phone.url == listener.url + "/"

    phone.get_by_role("link", name="Borderline").tap()
    expect(phone.locator("#verdict")).to_contain_text(MARKUP)
    assert phone.text_content("#source") == f"{source} 2"
    expect(phone.locator("#source mark")).to_have_text("2")
    assert phone.locator("main img, main script, h1 b").count() == 0
    assert phone.title() == "Review <b>judged.jsonl · parasift"
    assert all(url.startswith(listener.url) for url in asked)

    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    for button in phone.locator(".actions button").all():
        expect(button).to_be_in_viewport(ratio=1)
    phone.get_by_role("button", name="Accept").tap()
    expect(phone.locator("#source mark")).to_have_text("1")


def test_a_stale_tab_stores_nothing_and_catches_up(page, make_app, start_app):
    link = start_app(make_app).link()
    page.goto(link)
    expect(page.locator("#left")).to_have_text("3 labels to go")
    key = page.request.get(f"{link}queues/random").json()["row"]["key"]
    page.request.post(f"{link}queues/random/answer", data={"key": key, "label": True})
    press(page, "r", "2 labels to go")
    expect(page.get_by_role("alert")).to_contain_text("another tab")
    expect(page.locator("#tally")).to_have_text("1 accepted")


def test_a_form_on_another_port_is_refused(page, make_app, start_app):
    link = start_app(make_app).link()
    form = f'<form method="post" action="{link}queues/random/plan"><button>Go</button></form>'
    other = FastAPI()
    other.get("/")(lambda: HTMLResponse(form))
    page.goto(start_app(lambda _: other).link())
    page.get_by_role("button").click()
    expect(page.locator("main")).to_contain_text("Requests from other sites are refused")


def test_the_random_queue_sends_no_verdict_and_no_news_before_the_plan_is_met(make_app):
    client = TestClient(make_app(Access(), size=11), "http://localhost")
    state = client.get("/queues/random").json()
    while state["row"]:
        assert set(state["row"]) == {"key", "question", "source", "candidate", "work_seconds"}
        assert state["outlook"] is None
        given = {"key": state["row"]["key"], "label": True}
        state = client.post("/queues/random/answer", json=given).json()
    assert "rows that the judge kept" in state["outlook"]["sentences"][0]
    assert len(list(csv.DictReader(client.get("/labels").text.splitlines()))) == 11
    rows = [json.loads(line) for line in client.get("/decisions").text.splitlines()]
    assert [row["decided_by"] for row in rows].count("person") == 11


def test_the_download_is_refused_once_the_file_is_overwritten(make_app, tmp_path):
    client, path = TestClient(make_app(Access()), "http://localhost"), tmp_path / "<b>judged.jsonl"
    path.write_bytes(path.read_bytes().replace(b"Rewrite", b"Another"))
    reply = client.get("/decisions")
    assert (reply.status_code, "was overwritten" in reply.text) == (409, True)


def test_the_command_exports_without_the_web_extra(make_app, tmp_path, monkeypatch):
    client = TestClient(make_app(Access()), "http://localhost")
    key = client.get("/queues/borderline").json()["row"]["key"]
    client.post("/queues/borderline/answer", json={"key": key, "label": True})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "fastapi", None)
    for name in [name for name in sys.modules if name.startswith("parasift.web")]:
        monkeypatch.delitem(sys.modules, name)

    def review(*arguments):
        return CliRunner().invoke(app, ["review", *arguments], catch_exceptions=False)

    assert "Source 2,Rewrite 2,1,borderline" in review("labels", "--export-labels", "-").stdout
    given = ["<b>judged.jsonl", "--labels", "labels"]
    kept = review(*given, "--export-decisions", "-", "--keep", "accept").stdout
    assert [row["decided_by"] for row in csv.DictReader(kept.splitlines())] == [
        "person",
        *["judge"] * 9,
    ]
    with pytest.raises(MissingExtraError, match=r"\[web\]"):
        review(*given)
    for arguments, message in (
        ([*given, "--export-decisions", "<b>judged.jsonl"], "also the input"),
        ([*given, "--export-labels", "labels"], "also the input"),
        (["<b>judged.jsonl", "--export-labels", "out.csv"], "no labels to export"),
        ([*given, "--keep", "accept"], "Add --export-decisions"),
        (["labels"], "Give both"),
    ):
        with pytest.raises(InputError, match=message):
            review(*arguments)
