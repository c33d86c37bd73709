"""A text as plain lines, one for each block, with the way back to the text as given."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from parasift.text.cleaning import Cleaned, clean
from parasift.text.mapped import MappedText, Piece
from parasift.text.span import Span
from parasift.text.structure.blocks import Block
from parasift.text.structure.delimited import delimited_tables
from parasift.text.structure.html import html_blocks, html_stretches
from parasift.text.structure.markdown import markdown_blocks
from parasift.text.structure.records import record_blocks
from parasift.text.structure.subtitles import subtitle_blocks
from parasift.text.structure.yaml import yaml_blocks

# A rewrite and its original must keep each other's markup. A source and an answer need not.
Role = Literal["rewrite", "source", "answer"]

# A text with none of these is one plain paragraph.
_LAYOUT = re.compile(
    r"[\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029*_\[{【<]"
    r"|\((?i:see |source|passage|doc|ref|context)"
    r"|^(?:[#>•+-]|\d{1,2}[.)] |(?:[QA]\d*|Question|Answer|Step \d+):)"
)
# Some servers cut off the opening tag. A block that never closes runs to the end.
_THINKING = re.compile(
    r"\s*<(think|thinking|reasoning)>.*?(?:</\1>|\Z)|(?:(?!<think>).)*?</think>(?!`)", re.S | re.I
)
# What a prompt's format or a chat template leaves around an answer.
_END_TOKENS = re.compile(r"(?:<\|\w+\|>|</s>|<end_of_turn>|<eos>)(?:\s*<[\w|/]+>){0,8}\Z")
_TAGGED = re.compile(r"<(answer|final_answer|response|summary|output)>\s*+(.*)</\1>", re.S | re.I)
_FENCED_DATA = re.compile(
    r"\s*+```(?:json|ya?ml|(?P<table>[ct]sv))? *\r?\n(?P<data>(?:[^`]|`(?!``))*+)```\s*", re.I
)
_PASSAGE_LABEL = re.compile(
    r"^ *(?:\[(?:(?:passage|document|doc|source|context) ?)?(\d{1,3})\]:?"
    r"|(?:passage|document|doc|source|context) ?\[?(\d{1,3})\]? ?:) *",
    re.M | re.I,
)


@dataclass(slots=True)
class Outline:
    """`text` is cleaned. With `blocks`, it has a line for each; without, it is plain prose."""

    text: str
    blocks: list[Block]
    passages: int
    """How many the source came in. 0 if it is one text, whose parts can't be cited."""
    _cleaned: Cleaned
    _laid_out: MappedText | None = None

    @classmethod
    def unread(cls, given: str) -> "Outline":
        """With only its outer white space gone."""
        stripped = Cleaned.stripped(given)
        return cls(stripped.text, [], 0, stripped)

    @classmethod
    def plain(cls, given: str) -> "Outline":
        cleaned = clean(given)
        return cls(cleaned.text, [], 0, cleaned)

    @classmethod
    def of(cls, given: str, passages: Sequence[Span] = (), role: Role = "rewrite") -> "Outline":
        """In a source, labels such as "Passage 2:" part a text into passages."""
        if not passages and not _LAYOUT.search(given.strip()):
            return cls.plain(given)
        if role == "source" and not passages:
            passages = _labelled_passages(given)
        blocks = list(_blocks(given, passages or [_body(given, role)], role))
        laid_out = MappedText.of(_lines(blocks))
        cleaned = clean(laid_out.text)
        return cls(cleaned.text, blocks, len(passages), cleaned, laid_out)

    def original(self, span: Span) -> Span:
        span = self._cleaned.original(span)
        return self._laid_out.original(span) if self._laid_out else span

    def lines(self) -> Iterator[tuple[Block, Span]]:
        start = 0
        for block, line in zip(self.blocks, self.text.split("\n"), strict=False):
            yield block, Span(start, start + len(line))
            start += len(line) + 1


def _body(given: str, role: Role) -> Span:
    thinking = _THINKING.match(given)
    start = len(given) - len(given[thinking.end() if thinking else 0 :].lstrip())
    end = max(start, len(given.rstrip()))
    if role != "answer":
        return Span(start, end)
    if tokens := _END_TOKENS.search(given, start, end):
        end = max(start, len(given[: tokens.start()].rstrip()))
    tagged = _TAGGED.fullmatch(given, start, end)
    return Span(*tagged.span(2)) if tagged else Span(start, end)


def _labelled_passages(given: str) -> list[Span]:
    labels = list(_PASSAGE_LABEL.finditer(given))
    numbers = [int(label[1] or label[2]) for label in labels]
    if not labels or numbers != [*range(1, len(labels) + 1)] or given[: labels[0].start()].strip():
        return []
    ends = [*(label.start() for label in labels[1:]), len(given)]
    return [Span(label.end(), end) for label, end in zip(labels, ends, strict=True)]


def _blocks(given: str, passages: Sequence[Span], role: Role) -> Iterator[Block]:
    """Passages come in the order of their texts, so that the order given can't matter."""
    for number, span in sorted(enumerate(passages, 1), key=lambda each: each[1].of(given)):
        if role == "source":
            blocks = _data(given, span)
        else:
            blocks = record_blocks(given, span, is_answer=role == "answer")
        for block in blocks or _prose(given, span, role):
            if clean(block.text).text:
                block.passage = number
                yield block


def _data(given: str, span: Span) -> list[Block] | None:
    """A source that is not prose. A fence around all of it doesn't make it code."""
    if fenced := _FENCED_DATA.fullmatch(given, *span):
        span = Span(*fenced.span("data"))
        if fenced["table"]:
            return list(_tables_and_markdown(given, span))
    return (
        record_blocks(given, span, is_answer=False)
        or subtitle_blocks(given, span)
        or yaml_blocks(given, span)
    )


def _prose(given: str, span: Span, role: Role) -> Iterator[Block]:
    at = span.start
    for stretch in html_stretches(given, span) if role != "rewrite" else ():
        yield from _tables_and_markdown(given, Span(at, stretch.start))
        yield from html_blocks(given, stretch)
        at = stretch.end
    yield from _tables_and_markdown(given, Span(at, span.end))


def _tables_and_markdown(given: str, span: Span) -> Iterator[Block]:
    at = span.start
    for table, rows in delimited_tables(given, span):
        yield from markdown_blocks(given, Span(at, table.start))
        yield from rows
        at = table.end
    yield from markdown_blocks(given, Span(at, span.end))


def _lines(blocks: list[Block]) -> Iterator[Piece]:
    for block in blocks:
        yield from block.pieces
        yield Piece.inserted("\n", block.pieces[-1].origin.end)
