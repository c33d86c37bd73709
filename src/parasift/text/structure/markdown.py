"""The blocks of a text in Markdown, of which plain prose is one case."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

import regex

from parasift.text.languages.english.grammar import FUNCTION_WORDS
from parasift.text.mapped import Piece
from parasift.text.span import Span
from parasift.text.structure.blocks import Block, Citation, Kind, table_row
from parasift.text.structure.inline import one_line, parser, plain_words

if TYPE_CHECKING:
    from markdown_it.token import Token

# The borders of a table as database shells print it, and the count of rows under it.
_SHELL_RULE = re.compile(r"^[ +|]*-[-+| ]*\+[-+| ]*$", re.M)
_ROW_COUNT = re.compile(r"^(?:\(\d+ rows?\)|\d+ rows? in set.*)$", re.M)
# These look like markup, but are a comparison, a year and a count.
_NO_MARKUP = re.compile(r"^ *>(?==| ?[\d$€£])|^ *(?:\d{3,}[.)]|\d+[.)] *$)|^ *#(?= of )", re.M)
# Within a paragraph, a line that starts so is a new one: a speaker, a field, or a bullet.
_NEW_LINE = re.compile(r"\n(?= *(?:[*_]*[A-Z][\w '/-]{0,30}[*_]*:[*_]*\s|[•◦▪–] |\[\^?\d+\]:? ))")
_LINE, _PICTURE = re.compile(r"\S[^\n]*"), regex.compile(r"\p{Extended_Pictographic}")
# By so many characters, lines that were wrapped to one width may still differ.
_RAGGED = 8
_LABEL = re.compile(
    r"[•◦▪–] +|\[[ xX]\] +|(?P<bold>\*\*)?(?:[QA]\d{0,2}|Question|Answer|Step \d{1,2})"
    r"(?(bold)(?::\*\*|\*\*:)|:)\s+"
)
_WHOLLY_BOLD = re.compile(r"\*\*[^*\n.!]{1,80}\*\*")
# A footnote, or an entry in a list of sources, says nothing itself.
_REFERENCE = re.compile(r"\[\^\d+\]: ")
# A greeting on the line of the first heading, list or table, which Markdown would read as prose.
_BEFORE_MARKUP = re.compile(
    r"[^\W\d][^\n|`*#]{0,200}?[.!:,] +(?=#{1,6} (?!of )|[-*] [^\d\s]|[-*] .*\n[-*] "
    r"|1[.)] .*\n+2[.)] |\*\*[^*\n]{1,80}\*\*\n|\|.*\n\|[ :]*-|```\w*\n)"
)


def markdown_blocks(text: str, span: Span) -> list[Block]:
    if greeting := _BEFORE_MARKUP.match(text, *span):
        parts = Span(*greeting.span()), Span(greeting.end(), span.end)
        return [block for part in parts for block in _Reader(text, part).read()]
    return _Reader(text, span).read()


class _Reader:
    def __init__(self, text: str, span: Span) -> None:
        self.text, self.offset = text, span.start
        self.markup = _for_parser(span.of(text))
        self.lines = [0, *(each.end() for each in re.finditer("\n", self.markup))]
        self.at = 0
        self.blocks: list[Block] = []
        self.heading: Block | None = None
        self.lead_ins: list[Block | None] = []
        self.numbers: list[str] = []

    def read(self) -> list[Block]:
        header: list[str] = []
        cells: list[list[Piece]] = []
        citations: list[Citation] = []
        tokens = parser().parse(self.markup)
        for before, token in zip([None, *tokens], tokens, strict=False):
            if token.type in ("bullet_list_open", "ordered_list_open", "table_open"):
                self.lead_ins.append(self._lead_in())
            elif token.type in ("bullet_list_close", "ordered_list_close", "table_close"):
                self.lead_ins.pop()
            elif token.type == "list_item_open":
                self.numbers.append(token.info)
            elif token.type == "list_item_close":
                self.numbers.pop()
            elif token.type == "fence":
                self._code(token)
            elif token.type == "tr_open":
                cells, citations = [], []
            elif token.type == "thead_close":
                header = ["".join(piece.text for piece in cell) for cell in cells]
            elif token.type == "tr_close" and before and before.tag == "td":
                row = table_row(header, cells)
                row.citations = citations
                self._add(row)
            elif token.type == "inline" and before and before.tag in ("th", "td"):
                pieces, cited = plain_words(self.text, self._find(token))
                cells.append(pieces)
                citations += cited
            elif token.type == "inline" and before:
                self._words(self._find(token), is_heading=before.type == "heading_open")
        return self.blocks

    def _find(self, token: "Token") -> Span:
        """The parser gives a token's lines and its content, but not its columns."""
        if token.map:
            self.at = max(self.at, self.lines[token.map[0]])
        start = None
        for part in re.split(r"[\n|]", token.content):
            if (part := part.strip()) and (found := self.markup.find(part, self.at)) >= 0:
                start, self.at = found if start is None else start, found + len(part)
        return Span(self.at if start is None else start, self.at).shifted(self.offset)

    def _words(self, span: Span, *, is_heading: bool) -> None:
        starts = [span.start, *(each.end() for each in _NEW_LINE.finditer(self.text, *span))]
        starts = sorted({*starts, *_lines_set_apart(self.text, span)})
        first_line = self.text[span.start : span.end].partition("\n")[0]
        if _WHOLLY_BOLD.fullmatch(first_line.strip()) and len(first_line) < span.end - span.start:
            starts = sorted({*starts, span.start + len(first_line) + 1})
        for start, end in pairwise([*starts, span.end]):
            if _REFERENCE.match(self.text, start, end):
                continue
            kind: Kind = "item" if self.lead_ins else "text"
            if is_heading or (
                kind == "text" and _WHOLLY_BOLD.fullmatch(self.text[start:end].strip())
            ):
                kind = "heading"
            elif label := _LABEL.match(self.text, start, end):
                start = label.end()
            pieces, citations = plain_words(self.text, Span(start, end))
            self._add(Block(kind, pieces, citations=citations))

    def _code(self, token: "Token") -> None:
        if token.map:
            self.at = self.lines[min(token.map[0] + 1, len(self.lines) - 1)]
        span = self._find(token)
        if span.start < span.end:
            fence = Piece.inserted("```", span.start), Piece.inserted("```", span.end)
            self._add(Block("code", [fence[0], *one_line(self.text, span), fence[1]]))

    def _lead_in(self) -> Block | None:
        """The item that a list is nested in, or a paragraph just before it that ends in a colon."""
        last = self.blocks[-1] if self.blocks else None
        if last and last.kind in ("text", "item") and (self.lead_ins or last.text.endswith(":")):
            return last
        return None

    def _add(self, block: Block) -> None:
        if not block.pieces:
            if self.blocks:  # Markers on a line of their own belong to what came before.
                self.blocks[-1].citations += block.citations
            return
        if block.kind == "heading":
            self.heading = block
        else:
            block.heading, block.number = self.heading, next(filter(None, self.numbers), "")
            block.lead_in = self.lead_ins[-1] if self.lead_ins else None
        self.blocks.append(block)


def _lines_set_apart(text: str, span: Span) -> Iterator[int]:
    """Where a writer began a line that no wrapping would have: its first word had room above."""
    lines = list(_LINE.finditer(text, *span))
    width = max((len(line[0]) for line in lines if "://" not in line[0]), default=0)
    for above, line in pairwise(lines):
        last, first = above[0].split()[-1], line[0].split()[0]
        runs_on = first[0].islower() or last.endswith((",", "-")) or last in FUNCTION_WORDS
        has_room = len(above[0]) + len(first) + _RAGGED < width
        if _PICTURE.match(first) or (has_room and not runs_on):
            yield line.start()


def _for_parser(text: str) -> str:
    """A copy of one length with the text, in which only true markup looks like it."""
    text = text.replace("\r\n", " \n").replace("\r", "\n").replace("\0", " ")
    text = _NO_MARKUP.sub(lambda match: "x" * len(match[0]), text)
    if "+" in text and "|" in text:
        text = _ROW_COUNT.sub(lambda match: " " * len(match[0]), text)
        text = "\n".join(_shell_lines(text.split("\n")))
    return text


def _shell_lines(lines: list[str]) -> Iterator[str]:
    """The rule under a table's header becomes Markdown's, and the other borders go."""
    for at, line in enumerate(lines):
        if not _SHELL_RULE.fullmatch(line):
            yield line
        elif at and "|" in lines[at - 1] and (at == 1 or "|" not in lines[at - 2]):
            yield line.replace("+", "|")
        else:
            yield " " * len(line)
