import random
import re

from playwright.sync_api import expect

from parasift import Judge
from parasift.batch.tally import DECISIONS, Tally
from parasift.files.pairs import PairRow
from parasift.judge.reasons import REASONS
from parasift.judge.verdict import Evidence, Verdict
from parasift.reports.filter_report import filter_report
from parasift.text.pair import Pair
from parasift.text.span import Span

ATTACK = "<script>alert(1)</script>"


def report(tally, **given):
    settings = {"name": "rows.csv", "notes": [], "signature": "the-signature", "caveat": None}
    return filter_report(tally, **settings | given)


def test_evidence_is_marked_and_all_text_is_escaped():
    tally = Tally()
    evidence = Evidence("negation", ATTACK, [], [Span(0, 3)])
    verdict = Verdict("reject", 0.1, 0.1, 0.5, ["negation"], [evidence], "")
    tally.add(PairRow({}, Pair(ATTACK, f"Not {ATTACK}"), f"{ATTACK}, line 2"), verdict)
    html = report(tally, name=ATTACK, notes=[ATTACK], caveat="It can't see roles.")
    assert "<mark>Not</mark> &lt;script&gt;" in html
    assert "<script" not in html
    assert all(part in html for part in ("the-signature", "see roles", "line 2", "<svg"))
    assert re.findall(r'(?:href|src)="[^#]', html) == []


def test_the_report_is_small_and_repeatable_however_much_it_covers():
    tally, draw = Tally(), random.Random(1)
    row = PairRow({}, Pair("word " * 2000, "other " * 1500), "rows.csv, line 2")
    spans = [Span(at, at + 4) for at in range(0, 8000, 500)]
    for _ in range(20_000):
        reason = draw.choice(list(REASONS))
        evidence = [Evidence(reason, "long " * 1000, spans, spans)]
        numbers = (draw.random() for _ in range(3))
        tally.add(row, Verdict(draw.choice(DECISIONS), *numbers, [reason], evidence, ""))
    html = report(tally)
    assert len(html) < 600_000
    assert all(f'id="{reason}"' in html for reason in REASONS)
    assert html == report(tally)


def test_a_file_of_no_pairs_has_a_report():
    assert "0.0%" in report(Tally())


def test_long_texts_are_cut_around_the_same_claim_and_set_in_their_own_direction(page):
    filler = [f"Room {at} of the hall has a view of the garden." for at in range(40)]
    source = " ".join([*filler, "The 😀 lift was built in 1962 by a local firm."])
    tally = Tally()
    pair = Pair(source, " ".join(["A local firm built the 😀 lift.", *filler]))
    tally.add(PairRow({}, pair, "line 2"), Judge.load("lexical").check(pair.source, pair.candidate))
    hebrew = Pair("iPhone 😀 עולה היום 5 שקלים!", "iPhone 😀 נמכר היום ב־7 שקלים!")
    evidence = Evidence("number", 'It has "5 שקלים!".', [Span(19, 20)], [Span(21, 22)])
    tally.add(PairRow({}, hebrew, "line 3"), Verdict("reject", 0, 0, 0, ["number"], [evidence], ""))
    page.set_viewport_size({"width": 360, "height": 640})
    page.set_content(report(tally))
    shown = ["The 😀 lift was built in 1962 by a local firm.", "A local firm built the 😀 lift."]
    expect(page.locator("#omits + .card .text")).to_have_text(shown)
    card = page.locator(".card", has_text="line 3")
    expect(card.locator("mark")).to_have_text(["5", "7"])
    for text in [*card.locator(".text").all(), card.locator("p bdi")]:
        expect(text).to_have_css("direction", "rtl")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
