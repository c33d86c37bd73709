import re
from dataclasses import replace
from io import BytesIO
from itertools import combinations

import pypdfium2
import pytest
from lxml import html
from playwright.sync_api import expect

from parasift.reuse.report.page import write_report
from parasift.reuse.results.matches import CommonText, Findings, Match, Skipped
from parasift.text.span import Span

TASK = "Describe the eruption."
SAME = "The 🌋 threw 𝒶sh over the sea."
EDITED = "Famine spread to the nearby islands.", "Hunger spread to the neighbouring islands."
REWORDED = "Crops were ruined by frost.", "Frost killed the crop."
QUOTED = "A single cold night is enough."
FILLER = "\n\nNothing 😀 here.\n\n" * 25
ESSAY = FILLER.join([TASK, SAME, EDITED[0], REWORDED[0], QUOTED, "The end."])
SOURCE = FILLER.join(["Preface.", QUOTED, REWORDED[1], EDITED[1], SAME, "Index."])


def match(passage, original, kind, apart=None):
    places = ESSAY.index(passage), len(passage), SOURCE.index(original), len(original)
    return Match("class/essay.txt", "books/source.txt", *places, 0.9, kind, apart)


FINDINGS = Findings(
    matches=[
        match(QUOTED, QUOTED, "verbatim", "quoted"),
        match(SAME, SAME, "verbatim"),
        match(*EDITED, "lightly_edited"),
        match(*REWORDED, "paraphrased"),
    ],
    skipped=[],
    signature="parasift 1|model:lexical",
    checked={"class/own.txt": 500, "class/essay.txt": len(ESSAY)},
    texts={"class/essay.txt": ESSAY, "books/source.txt": SOURCE},
    ignored={"class/essay.txt": [Span(0, len(TASK))]},
    sources=3,
    mutual=False,
    caveat="This model sees only shared words.",
)


@pytest.fixture
def report(tmp_path):
    def report(**changes):
        write_report(tmp_path / "report.html", replace(FINDINGS, **changes))
        return tmp_path / "report.html"

    return report


def chosen(page):
    """The marked passage on each side, once both are in view."""
    passages = []
    for text in page.locator(".pair:has(.chosen) .text").all():
        expect(text.locator("mark.chosen").first).to_be_in_viewport(ratio=0.9)
        passages.append("".join(text.locator("mark.chosen").all_text_contents()))
    return tuple(passages)


def test_the_report_ranks_documents_and_shows_both_texts_exactly(page, report):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report().as_uri())
    share = len(SAME + EDITED[0] + REWORDED[0]) / (len(ESSAY) - len(TASK))
    expect(page.locator("#ranking tbody tr")).to_contain_text([f"essay.txt {share:.1%}"])
    expect(page.locator("#unmatched li")).to_have_text(["own.txt"])
    assert page.locator(".text").all_text_contents() == [ESSAY, SOURCE]
    labels = ["1 verbatim", "2 lightly edited", "3 paraphrased", "4 quoted"]
    expect(page.locator(".list .tag")).to_have_text(labels)
    expect(page.locator(".text .ignored")).to_have_text([TASK])
    expect(page.locator(".text mark.quoted")).to_have_text([QUOTED, QUOTED])
    expect(page.locator(".text .paraphrased b")).to_have_text(["Crops", "frost", "Frost", "crop"])
    expect(page.locator("main")).to_contain_text(FINDINGS.caveat)
    expect(page.locator("footer")).to_contain_text(FINDINGS.signature)
    assert not re.search("plagiar|cheat|guilt|suspici", page.content(), re.IGNORECASE)
    assert requests == [page.url]


def test_a_passage_is_chosen_from_either_side_the_list_or_the_keyboard(page, report):
    page.goto(report().as_uri())
    page.locator(".text mark.paraphrased").first.click()
    assert chosen(page) == REWORDED
    page.locator(".text mark.verbatim").last.click()
    assert chosen(page) == (SAME, SAME)
    page.locator(".list .opening", has_text="Famine").click()
    assert chosen(page) == EDITED
    page.locator(".list .paraphrased").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert chosen(page) == (QUOTED, QUOTED)
    page.get_by_role("button", name="Next").press("Enter")
    assert chosen(page) == (SAME, SAME)
    page.locator(".text").last.get_by_role("link", name="3 paraphrased").press("Enter")
    assert chosen(page) == REWORDED
    page.get_by_role("button", name="Previous").click()
    assert chosen(page) == EDITED
    expect(page.get_by_role("status")).to_have_text("2 of 4: lightly edited")


def test_overlapping_matches_are_each_whole_and_take_turns(page, report):
    passages = [("The 🌋 threw 𝒶sh", EDITED[1]), ("𝒶sh over the sea.", REWORDED[1])]
    page.goto(report(matches=[match(*both, "summarised") for both in passages]).as_uri())
    for both in passages:
        page.locator("mark", has_text=re.compile("^𝒶sh$")).click()
        assert chosen(page) == both


def test_a_file_that_was_not_checked_never_looks_clean(page, report):
    skipped = [Skipped("class/scan.pdf", "it has no text"), Skipped("class/own.txt", "page 2")]
    page.goto(report(skipped=skipped).as_uri())
    named = ["class/scan.pdf: it has no text", "class/own.txt (checked in part): page 2"]
    expect(page.locator("#skipped li")).to_have_text(named)
    expect(page.locator("#skipped")).to_be_in_viewport(ratio=1)
    expect(page.locator("#unmatched")).to_have_count(0)
    for nothing in ({"checked": {}}, {"sources": 0}, {"mutual": True, "checked": {"a.txt": 9}}):
        page.goto(report(matches=[], **nothing).as_uri())
        expect(page.locator("#summary")).to_contain_text("Nothing was compared")
        expect(page.locator("#unmatched")).to_have_count(0)


def test_a_mutual_pair_is_shown_once_with_two_shares_and_no_source(phone, report):
    texts = {"a/essay.txt": SAME * 4, "b/essay.txt": SAME * 2}
    both = Match(*texts, 0, len(SAME), 0, len(SAME), 1.0, "verbatim")
    checked = {path: len(text) for path, text in texts.items()}
    phone.goto(report(matches=[both], texts=texts, checked=checked, mutual=True).as_uri())
    expect(phone.locator("#ranking tbody th")).to_have_text(["b/essay.txt", "a/essay.txt"])
    expect(phone.locator("#ranking a[href='#pair-1']")).to_have_count(2)
    expect(phone.locator(".side h4 span")).to_have_text(["25.0% in common", "50.0% in common"])
    assert not re.search("source|reused|copied", phone.inner_text("main"))


def test_texts_and_names_stay_text_and_fit_a_phone(phone, report):
    text = "</div></script><img src=x onerror=\"document.title='run'\"> &amp; {{ 7 * 7 }}"
    first, second = '"><img src=x>.txt', "w" * 200 + "\u202e\udcff.txt"
    changes = {
        "matches": [Match(first, second, 0, 20, 5, 40, 0.8, "paraphrased")],
        "texts": {first: text, second: text},
        "checked": {first: len(text), f"own{first}": 5},
        "skipped": [Skipped(f"scan{first}", text), Skipped(second, text)],
    }
    phone.goto(report(**changes, signature=text, caveat=text).as_uri())
    assert phone.locator(".text").all_text_contents() == [text, text]
    expect(phone.locator("h3 bdi")).to_have_text([first, "w" * 200 + "\ufffd\ufffd.txt"])
    expect(phone.locator("img")).to_have_count(0)
    assert phone.evaluate("document.documentElement.scrollWidth") == 360


def test_both_passages_are_in_view_on_a_phone(phone, report):
    phone.goto(report().as_uri())
    phone.locator(".list .paraphrased").tap()
    assert chosen(phone) == REWORDED


def test_the_score_column_fits_a_phone(phone, report):
    phone.goto(report().as_uri())
    assert phone.locator(".list").evaluate("list => list.scrollWidth <= list.clientWidth")
    expect(phone.locator(".list td:last-child").first).to_have_text("0.90")


def test_a_class_shows_its_groups_common_text_and_usual_overlap(page, report):
    texts = {f"export.zip/{name}/essay.txt": SAME for name in ("Ana", "Bo", "Cy")}
    both = list(combinations(texts, 2))
    changes = {
        "matches": [Match(*each, 0, len(SAME), 0, len(SAME), 1.0, "verbatim") for each in both],
        "checked": dict.fromkeys(texts, len(SAME)),
        "overlaps": dict.fromkeys(both, 0.4),
        "usual": [number / 1000 for number in range(1, 41)],
        "common": [CommonText(f"<b>{TASK}", list(texts))],
    }
    page.goto(report(**changes, texts=texts, mutual=True).as_uri())
    expect(page.locator("#groups bdi")).to_have_text([each[11:] for each in texts])
    expect(page.locator("#common summary")).to_have_text(f"3 documents: <b>{TASK}")
    assert re.findall(r"[\d.]+%", page.locator(".standing p").first.inner_text()) == [
        *("40.0%", "2.1%", "3.8%")
    ]


def test_a_right_to_left_paragraph_starts_on_the_right_after_an_english_one(page, report):
    arabic = "غادرت العبارة الرصيف عند الفجر."
    texts = dict.fromkeys("ab", f"Essay one\n\n{arabic}")
    found = Match("a", "b", 11, len(arabic), 11, len(arabic), 1.0, "verbatim")
    page.goto(report(matches=[found], texts=texts, checked={"a": 50}).as_uri())
    text = page.locator(".text").first
    box, mark, tag = (e.bounding_box() for e in (text, text.locator("mark"), text.locator(".tag")))
    assert box["x"] + box["width"] / 3 < mark["x"] < tag["x"]


def test_labels_link_the_sides_with_no_script(new_page, report):
    page = new_page(java_script_enabled=False)
    page.goto(report().as_uri())
    page.locator(".text").first.get_by_role("link", name="1 verbatim").click()
    expect(page.locator(".text mark.verbatim").last).to_be_in_viewport()


def test_a_book_is_folded_on_screen_and_every_passage_prints(page, report):
    book = "Chapter one. " * 400 + SOURCE + "Later chapters. " * 100_000
    moved = [replace(one, source_offset=one.source_offset + 5200) for one in FINDINGS.matches]
    path = report(matches=moved, texts=FINDINGS.texts | {"books/source.txt": book})
    assert path.stat().st_size < 50_000
    page.goto(path.as_uri())
    source = page.locator(".text").last
    expect(source.locator("div.gap")).to_contain_text("are left out")
    assert "Chapter one." not in source.inner_text()
    source.locator("summary").click()
    assert source.inner_text().count("Chapter one.") == 400
    source.locator("summary").click()
    pages = pypdfium2.PdfDocument(BytesIO(page.pdf()))
    printed = " ".join(sheet.get_textpage().get_text_range() for sheet in pages)
    assert all(words in printed for words in ("neighbouring", "killed", "The end."))


def all_match_all(size):
    texts = {f"essay-{number:03}.txt": f"{TASK} {'Own words. ' * 200}" for number in range(size)}
    matches = [
        Match(*both, 0, len(TASK), 0, len(TASK), 1.0, "verbatim") for both in combinations(texts, 2)
    ]
    checked = {path: len(text) for path, text in texts.items()}
    return {"matches": matches, "texts": texts, "checked": checked, "mutual": True}


def test_a_class_in_which_all_match_all_stays_small(report):
    path = report(**all_match_all(200))
    assert path.stat().st_size < 6_000_000
    assert len(html.parse(path).xpath("//*[@id='ranking']//tbody/tr[.//a]")) == 200


def test_a_long_report_says_what_it_leaves_out_and_reaches_each_document(page, report, monkeypatch):
    monkeypatch.setattr("parasift.reuse.report.page._MOST_PAIRS", 60)
    page.goto(report(**all_match_all(20)).as_uri())
    expect(page.locator(".long")).to_have_count(1)
    left_out = 190 - page.locator(".pair").count()
    expect(page.locator("#not-shown")).to_contain_text(f"{left_out:,} pairs")
    expect(page.locator("#ranking tbody tr:has(a)")).to_have_count(20)
    page.locator("#ranking a").last.click()
    expect(page.locator(".pair:target h3")).to_contain_text("essay-019.txt")
    expect(page.locator(".pair:target h3")).to_be_in_viewport()
    page.locator(".pair:target .list a").click()
    assert chosen(page) == (TASK, TASK)
