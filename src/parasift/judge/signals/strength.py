"""A claim made stronger than its support: a hedge or a condition lost, "some" made "all"."""

import re
from collections.abc import Iterator

from parasift.features.alignment import Support
from parasift.judge.findings import Finding
from parasift.text.languages.english.language import English
from parasift.text.reading import Passage
from parasift.text.span import Span

_WORDS = English.strength


def check_strength(support: Support) -> Iterator[Finding]:
    claim, focus = support.claim, support.focus
    if len(focus.content) > 2 * len(claim.content) + 3:
        return  # The hedge may belong to a part that the claim doesn't repeat.
    hedged = not _WORDS.HEDGES.keys().isdisjoint(focus.items.keys)
    if hedged and not _WORDS.SOFT & claim.stems and not focus.written.endswith("?"):
        hedges = [item for item in focus.items if item.key in _WORDS.HEDGES]
        weight = max(_WORDS.HEDGES[item.key] for item in hedges)
        yield Finding("adds", [item.span for item in hedges], [], weight)
    if _WORDS.STRONG.isdisjoint(claim.stems):
        return
    if (
        _WORDS.CERTAIN & claim.stems
        and _WORDS.SOFT & focus.stems
        and not _WORDS.CERTAIN & focus.stems
    ):
        yield Finding("adds", [], claim.spans_of(_WORDS.CERTAIN), 3.0)
    widened = _WORDS.PARTIAL & focus.stems and _WORDS.TOTAL & claim.stems
    if widened and not (_WORDS.PARTIAL & claim.stems or (_WORDS.TOTAL | {"not"}) & focus.stems):
        yield Finding("adds", focus.spans_of(_WORDS.PARTIAL), claim.spans_of(_WORDS.TOTAL), 5.0)
    if _WORDS.CONDITIONS & claim.stems and not _WORDS.CONDITIONAL & focus.stems:
        yield Finding("adds", [], claim.spans_of(_WORDS.CONDITIONS), 2.0)


def check_modality(support: Support) -> Iterator[Finding]:
    """A link made a cause, or a duty made a choice."""
    claim, focus = support.claim, support.focus
    for turn in _WORDS.TURNS:
        new = _found(turn.turned, claim)
        old = new and _found(turn.said, focus)
        if old and not (_found(turn.allows, focus) or _found(turn.keeps, claim)):
            yield Finding("contradiction", old, new, 8.0)


def _found(pattern: re.Pattern[str], passage: Passage) -> list[Span]:
    return [
        Span(*match.span())
        for span in passage.spans
        for match in pattern.finditer(passage.lowered, *span)
    ]
