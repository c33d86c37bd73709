"""Sentences, with the overlong ones divided so that every piece is quick to read."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sentencex import get_sentence_boundaries

from parasift.text.span import Span

MAX_CHARACTERS = 450

# Where to divide an overlong sentence, best first. The splitter keeps a quotation whole.
_BREAKS = [re.compile(each) for each in (r"[.!?][\"')]*\s+", r"[;:—]\s*", r",\s+", r"\n", r"\s+")]
_CONTENT = re.compile(r"\S(?:.*\S)?", re.DOTALL)
_BLANK_LINES = re.compile(r"\n *\n\s*")
_LIST_ITEM = re.compile(r"\n(?= *(?:[-*•]|\d{1,2}[.)])\s)")


def split_sentences(text: str) -> list[Span]:
    """Spans that together hold every visible character of the text."""
    # Many blank lines in a row mean no more than one, and slow the splitter down.
    plain = _BLANK_LINES.sub(lambda lines: "\n\n".ljust(len(lines[0])), text)
    ends = {boundary["end_index"] for boundary in get_sentence_boundaries("en", plain)}
    ends.update(match.end() for match in _LIST_ITEM.finditer(plain))
    sentences: list[Span] = []
    start = 0
    for previous, end in pairwise([0, *sorted(ends | {len(text)})]):
        # A list's number or a stray mark belongs to what follows.
        if end == len(text) or any(map(str.isalpha, text[previous:end])):
            sentences += _divide(text, start, end)
            start = end
    return sentences


def _divide(text: str, start: int, end: int) -> Iterator[Span]:
    while content := _CONTENT.search(text, start, min(end, start + 4 * MAX_CHARACTERS)):
        start, stop = content.span()
        if stop - start > MAX_CHARACTERS:
            stop = _break(text, start + MAX_CHARACTERS // 4, min(start + MAX_CHARACTERS, stop - 40))
        yield Span(start, start + len(text[start:stop].rstrip()))
        start = stop
    if text[start:end].strip():  # What follows a very long stretch of white space.
        yield from _divide(text, end - len(text[start:end].lstrip()), end)


def _break(text: str, earliest: int, latest: int) -> int:
    for pattern in _BREAKS:
        if found := list(pattern.finditer(text, earliest, latest)):
            return found[-1].end()
    return latest
