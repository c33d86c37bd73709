"""Slots must survive a rewrite, letter for letter, and an answer may not make any up."""

import re
from collections import Counter
from collections.abc import Iterator

from parasift.judge.findings import Finding
from parasift.text.reading import Passage
from parasift.text.span import Span
from parasift.text.word_set import word_set

_CODE_WORD = re.compile(r"(?<![\w\\])\w+")
# Any code needs these, and may give its own names to things.
_GLUE = word_set(
    "import from as def return if else for in with print true false none null const let var new "
    "function async await require console log sudo export"
)
_ASSIGNED = re.compile(r"(?<![\w(,.-])(?<!, )([a-z_]+) = |\b(?:as|for) ([a-z_]+)\b")


def check_slots(
    source: Passage, candidate: Passage, *, may_omit: bool, question: str = ""
) -> Iterator[Finding]:
    if not (source.slots or candidate.slots):
        return
    lost, added = [] if may_omit else _unmatched(source, candidate), _unmatched(candidate, source)
    if may_omit and added:
        added = _made_up(candidate, set(added), f"{source.text} {question}")
    if lost or added:
        yield Finding("placeholder", lost, added)


def _unmatched(text: Passage, other: Passage) -> list[Span]:
    """A named slot may be said once or twice. Tags and `%s` are filled by count."""
    available = Counter(slot.identity for slot in other.slots)
    unmatched, squeezed = [], None
    for slot in text.slots:
        if available[slot.identity]:
            if slot.is_markup or slot.key == "{}" or (slot.key[0] == "%" and "(" not in slot.key):
                available[slot.identity] -= 1
            continue
        # One text may put in backticks what the other has bare, or inside more code.
        squeezed = "".join(other.text.split()) if squeezed is None else squeezed
        in_code = slot.code or any(each.code for each in other.slots)
        if slot.identity in available or not in_code or not _holds(other, squeezed, slot.identity):
            unmatched.append(slot.span)
    return unmatched


def _holds(text: Passage, squeezed: str, code: str) -> bool:
    """Whole: `-n 5` is not in "-n 50"."""
    if code not in squeezed:
        return False
    spaced = r"\s*".join(map(re.escape, code))
    return bool(re.search(rf"(?<!\w){spaced}(?!\w)", text.text))


def _made_up(answer: Passage, unmatched: set[Span], known: str) -> list[Span]:
    """An answer may put code together from the names and values that it was given."""
    words = set(_CODE_WORD.findall(known.lower()))
    return [
        slot.span
        for slot in answer.slots
        if slot.span in unmatched and not slot.is_markup
        if not (words.issuperset(_names_used(slot.code)) if slot.code else _has(known, slot.key))
    ]


def _names_used(code: str) -> set[str]:
    """A name that the code sets and then uses is its own. One that it only sets is a setting."""
    words = Counter(_CODE_WORD.findall(code.lower()))
    own = {name for names in _ASSIGNED.findall(code) for name in names if words[name] > 1}
    # A single word, such as `false`, is a value.
    return set(words) - own - _GLUE if len(words) > 3 else set(words)


def _has(text: str, slot: str) -> bool:
    """A user's name may be given the "@" of a mention."""
    return bool(re.search(rf"(?<!\w){re.escape(slot.removeprefix('@'))}(?!\w)", text))
