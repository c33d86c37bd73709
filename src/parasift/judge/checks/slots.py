"""Slots must survive a rewrite, letter for letter."""

from collections import Counter
from collections.abc import Iterator

from parasift.judge.findings import Finding
from parasift.text.reading import Passage
from parasift.text.slots import Slot
from parasift.text.span import Span


def check_slots(source: Passage, candidate: Passage, *, may_omit: bool) -> Iterator[Finding]:
    if not (source.slots or candidate.slots):
        return
    lost = [] if may_omit else _unmatched(source.slots, candidate.slots)
    added = _unmatched(candidate.slots, source.slots)
    if lost or added:
        yield Finding("placeholder", lost, added)


def _unmatched(slots: list[Slot], others: list[Slot]) -> list[Span]:
    """A named slot may be said once or twice. Tags and `%s` are filled by count."""
    available = Counter(slot.key for slot in others)
    unmatched = []
    for slot in slots:
        if not available[slot.key]:
            unmatched.append(slot.span)
        elif slot.is_markup or slot.key == "{}" or (slot.key[0] == "%" and "(" not in slot.key):
            available[slot.key] -= 1
    return unmatched
