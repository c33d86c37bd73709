"""Broken English: loops, shuffled words, a cut-off ending, mis-decoded characters.

Each sign counts only where the source doesn't show it too, so terse or odd sources are no fault.
"""

import re
from collections.abc import Iterator
from itertools import pairwise, product

from parasift.judge.findings import Finding
from parasift.text.reading import Passage
from parasift.text.span import Span
from parasift.text.words import ARTICLES, BE, POSSESSIVES, Word, word_set

_BEFORE_NOUNS = (ARTICLES | POSSESSIVES) - {"her", "his"}
_NEVER_AFTER_THEM = (
    _BEFORE_NOUNS
    | (BE - {"being", "am"})
    | word_set("of to and or but by for with from at on has have had that this he she it we they")
)
_NEVER_LAST = _BEFORE_NOUNS | word_set("and or but because than although whose")
_RARELY_LAST = word_set(
    "of to for with from at by that which is are was were will has have as into"
)
_CLASHES = frozenset(
    [*product(_BEFORE_NOUNS, _NEVER_AFTER_THEM), *product(word_set("of from with at into"), ["of"])]
)
_MAY_DOUBLE = word_set("had that very so no bye ha many far long really")
_LONGEST_LOOP = 40
_MOJIBAKE = re.compile(r"[ÃÂ][\x80-\xbf\u20ac©]|â€|\ufffd")


def check_fluency(source: Passage, candidate: Passage) -> Iterator[Finding]:
    for fault, find in _SIGNS.items():
        spans = find(candidate, source)
        if spans and len(spans) > len(find(source, candidate)):
            yield Finding("garbled", [], spans, message=f"The rewrite {fault}.")


def _loops(text: Passage, _other: Passage) -> list[Span]:
    """A word or phrase said again at once."""
    words, keys = text.words, text.keys
    spans = []
    for size, places in _echoes(keys):
        run, previous = 0, -1
        for at in places:
            run, previous = run + 1 if at == previous + 1 else 1, at
            if run in (size, 2 * size):
                span = Span(words[at - run - size + 1].start, words[at].end)
                if run > size or size > 2 or _is_stutter(span.of(text.text), keys[at]):
                    spans.append(span)
    return [span for span in spans if any(map(str.isalpha, span.of(text.text)))]


def _echoes(keys: list[str]) -> list[tuple[int, list[int]]]:
    """Each distance at which enough words come again to make a loop, with their places."""
    earlier: dict[str, list[int]] = {}
    echoes: dict[int, list[int]] = {}
    for at, key in enumerate(keys):
        if key not in earlier:
            earlier[key] = [at]
            continue
        for before in reversed(earlier[key]):
            if at - before > _LONGEST_LOOP:
                break
            echoes.setdefault(at - before, []).append(at)
        earlier[key].append(at)
    return sorted([each for each in echoes.items() if len(each[1]) >= each[0]])


def _is_stutter(written: str, last: str) -> bool:
    """Not "had had", "Bora Bora" or "come on, come on"."""
    plain = written.replace(" ", "").isalpha() and not written.istitle()
    return plain and last not in _MAY_DOUBLE


def _disorder(text: Passage, other: Passage) -> list[Span]:
    words, mine, theirs = text.words, text.keys, other.keys
    spans = [
        Span(words[at].start, words[at + 1].end)
        for at, pair in enumerate(pairwise(mine))
        if pair in _CLASHES and _is_clash(text.text, words[at], words[at + 1])
    ]
    if spans:
        return spans
    # The other text's very words, with hardly two left side by side, and its capital astray.
    if len(mine) < 5 or len(mine) != len(theirs) or sorted(mine) != sorted(theirs):
        return []
    kept = len(set(pairwise(mine)) & set(pairwise(theirs))) / (len(mine) - 1)
    return text.spans if kept < 0.3 and _oddities(text) > _oddities(other) else []


def _is_clash(text: str, first: Word, second: Word) -> bool:
    if text[first.end : second.start] != " " or text[second.end : second.end + 1] == "-":
        return False  # "A to-do list".
    if first.written == "A" or second.written.isupper():
        return False  # "Plan A is", "the IT desk".
    return not (first.key in _BEFORE_NOUNS and second.written.istitle())


def _oddities(text: Passage) -> int:
    written = text.written
    inner_capitals = sum(
        not word.is_content and word.key != "i" and word.written.istitle()
        for word in text.words[1:]
    )
    stray_stops = len(re.findall(r"[a-z][.?!] [a-z]", written))
    unended = written[-1] not in ".?!\"'"
    return inner_capitals + stray_stops + unended + written[0].islower()


def _cut_off(text: Passage, other: Passage) -> list[Span]:
    last = text.items[-1] if text.items else None
    if not last or len(text.items) < 3 or last.written == "A":
        return []
    ending = text.text[last.end :].strip()
    if text.slots and text.slots[-1].span.start >= last.end:
        return []
    unended = ending in ("", ",", "-", "...") and other.written.rstrip("\"')")[-1:] in (".", "!")
    if last.key in _NEVER_LAST or (unended and (last.key in _RARELY_LAST or ending in (",", "-"))):
        return [last.span]
    return []


def _letter_runs(text: Passage, _other: Passage) -> list[Span]:
    return [word.span for word in text.words if len(word.key) > 50 and word.key.isalpha()]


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
