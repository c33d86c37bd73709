"""The text that a browser would show of a page."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from lxml import etree

from parasift.errors import InputError
from parasift.files.decoding import encoding_of
from parasift.files.documents.document import Document, Paragraph
from parasift.files.documents.plain import decode
from parasift.files.documents.submissions import typed_in_page
from parasift.files.inputs import Input

_BLOCK = re.compile(
    "address|article|aside|blockquote|body|caption|center|d[dlt]|details|div|fieldset|figcaption"
    "|figure|footer|form|h[1-6r]|header|legend|li|main|[ou]l|p|pre|section|summary|table|t[dhr]"
)
_UNSEEN = re.compile("script|style|title|template|noscript|iframe|svg|select|nav|rt|del|xml")
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
# A footnote's mark would stick to the word before it.
_NOTE_MARK = re.compile(r"doc-noteref|sdfootnoteanc|footnote-ref|MsoFootnoteReference")
_SPACES = re.compile(r"[ \t\r\n\f]+")
_MAX_DEPTH = 5000


def read_html(source: Input, data: bytes) -> Document:
    text = decode(source, data, encoding_of(data, may_declare=True))
    return parse_html(source.name, typed_in_page(source.name, text))


def parse_html(name: str, text: str) -> Document:
    parser = etree.HTMLParser(target=_Page(name), encoding="utf-8", huge_tree=True)
    # A browser shows what follows these end tags.
    parser.feed(re.sub(r"(?i)</(?:body|html)\s*>", "", text).encode(errors="replace") or b" ")
    return Document.of_blocks(parser.close())


class _Within(NamedTuple):
    unseen: bool = False
    quoted: bool = False
    preformatted: bool = False


class _Page:
    """Takes the parser's events, so that no tree is held."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._blocks: list[Paragraph] = []
        self._pieces: list[str] = []
        self._open = [_Within()]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > _MAX_DEPTH:
            raise InputError(
                f"{self._name}: its tags are nested more than {_MAX_DEPTH:,} deep.\n"
                "Open it in a browser, and save it as text."
            )
        outer = self._open[-1]
        unseen = outer.unseen or _is_unseen(tag, attributes)
        if not unseen:
            self._edge(tag, {"br": "\n", "q": "“"})
        quoted, preformatted = (
            outer.quoted or tag == "blockquote",
            outer.preformatted or tag == "pre",
        )
        self._open.append(_Within(unseen, quoted, preformatted))

    def end(self, tag: str) -> None:
        if not self._open[-1].unseen:
            self._edge(tag, {"q": "”"})
        self._open.pop()

    def data(self, text: str) -> None:
        within = self._open[-1]
        if not within.unseen:
            self._pieces.append(text if within.preformatted else _SPACES.sub(" ", text))

    def close(self) -> list[Paragraph]:
        self._end_block()
        return self._blocks

    def _edge(self, tag: str, marks: Mapping[str, str]) -> None:
        if tag in marks:
            self._pieces.append(marks[tag])
        elif self._pieces and _BLOCK.fullmatch(tag):
            self._end_block()

    def _end_block(self) -> None:
        text, within = "".join(self._pieces), self._open[-1]
        if not within.preformatted:
            text = re.sub(" ?\n ?", "\n", re.sub(" +", " ", text))
        self._blocks.append(Paragraph(text, within.quoted))
        self._pieces = []


def _is_unseen(tag: str, attributes: Mapping[str, str]) -> bool:
    if _UNSEEN.fullmatch(tag):
        return True
    return bool(attributes) and bool(
        "hidden" in attributes
        or _UNSEEN_STYLE.search(attributes.get("style", ""))
        or _NOTE_MARK.search(f"{attributes.get('class')} {attributes.get('role')}")
        or (tag, attributes.get("class")) == ("sup", "reference")
        # LibreOffice's running heads.
        or (tag == "div" and attributes.get("title") in ("header", "footer"))
    )
