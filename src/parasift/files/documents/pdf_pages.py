"""Telling a page's body from what interrupts it: running heads, page numbers and footnotes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

_ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
_PAGE_NUMBER = re.compile(
    rf"\W*(?:(?i:page|p\.) ?)?(?:\d{{1,4}}|{_ROMAN})(?: ?(?:of|/) ?\d+)?[ \])–—-]*"
)
_NOTE_START = re.compile(r"\d{1,3}(?!\d)|[*†‡§]")
_STUCK_NUMBER = re.compile(r"^(\d{1,3}) ?(?=[A-Z])")
_EDGE_LINES = 3
_MANY_PAGES = 8
_SHORT_HEAD = 45  # characters
_SMALLER = 0.93
APART = 1.2
"""Lines whose distance is this many times the usual one have space between them."""


class Line(NamedTuple):
    """In points; `baseline` falls down the page."""

    text: str
    left: float
    right: float
    baseline: float
    size: float

    def continued_by(self, other: "Line") -> "Line | None":
        """Both as one, where PDFium took raised or lowered letters for a new line."""
        size = max(self.size, other.size)
        if abs(self.baseline - other.baseline) > 0.6 * size or other.left < self.right - size:
            return None
        space = " " if other.left - self.right > 0.2 * size else ""
        longer = self if len(self.text) >= len(other.text) else other
        return longer._replace(
            text=self.text + space + other.text, left=self.left, right=other.right
        )


def body_and_notes(pages: list[list[Line]]) -> tuple[list[Line], list[Line]]:
    """The lines of all pages, in the order of the file, which is nearly always that of reading."""
    sizes = Counter[float]()
    for line in (line for page in pages for line in page):
        sizes[round(line.size, 1)] += len(line.text)
    usual_size = max(sizes, key=sizes.__getitem__, default=0)
    body: list[Line] = []
    notes: list[Line] = []
    for page in _without_heads(pages):
        foot = _footnotes(page, usual_size)
        body += (line for line in page if line not in foot)
        notes += (
            line._replace(text=_STUCK_NUMBER.sub(r"\1. ", line.text))
            for line in page
            if line in foot
        )
    return body, notes


def usual_leading(pages: Iterable[list[Line]]) -> float:
    """The commonest distance from one line of a paragraph to the next."""
    steps = Counter[float]()
    for above, below in (pair for page in pages for pair in pairwise(page)):
        if above.baseline > below.baseline:
            steps[round(above.baseline - below.baseline)] += 1 + 3 * below.text[0].islower()
    return max(steps, key=steps.__getitem__, default=0)


def _without_heads(pages: list[list[Line]]) -> Iterator[list[Line]]:
    """A head stands at a page's edge, and recurs at the same height but for its numbers."""
    leading = usual_leading(pages)
    edges = [[_edge(page, side, leading) for side in (1, -1)] for page in pages]
    outer = [line for top, bottom in edges for line in {*top, *bottom}]
    counts = Counter(map(_likeness, outer))
    is_long = len(pages) >= _MANY_PAGES
    recurring = [line for line in outer if counts[_likeness(line)] >= (3 if is_long else 2)]
    if 2 * _length(recurring) > sum(map(_length, pages)):  # The pages themselves are alike.
        recurring = []
    known, heights = set(recurring), Counter(round(line.baseline) for line in recurring)

    def is_head(line: Line) -> bool:
        # A short chapter's head may not recur, but stands where the others do.
        in_place = is_long and heights[round(line.baseline)] > len(pages) / 2
        return line in known or in_place or bool(_PAGE_NUMBER.fullmatch(line.text))

    for page, sides in zip(pages, edges, strict=True):
        heads = {line for side in sides for line in takewhile(is_head, side)}
        yield [line for line in page if line not in heads]


def _length(lines: list[Line]) -> int:
    return sum(len(line.text) for line in lines)


def _edge(page: list[Line], side: int, leading: float) -> list[Line]:
    """The outermost lines that are set apart from the rest, or else are short."""
    lines = sorted(page, key=lambda line: -side * line.baseline)[: _EDGE_LINES + 1]
    gaps = [abs(outer.baseline - inner.baseline) for outer, inner in pairwise(lines)]
    apart = max((at for at, gap in enumerate(gaps, 1) if gap > APART * leading), default=0)
    if apart:
        return lines[:apart]
    return [line for line in lines[:1] if len(line.text) < _SHORT_HEAD and line.text[-1] != "."]


def _likeness(line: Line) -> tuple[str, int]:
    return re.sub(r"\d+", "0", line.text), round(line.baseline)


def _footnotes(page: list[Line], usual_size: float) -> set[Line]:
    """Small lines under all the others, from the first that starts with a number or mark."""
    upward = sorted(page, key=lambda line: line.baseline)
    small = list(takewhile(lambda line: line.size < _SMALLER * usual_size, upward))
    if len(small) == len(page):
        return set()
    last = max((at for at, line in enumerate(small, 1) if _NOTE_START.match(line.text)), default=0)
    return set(small[:last])
