"""Broken English: loops, shuffled words, a cut-off ending, mis-decoded characters.

Each sign counts only where the source doesn't show it too, so terse or odd sources are no fault.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from operator import eq

import numpy as np

from parasift.judge.findings import Finding
from parasift.text.languages.english.language import English
from parasift.text.reading import Passage
from parasift.text.span import Span

_GRAMMAR = English.grammar
_WORDS = English.fluency

_LONGEST_LOOP = 40
_MOJIBAKE = re.compile(r"[ÃÂ][\x80-\xbf\u20ac©]|â€|\ufffd")


def check_fluency(source: Passage, candidate: Passage) -> Iterator[Finding]:
    for fault, find in _SIGNS.items():
        spans = find(candidate, source)
        if spans and len(spans) > len(find(source, candidate)):
            yield Finding("garbled", [], spans, message=f"The rewrite {fault}.")


def _loops(text: Passage, _other: Passage) -> list[Span]:
    """A word or phrase said again at once."""
    words, keys = text.words, text.words.keys
    fresh = len(keys) <= 2 * _LONGEST_LOOP and len(set(pairwise(keys))) == len(keys) - 1
    if fresh and not any(map(eq, keys, keys[1:])):
        return []  # As in most sentences, no pair of words comes twice, and no word twice in a row.
    hashes = np.array(list(map(hash, keys)))
    spans = []
    for size in range(1, min(len(keys) // 2, _LONGEST_LOOP) + 1):
        echoes = (hashes[size:] == hashes[:-size]).tobytes()
        for run in re.finditer(b"\1{%d,}" % size, echoes) if b"\1" * size in echoes else ():
            for times in range(2, min(len(run[0]) // size, 2) + 2):
                last = run.start() + times * size - 1
                span = Span(words.starts[run.start()], words.ends[last])
                written = span.of(text.text)  # A section may open with its heading's last words.
                is_long = size > 2 and ("\n" not in written or size > 6)
                if times > 2 or is_long or _is_stutter(written, keys[last]):
                    spans.append(span)
    spans = [span for span in spans if not _slots_differ(text, span)]
    return [span for span in spans if any(map(str.isalpha, span.of(text.text)))]


def _slots_differ(text: Passage, span: Span) -> bool:
    """Slots are no words, so the rows of a table may seem alike that are not."""
    keys = [each.key for each in text.slots if span.overlaps(each.span)]
    return 2 * len(set(keys)) > len(keys) > 1


def _is_stutter(written: str, last: str) -> bool:
    """Not "had had", "Bora Bora" or "come on, come on"."""
    plain = written.replace(" ", "").isalpha() and not written.istitle()
    return plain and last not in _WORDS.MAY_DOUBLE


def _disorder(text: Passage, other: Passage) -> list[Span]:
    words, mine, theirs = text.words, text.words.keys, other.words.keys
    if not _WORDS.CLASHES.isdisjoint(pairwise(mine)):
        places = [at for at, pair in enumerate(pairwise(mine)) if pair in _WORDS.CLASHES]
        if places := [at for at in places if _is_clash(text, at)]:
            return [Span(words.starts[at], words.ends[at + 1]) for at in places]
    # The other text's very words, with hardly two left side by side, and its capital astray.
    if len(mine) < 5 or len(mine) != len(theirs) or sorted(mine) != sorted(theirs):
        return []
    kept = len(set(pairwise(mine)) & set(pairwise(theirs))) / (len(mine) - 1)
    return text.spans if kept < 0.3 and _oddities(text) > _oddities(other) else []


def _is_clash(text: Passage, at: int) -> bool:
    """Whether this word and the next are as wrong as they seem."""
    words, end = text.words, text.words.ends[at + 1]
    first, second = words.written[at : at + 2]
    if text.text[words.ends[at] : words.starts[at + 1]] != " " or text.text[end : end + 1] == "-":
        return False  # "A to-do list".
    if first == "A" or second.isupper():
        return False  # "Plan A is", "the IT desk".
    return not (words.keys[at] in _WORDS.BEFORE_NOUNS and second.istitle())


def _oddities(text: Passage) -> int:
    written, words = text.written, text.words
    inner_capitals = sum(
        words.stems[at] in _GRAMMAR.FUNCTION_WORDS
        and words.keys[at] != "i"
        and words.written[at].istitle()
        for at in range(1, len(words))
    )
    stray_stops = len(re.findall(r"[a-z][.?!] [a-z]", written))
    unended = written[-1] not in ".?!\"'"
    return inner_capitals + stray_stops + unended + written[0].islower()


def _cut_off(text: Passage, other: Passage) -> list[Span]:
    items = text.items
    if len(items) < 3 or items.written[-1] == "A":
        return []
    last, end = items.keys[-1], items.ends[-1]
    if text.slots and text.slots[-1].span.start >= end:
        return []
    ending = text.text[end:].strip()
    unended = ending in ("", ",", "-", "...") and other.written.rstrip("\"')")[-1:] in (".", "!")
    if last in _WORDS.NEVER_LAST or (
        unended and (last in _WORDS.RARELY_LAST or ending in (",", "-"))
    ):
        return [items.span(-1)]
    return []


def _letter_runs(text: Passage, _other: Passage) -> list[Span]:
    keys = text.words.keys
    return [text.words.span(at) for at, key in enumerate(keys) if len(key) > 50 and key.isalpha()]


def _mojibake(text: Passage, _other: Passage) -> list[Span]:
    if text.text.isascii():
        return []
    return [Span(*match.span()) for match in _MOJIBAKE.finditer(text.text)]


_SIGNS = {
    "repeats itself": _loops,
    "has words in an order that English doesn't allow": _disorder,
    "breaks off before its end": _cut_off,
    "has a run of letters too long for any word": _letter_runs,
    "has wrongly decoded characters": _mojibake,
}
