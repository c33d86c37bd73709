"""The words of a stretch of Markdown, less emphasis, citation markers and line breaks."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from parasift.text.mapped import Piece
from parasift.text.span import Span
from parasift.text.structure.blocks import Citation

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_NUMBER = r"[1-9]\d{0,2}"
_NUMBERS = rf"{_NUMBER}(?: ?(?:[,;–-]|and|&) ?{_NUMBER})*"
_LABEL = r"(?i:(?:source|passage|doc|document|context|ref)s?[ _:#]{0,2})"
# A document that a passage came from, which an application knows and the passage seldom says.
FILE = (
    r"[\w ./\\-]{1,80}\.(?i:pdf|docx?|pptx|md|txt|html?)"
    r"(?:[,# (]{1,3}(?i:pages?|pp?\.|section|§)[ =]?\d[\d.–-]*+\)??)?"
)
# Numbers in brackets that are a value: "sizes: [8, 10]", and "x = [3]".
_VALUE = (
    rf"\b(?!{_LABEL}|citation|reference|cite|(?:see|on|in|from):)[a-z]\w{{0,40}}+[\"']?: "
    rf"\[{_NUMBER}(?:, ?{_NUMBER})++\]|= ?\[{_NUMBERS}\]"
)
# Code, formulas and values come first, so that the brackets in them are passed over.
_MARKER = re.compile(
    rf"`[^`]*`|\$[^$\s][^$]{{0,200}}(?<!\s)\$(?!\d)|{_VALUE}|(?P<marker>"
    rf"(?<!\b\w)(?<![\\_])(?<!\bin )(?<!range )(?<!interval )\[\^?(?P<plain>{_NUMBERS})\](?![(=])"
    rf"|[\[(](?:see |{_LABEL})?{_LABEL}(?P<named>{_NUMBERS})[\])]"
    rf"|\[{_LABEL}?{FILE}\](?!\()|\({_LABEL}{FILE}\)"
    rf"|【(?P<wide>{_NUMBER})】|【[^【】†]{{1,12}}†[^【】]{{0,100}}】)"
)
_SPACE = re.compile(r"\s{2,}|[^\S ]")
# In these, the marks are no emphasis: 2*3*4 and __init__.
_LITERAL = re.compile(r"(?<=[^\W_])\*(?=[^\W_])|\b__[a-z_]+__\b")


@cache
def parser() -> "MarkdownIt":
    """Rules that would rewrite characters are off, so that each token can be found in the text."""
    from markdown_it import MarkdownIt

    unused = "code entity escape link image autolink reference html_block html_inline newline"
    return MarkdownIt("commonmark").enable("table").disable(unused.split())


def plain_words(text: str, span: Span) -> tuple[list[Piece], list[Citation]]:
    written = span.of(text)
    citations = list(_citations(written))
    dropped = [*_emphasis(written), *(_with_space(written, each.span) for each in citations)]
    pieces: list[Piece] = []
    at = 0
    for start, end in (*sorted(dropped), Span(len(written), len(written))):
        pieces += _spaced(text, Span(at, max(at, start)).shifted(span.start))
        at = max(at, end)
    return stripped(pieces), [
        each._replace(span=each.span.shifted(span.start)) for each in citations
    ]


def one_line(text: str, span: Span) -> list[Piece]:
    return stripped(list(_spaced(text, span)))


def _citations(written: str) -> Iterator[Citation]:
    for match in _MARKER.finditer(written):
        if match["marker"]:
            listed = match["plain"] or match["named"] or match["wide"] or ""
            numbers: list[int] = []
            for dash, number in re.findall(r"([–-]?) ?(\d+)", listed):
                numbers += range(numbers[-1] + 1, int(number) + 1) if dash else [int(number)]
            yield Citation(Span(*match.span()), tuple(numbers))


def _with_space(written: str, marker: Span) -> Span:
    start = marker.start
    while (
        start and written[start - 1] == " " and not written[marker.end : marker.end + 1].isalnum()
    ):
        start -= 1
    return Span(start, marker.end)


def _emphasis(written: str) -> Iterator[Span]:
    if "*" not in written and "_" not in written:
        return
    masked = _LITERAL.sub(lambda match: "x" * len(match[0]), written)
    at = 0
    for token in parser().parseInline(masked)[0].children or ():
        if token.type in ("em_open", "em_close", "strong_open", "strong_close"):
            if (start := masked.find(token.markup, at)) >= 0:
                yield Span(start, at := start + len(token.markup))
        elif (start := masked.find(token.content, at)) >= 0:
            at = start + len(token.content)


def _spaced(text: str, span: Span) -> Iterator[Piece]:
    at = span.start
    for space in _SPACE.finditer(text, *span):
        yield Piece.of(text, Span(at, space.start()))
        yield Piece(" ", Span(*space.span()))
        at = space.end()
    yield Piece.of(text, Span(at, span.end))


def stripped(pieces: list[Piece]) -> list[Piece]:
    visible = [at for at, piece in enumerate(pieces) if piece.text.strip()]
    if not visible:
        return []
    pieces = [piece for piece in pieces[visible[0] : visible[-1] + 1] if piece.text]
    text, origin = pieces[0]
    pieces[0] = Piece(text.lstrip(), Span(origin.end - len(text.lstrip()), origin.end))
    text, origin = pieces[-1]
    pieces[-1] = Piece(text.rstrip(), Span(origin.start, origin.start + len(text.rstrip())))
    return pieces
