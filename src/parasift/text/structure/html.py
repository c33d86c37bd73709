"""The blocks of HTML, which is how many retrieved passages and their tables arrive."""

import re
from collections.abc import Iterator
from html import unescape
from html.parser import HTMLParser

from parasift.text.mapped import Piece
from parasift.text.span import Span
from parasift.text.structure.blocks import Block, Kind, table_row
from parasift.text.structure.inline import stripped

_BLOCK = "html|body|main|article|section|div|p|h[1-6]|[oud]l|li|d[dt]|table|tr|caption|blockquote"
# It runs from a line that opens a block to one that prose follows. Fenced code is passed over.
_STRETCH = re.compile(
    rf"^ *```.*?(?:```|\Z)|(?P<html>^ *<(?:!doctype|{_BLOCK})[\s>].*?"
    rf"(?:</(?:{_BLOCK})>(?= *+\r?\n\s*+[^<])|\Z))",
    re.S | re.M | re.I,
)
_BREAK = re.compile(f"{_BLOCK}|br|hr|title")
_RESPELLED = re.compile(r"&#?\w{1,30};|\s{2,}|[^\S ]")


def html_stretches(text: str, span: Span) -> Iterator[Span]:
    for match in _STRETCH.finditer(span.of(text)):
        if match["html"]:
            yield Span(*match.span()).shifted(span.start)


def html_blocks(text: str, span: Span) -> list[Block]:
    return _Reader(text, span).read()


class _Reader(HTMLParser):
    """The parser is given no ampersands, so that what it hands back is as long as the original."""

    def __init__(self, text: str, span: Span) -> None:
        super().__init__()
        self._text, self._markup = text, span.of(text).replace("&", "x").replace("<![", "<!x")
        breaks = re.finditer("\n", self._markup)
        self._lines = [span.start, *(span.start + each.end() for each in breaks)]
        self._blocks: list[Block] = []
        self._pieces: list[Piece] = []
        self._kind: Kind = "text"
        self._heading: Block | None = None
        self._lead_in: Block | None = None
        self._header: list[str] | None = None
        self._cells: list[list[Piece]] = []
        self._address: Span | None = None
        self._is_hidden = self._has_values = False

    def read(self) -> list[Block]:
        self.feed(self._markup)
        self.close()
        self._end_row()
        return self._blocks

    def _here(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._is_hidden = tag in ("script", "style")
        if tag in ("td", "th"):
            self._has_values = tag == "td"
            self._pieces = []
            self._cells.append(self._pieces)
        elif tag == "a" and (
            found := re.search(r"https?://[^\s\"'>]+", self.get_starttag_text() or "")
        ):
            self._address = Span(*found.span()).shifted(self._here())
        elif tag == "sup":
            self._pieces.append(Piece.inserted("^", self._here()))
        elif _BREAK.fullmatch(tag):
            self._break(tag)
            if tag in ("ul", "ol", "table"):
                last = self._blocks[-1] if self._blocks else None
                self._lead_in = last if last and last.text.endswith(":") else None
            if tag == "li" or tag[1:].isdigit():
                self._kind = "item" if tag == "li" else "heading"

    def handle_endtag(self, tag: str) -> None:
        self._is_hidden = False
        if tag == "a" and self._address:  # An answer may give it.
            at, address = self._here(), self._address.of(self._text)
            self._pieces.append(Piece.inserted(f" ({unescape(address)})", at))
            self._address = None
        elif _BREAK.fullmatch(tag):
            self._break(tag)
            self._kind = "text"

    def handle_data(self, data: str) -> None:
        if self._is_hidden:
            return
        at = self._here()
        end = at + len(data)
        for match in _RESPELLED.finditer(self._text, at, end):
            meant = re.sub(r"\s+", " ", unescape(match[0]))
            self._pieces.append(Piece.of(self._text, Span(at, match.start())))
            self._pieces.append(Piece(meant, Span(*match.span())))
            at = match.end()
        self._pieces.append(Piece.of(self._text, Span(at, end)))

    def _break(self, tag: str) -> None:
        if self._cells and tag not in ("tr", "table"):
            self._pieces.append(Piece.inserted(" ", self._here()))
            return
        self._end_row()
        if tag == "table":
            self._header = None

    def _end_row(self) -> None:
        """A row with merged cells is read without the header, which wouldn't line up with it."""
        cells, self._cells = [stripped(cell) for cell in self._cells], []
        pieces, self._pieces = stripped(self._pieces), []
        if not cells:
            self._add(Block(self._kind, pieces))
            return
        header = self._header if self._header and len(self._header) == len(cells) else []
        if self._header is None and len(cells) > 1:
            names = [Block("text", cell).text for cell in cells]
            # Many tools write a header in plain cells, but one of those has no figures in it.
            is_header = not self._has_values or (
                len(names) > 2 and not re.search(r"\d", "".join(names))
            )
            self._header = names if is_header else []
        if header or self._has_values:
            self._add(table_row(header, cells))

    def _add(self, block: Block) -> None:
        if not block.pieces:
            return
        if block.kind == "heading":
            self._heading = block
        else:
            block.heading = self._heading
            block.lead_in = None if block.kind == "text" else self._lead_in
        self._blocks.append(block)
