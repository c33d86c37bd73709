"""Sentences, with the overlong ones divided so that every piece is quick to read."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sentencex import get_sentence_boundaries

from parasift.text.span import Span

MAX_CHARACTERS = 450

# Where to divide an overlong sentence, best first. The splitter keeps a quotation whole.
_BREAKS = [
    re.compile(each)
    for each in (
        r"[.!?][\"')]*\s+|[。।؟][\"'」』)]*\s*",
        r"[;:—؛]\s*",
        r",\s+|[、،]\s*|(?<=[\u3040-\u9fff]),",
        r"\n",
        r"\s+",
    )
]
# Thai and Lao have no full stop. A space ends a sentence, but also sets off names and figures.
_ENDED_BY_SPACE = ("th", "lo")
_LONG_PHRASE = re.compile(r"(?<![ก-ໟ])[ก-ໟ]{30,}+ +(?=[ก-ໟ]{20})")
_CONTENT = re.compile(r"\S(?:.*\S)?", re.DOTALL)
# With no stop before its end, and nothing like a list, a text has no need of the splitter.
_UNBROKEN = re.compile(r"[A-Za-z\"][A-Za-z0-9 ,;'\"$%&-]*+[.!?]?")
_BLANK_LINES = re.compile(r"\n *\n\s*")
# The splitter ends a sentence within "5 p.m. EST".
_TIME_ZONE = re.compile(r"(?<=[ap]\.m\. )(?:[A-Z]{1,3}T|UTC|Eastern|Central|Mountain|Pacific)\b")
# Many languages write "3rd" as "3.". In German, the noun after it has a capital.
_ORDINAL = re.compile(r"(\b(?i:[aiv]o?m|zu[mr]|beim|de[mnrs]|die|das) \d{1,3})?(?<=\d)\. $")
_LIST_ITEM = re.compile(r"\n(?= *(?:[-*•]|\d{1,2}[.)])\s)")


def split_sentences(text: str, language: str = "en") -> list[Span]:
    """Spans that together hold every visible character of the text."""
    ends = {len(text)} if _UNBROKEN.fullmatch(text) else _ends(text, language)
    if len(ends) == 1 and 0 < len(text) <= MAX_CHARACTERS and text == text.strip():
        return [Span(0, len(text))]
    sentences: list[Span] = []
    start = 0
    for previous, end in pairwise([0, *sorted(ends)]):
        # A list's number or a stray mark belongs to what follows.
        if end == len(text) or any(map(str.isalpha, text[previous:end])):
            sentences += _divide(text, start, end)
            start = end
    return sentences


def _ends(text: str, language: str) -> set[int]:
    ends = {len(text)}
    if "\n" in text:
        # Many blank lines in a row mean no more than one, and slow the splitter down.
        text = _BLANK_LINES.sub(lambda lines: "\n\n".ljust(len(lines[0])), text)
        ends.update(match.end() for match in _LIST_ITEM.finditer(text))
    for boundary in get_sentence_boundaries(language, text):
        end = boundary["end_index"]
        if not (_TIME_ZONE.match(text, end) or _follows_ordinal(text, end, language)):
            ends.add(end)
    if language in _ENDED_BY_SPACE:
        ends.update(match.end() for match in _LONG_PHRASE.finditer(text))
    return ends


def _follows_ordinal(text: str, end: int, language: str) -> bool:
    ordinal = language != "en" and _ORDINAL.search(text, max(0, end - 11), end)
    return bool(ordinal and (text[end : end + 1].islower() or (language == "de" and ordinal[1])))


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
