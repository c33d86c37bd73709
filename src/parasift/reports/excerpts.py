"""A text cut down to what lies around its marked spans."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from parasift.text.span import Span, merge

_CONTEXT = 120
_LONGEST_WORD = 20
_UNSEEN = re.compile("[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Piece(NamedTuple):
    """A `gap` stands where text was left out, and has none of its own."""

    kind: Literal["plain", "marked", "gap"]
    text: str = ""


def visible(text: str) -> str:
    """With a stand-in for each character that would hide or reorder others."""
    return _UNSEEN.sub("\ufffd", text)


def excerpt(text: str, spans: Iterable[Span], limit: int = 700) -> list[Piece]:
    """At most `limit` characters of the text: all of it, or else what is near its first spans."""
    marks = merge(spans, text)
    pieces: list[Piece] = []
    shown = 0
    for window in _windows(text, marks, limit):
        if text[shown : window.start].strip():
            pieces.append(Piece("gap"))
        shown = window.start
        for mark in filter(window.overlaps, marks):
            start, end = max(mark.start, window.start), min(mark.end, window.end)
            pieces += [Piece("plain", text[shown:start]), Piece("marked", text[start:end])]
            shown = end
        pieces.append(Piece("plain", text[shown : window.end]))
        shown = window.end
    if text[shown:].strip():
        pieces.append(Piece("gap"))
    return [Piece(kind, visible(part)) for kind, part in pieces if part or kind == "gap"]


def _windows(text: str, marks: list[Span], limit: int) -> list[Span]:
    if len(text) <= limit:
        return [Span(0, len(text))]
    context = min(_CONTEXT, limit // 4)
    around = (Span(max(start - context, 0), min(end + context, len(text))) for start, end in marks)
    windows: list[Span] = []
    room = limit
    for start, end in merge(around, text) or [Span(0, limit)]:
        if room <= context:
            break
        window = Span(start, min(end, start + room))
        room -= window.end - window.start
        windows.append(_whole_words(text, window, min(_LONGEST_WORD, context)))
    return windows


def _whole_words(text: str, window: Span, slack: int) -> Span:
    """The window drawn in to the nearest spaces, where they are within `slack` of its ends."""
    start, end = window
    if start > 0:
        start = max(start, text.find(" ", start - 1, start + slack) + 1)
    if end < len(text) and (space := text.rfind(" ", max(start, end - slack), end + 1)) > 0:
        end = space
    return Span(min(start, end), end)
