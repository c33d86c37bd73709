"""One text, read once: its sentences, with the words, quantities, slots and terms of each."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TypeVar

from parasift.text.cues import lowered
from parasift.text.glossary import Glossary, Term
from parasift.text.quantities.finder import find_quantities
from parasift.text.quantities.values import Date, Quantity
from parasift.text.sentences import split_sentences
from parasift.text.slots import Slot, find_slots
from parasift.text.span import Span
from parasift.text.words import FUNCTION_WORDS, Word, split_words


@dataclass(slots=True, eq=False)
class Passage:
    """Some sentences of `text`, in order. All spans count from the start of `text`."""

    text: str
    lowered: str
    """All of `text`, in lower case."""
    spans: list[Span]
    words: list[Word]
    """The words outside slots."""
    items: list[Word]
    """The words, but with each slot, glossary term and quantity as one, stemmed to what it is."""
    quantities: list[Quantity]
    slots: list[Slot]
    terms: list[Term]

    written: str = field(init=False)
    keys: list[str] = field(init=False)
    """Of the words."""
    sequence: list[str] = field(init=False)
    """The items' stems, in order."""
    stems: frozenset[str] = field(init=False)
    content: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        self.written = " ".join([self.text[start:end] for start, end in self.spans])
        self.keys = [word.key for word in self.words]
        self.sequence = [item.stem for item in self.items]
        self.stems = frozenset(self.sequence)
        self.content = self.stems - FUNCTION_WORDS

    def gap(self, index: int) -> str:
        """The punctuation and space before an item."""
        start = self.items[index - 1].end if index else self.spans[0].start
        return self.text[start : self.items[index].start]

    def spans_of(self, stems: frozenset[str]) -> list[Span]:
        return [item.span for item in self.items if item.stem in stems]


def join(sentences: Sequence[Passage]) -> Passage:
    if len(sentences) == 1:
        return sentences[0]
    return Passage(
        sentences[0].text,
        sentences[0].lowered,
        [span for each in sentences for span in each.spans],
        [word for each in sentences for word in each.words],
        [item for each in sentences for item in each.items],
        [quantity for each in sentences for quantity in each.quantities],
        [slot for each in sentences for slot in each.slots],
        [term for each in sentences for term in each.terms],
    )


@dataclass(slots=True)
class Reading:
    sentences: list[Passage]
    whole: Passage


def read(text: str, body: Span, glossary: Glossary, protect: Iterable[re.Pattern[str]]) -> Reading:
    """Read the part `body` of a cleaned text. It must hold something visible."""
    text = " " * body.start + body.of(text)
    slots = find_slots(text, protect)
    words = split_words(text)
    wholes = []
    if slots:
        stand_ins = [_as_word(slot.key, f"<{slot.key}>", slot.span, text) for slot in slots]
        words = _outside(words, stand_ins)
        wholes += [word for word, slot in zip(stand_ins, slots, strict=True) if not slot.is_markup]
    terms = glossary.find(words)
    for term in terms:
        wholes.append(_as_word(term.headword, f"={term.headword}", term.span, text))
    quantities = find_quantities(text, list(map(_span, (*slots, *terms))))
    for quantity in quantities:
        if not quantity.incidental:
            key = quantity.span.of(text).lower()
            wholes.append(_as_word(key, _stem(quantity), quantity.span, text))

    items, spans = words, split_sentences(text)
    if wholes:
        wholes.sort(key=_start)
        items = sorted([*_outside(words, wholes), *wholes], key=_start)
    if len(spans) == 1 and not slots:
        whole = Passage(text, lowered(text), spans, words, items, quantities, slots, terms)
        return Reading([whole], whole)
    lower = lowered(text)
    sentences = [
        Passage(
            text,
            lower,
            [span],
            _within(words, span, _start),
            _within(items, span, _start),
            _within(quantities, span, _span_start),
            _within(slots, span, _span_start),
            _within(terms, span, _span_start),
        )
        for span in _unbroken(spans, wholes)
    ]
    return Reading(sentences, join(sentences))


_Thing = TypeVar("_Thing")
_start, _end = attrgetter("start"), attrgetter("end")
_span, _span_start = attrgetter("span"), attrgetter("span.start")


def _within(things: list[_Thing], span: Span, start: Callable[[_Thing], int]) -> list[_Thing]:
    first = bisect_left(things, span.start, key=start)
    return things[first : bisect_left(things, span.end, first, key=start)]


def _outside(words: list[Word], wholes: list[Word]) -> list[Word]:
    """The words that overlap none of the wholes. Both are in order."""
    kept, at = [], 0
    for whole in wholes:
        first = bisect_right(words, whole.start, at, key=_end)
        kept += words[at:first]
        at = bisect_left(words, whole.end, first, key=_start)
    return kept + words[at:]


def _unbroken(sentences: list[Span], wholes: list[Word]) -> list[Span]:
    """Where a sentence ends inside a slot or a date, move its end past that."""
    moved: list[Span] = []
    for start, end in sentences:
        if begun := bisect_left(wholes, end, key=_start):
            end = max(end, wholes[begun - 1].end)
        start = max(start, moved[-1].end) if moved else start
        if start < end:
            moved.append(Span(start, end))
    return moved


def _as_word(key: str, stem: str, span: Span, text: str) -> Word:
    return Word(key, stem, span.of(text), True, span.start, span.end)


def _stem(quantity: Quantity) -> str:
    value = quantity.readings[0]
    return f"#{tuple(value)}" if isinstance(value, Date) else f"#{value.dimension} {value.size:.6g}"
