from pathlib import Path

import pypdfium2 as pdfium
import pytest
from PIL import Image

from parasift.errors import InputError
from parasift.files.documents import read_document
from parasift.files.documents.pdf_pages import Line, body_and_notes
from parasift.files.documents.pdf_paragraphs import paragraphs

FIXTURES = Path(__file__).parent.parent / "fixtures" / "documents"
ESSAY = (FIXTURES / "essay.txt").read_text("utf-8").strip()


def page(*texts, top=700):
    return [Line(text, 70, 70 + 5 * len(text), top - 12 * at, 10) for at, text in enumerate(texts)]


def text_of(*pages):
    return [block.text for block in paragraphs(*body_and_notes(list(pages)))]


def test_columns_hyphens_and_a_footnote_leave_sentences_whole():
    text = read_document(FIXTURES / "columns.pdf").text
    assert text == f"{ESSAY}\n\n1. The bridge has since been replaced."


def test_scanned_pages_are_named(tmp_path):
    scan = tmp_path / "scan.pdf"
    Image.new("L", (200, 300), "grey").save(scan)
    with pytest.raises(InputError, match=r"scan\.\nRun text recognition"):
        read_document(scan)

    mixed = pdfium.PdfDocument(FIXTURES / "essay.pdf")
    mixed.new_page(200, 300)  # A blank page hides nothing.
    mixed.import_pages(pdfium.PdfDocument(scan), [0, 0])
    mixed.save(tmp_path / "mixed.pdf")
    document = read_document(tmp_path / "mixed.pdf")
    assert document.text == ESSAY
    assert document.unread.startswith("Pages 6–7 of 7 ")


def test_a_compound_keeps_its_hyphen():
    lines = page("It was an old and well-", "known, half-true word-by-", "word tale—", "or two.")
    assert text_of(lines) == ["It was an old and well-known, half-true word-by-word tale—or two."]


def test_a_broken_word_is_mended():
    lines = page("An example of an exam-", "ple and of its sugges-", "tion, in Anglo-", "Saxon.")
    assert text_of(lines) == ["An example of an example and of its suggestion, in Anglo-Saxon."]


def test_heads_go_though_the_first_page_has_none():
    first, second = page("a sentence that", "runs on and on", "and", "then"), page("ends.", "So.")
    kept, _ = body_and_notes([first, page("ii", top=750) + second + page("- 2 -", top=40)])
    assert kept == first + second


def test_pages_that_repeat_keep_their_body():
    lines = page(
        *(f"line {word} of a text that fills each page in the same way" for word in "abcde")
    )
    assert body_and_notes([lines] * 3) == (lines * 3, [])
    sparse = [page(f"This is all that page {number} has to say about it.") for number in (1, 2)]
    assert body_and_notes(sparse) == (sparse[0] + sparse[1], [])
