"""A PDF's lines of text, with their places, and the pages that have none to give."""

import ctypes
import math
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from parasift.errors import InputError
from parasift.files.documents.document import RECOGNISE, Document, check_size, damaged
from parasift.files.documents.pdf_pages import Line, body_and_notes
from parasift.files.documents.pdf_paragraphs import paragraphs

_LOCK = threading.Lock()  # PDFium can't be used by two threads at once.
# PDFium marks a hyphen at a line's end so, and gives no line end after it.
_END_HYPHENS = "\x02\ufffe"
_LINE = re.compile(rf"\S(?:[^\r\n{_END_HYPHENS}]*\S)?")
_NOTE_MARK = re.compile(r"(?:(?<=[.,;:!?”’\")])|(?<=[^\W\d]{3}))\d{1,3}\b")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_NO_TEXT = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")
_MOST_NO_TEXT = 0.25
# A page with less text than a stamp or caption, and this much of it under pictures, is a scan.
_FEW_CHARACTERS = 200
_COVERED = 0.4
_OUTLINES = 200  # So many shapes, with no text, are letters drawn as curves.
_MOST_RANGES = 12


class _Place(NamedTuple):
    """Where a character starts, along and across the direction of writing."""

    x: float
    y: float
    size: float


def read_pdf(name: str, data: bytes) -> Document:
    pages: list[list[Line]] = []
    unread: list[int] = []
    length = 0
    with _LOCK, closing(_open(name, data)) as file:
        for index in range(len(file)):
            lines, whole = _read_page(file, index)
            pages.append(lines)
            unread += [] if whole else [index + 1]
            length += sum(len(line.text) for line in lines)
            check_size(name, length)
    if unread and not any(lines for at, lines in enumerate(pages, 1) if at not in unread):
        raise InputError(f"{name}: has no text that can be read, so may be a scan.\n{RECOGNISE}")
    return Document.of_blocks(paragraphs(*body_and_notes(pages)), _unread(unread, len(pages)))


def _open(name: str, data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(f"{name}: is encrypted.\nSave a copy with no password.") from error
        raise damaged(name, "PDF") from error


def _read_page(file: pdfium.PdfDocument, index: int) -> tuple[list[Line], bool]:
    """A page's lines, and whether they are all that it says."""
    try:
        with closing(file[index]) as page, closing(page.get_textpage()) as text:
            count = text.count_chars()
            codes = (raw.FPDFText_GetUnicode(text.raw, at) for at in range(count))
            characters = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
            if len(_NO_TEXT.findall(characters)) > _MOST_NO_TEXT * count:
                return [], False  # Its fonts don't say which letters they draw.
            lines = list(_lines(text, characters))
            return lines, count >= _FEW_CHARACTERS or not _is_pictured(page, bool(lines))
    except pdfium.PdfiumError:
        return [], False


def _is_pictured(page: pdfium.PdfPage, has_text: bool) -> bool:
    covered = shapes = 0
    for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]):
        if each.type == raw.FPDF_PAGEOBJ_PATH:
            shapes += raw.FPDFPath_CountSegments(each.raw)
            continue
        # A picture is the unit square, stretched by its own matrix and by those around it.
        area, holder = 1, each
        while holder:
            matrix = holder.get_matrix()
            area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
            holder = holder.container
        covered += area
    if has_text:
        return bool(covered > _COVERED * math.prod(page.get_size()))
    return covered > 0 or shapes > _OUTLINES


def _lines(text: pdfium.PdfTextPage, characters: str) -> Iterator[Line]:
    previous = None
    for found in _LINE.finditer(characters):
        start, end = found.span()
        first, last = _place(text, start), _place(text, end - 1)
        samples = (_place(text, start + (end - start) * step // 4) for step in (1, 2, 3))
        usual = sorted(samples, key=lambda place: place.size)[1]

        written, kept_from = "", start
        for mark in _NOTE_MARK.finditer(characters, start, end):
            place = _place(text, mark.start())
            if place.size < 0.85 * usual.size and place.y > usual.y:
                written, kept_from = written + characters[kept_from : mark.start()], mark.end()
        written = _plain(written + characters[kept_from:end])
        if not written:
            continue
        line = Line(written, first.x, last.x + last.size / 2, usual.y, usual.size)
        if previous and (joined := previous.continued_by(line)):
            previous = joined
            continue
        if previous:
            yield previous
        previous = line
    if previous:
        yield previous


def _place(text: pdfium.PdfTextPage, index: int) -> _Place:
    while index and raw.FPDFText_IsGenerated(text.raw, index) == 1:
        index -= 1
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(text.raw, index, x, y)
    raw.FPDFText_GetMatrix(text.raw, index, matrix)
    angle = math.atan2(matrix.b, matrix.a)
    cos, sin = math.cos(angle), math.sin(angle)
    size = abs(raw.FPDFText_GetFontSize(text.raw, index) * (matrix.d * cos - matrix.c * sin))
    place = _Place(x.value * cos + y.value * sin, y.value * cos - x.value * sin, size or 1)
    return place if all(map(math.isfinite, place)) else _Place(0, 0, 1)


def _plain(written: str) -> str:
    if written[-1] in _END_HYPHENS:
        written = written[:-1] + "-"
    paired = written.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    spelt = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), paired)
    return " ".join(_NO_TEXT.sub("", spelt).split())


def _unread(numbers: list[int], total: int) -> str | None:
    if not numbers:
        return None
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda e: e[1] - e[0])]
    ranges = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    listed = ", ".join(ranges[:_MOST_RANGES]) + (" and others" if ranges[_MOST_RANGES:] else "")
    return (
        f"{'Pages' if numbers[1:] else 'Page'} {listed} of {total} gave little or no text, and may "
        "be scanned or damaged."
    )
