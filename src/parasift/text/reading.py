"""One text, read once: its sentences, with the words, quantities, slots and terms of each."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, TypeVar

from parasift.text.glossary import Glossary, Term
from parasift.text.quantities.finder import find_quantities
from parasift.text.quantities.values import Date, Quantity
from parasift.text.sentences import split_sentences
from parasift.text.slots import Slot, find_slots
from parasift.text.span import Span
from parasift.text.words import Word, split_words


@dataclass(frozen=True)
class Passage:
    """Some sentences of `text`, in order. All spans count from the start of `text`."""

    text: str
    spans: list[Span]
    words: list[Word]
    """The words outside slots."""
    items: list[Word]
    """The words, but with each slot, glossary term and quantity as one, stemmed to what it is."""
    quantities: list[Quantity]
    slots: list[Slot]
    terms: list[Term]

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(item.stem for item in self.items)

    @cached_property
    def content(self) -> frozenset[str]:
        return frozenset(item.stem for item in self.items if item.is_content)

    @cached_property
    def written(self) -> str:
        return " ".join(span.of(self.text) for span in self.spans)

    @cached_property
    def _by_value(self) -> dict[object, list[Quantity]]:
        index = defaultdict(list)
        for quantity in self.quantities:
            for key in quantity.keys:
                index[key].append(quantity)
        return index

    def quantities_like(self, quantity: Quantity) -> list[Quantity]:
        """Those that may agree with it. Among very many, a rounded match means nothing."""
        if len(self.quantities) <= 200:
            return self.quantities
        return [each for key in quantity.keys for each in self._by_value.get(key, [])[:200]]

    def gap(self, index: int) -> str:
        """The punctuation and space before an item."""
        start = self.items[index - 1].span.end if index else self.spans[0].start
        return self.text[start : self.items[index].span.start]


def join(sentences: Sequence[Passage]) -> Passage:
    if len(sentences) == 1:
        return sentences[0]
    return Passage(
        sentences[0].text,
        [span for each in sentences for span in each.spans],
        [word for each in sentences for word in each.words],
        [item for each in sentences for item in each.items],
        [quantity for each in sentences for quantity in each.quantities],
        [slot for each in sentences for slot in each.slots],
        [term for each in sentences for term in each.terms],
    )


@dataclass(frozen=True)
class Reading:
    sentences: list[Passage]

    @cached_property
    def whole(self) -> Passage:
        return join(self.sentences)


def read(text: str, body: Span, glossary: Glossary, protect: Iterable[re.Pattern[str]]) -> Reading:
    """Read the part `body` of a cleaned text. It must hold something visible."""
    text = " " * body.start + body.of(text)
    slots = find_slots(text, protect)
    words = _outside(split_words(text), slots)
    terms = glossary.find(words)
    quantities = find_quantities(
        text, [each.span for each in slots] + [each.span for each in terms]
    )

    wholes = [
        *(Word(slot.key, f"<{slot.key}>", slot.span) for slot in slots if not slot.is_markup),
        *(Word(term.headword, f"={term.headword}", term.span) for term in terms),
        *(_as_word(quantity, text) for quantity in quantities if not quantity.incidental),
    ]
    wholes.sort(key=_start)
    items = sorted([*_outside(words, wholes), *wholes], key=_start)
    return Reading(
        [
            Passage(
                text,
                [span],
                _within(words, span),
                _within(items, span),
                _within(quantities, span),
                _within(slots, span),
                _within(terms, span),
            )
            for span in _unbroken(split_sentences(text), wholes)
        ]
    )


class _Placed(Protocol):
    @property
    def span(self) -> Span: ...


_Thing = TypeVar("_Thing", bound=_Placed)


def _start(thing: _Placed) -> int:
    return thing.span.start


def _within(things: Sequence[_Thing], span: Span) -> list[_Thing]:
    first, last = (bisect_left(things, edge, key=_start) for edge in span)
    return list(things[first:last])


def _covering(span: Span, things: Sequence[_Thing]) -> _Thing | None:
    before = bisect_left(things, span.end, key=_start)
    return things[before - 1] if before and things[before - 1].span.end > span.start else None


def _outside(words: list[Word], things: Sequence[_Placed]) -> list[Word]:
    return [word for word in words if not _covering(word.span, things)] if things else words


def _unbroken(sentences: list[Span], wholes: list[Word]) -> list[Span]:
    """Where a sentence ends inside a slot or a date, move its end past that."""
    moved: list[Span] = []
    for start, end in sentences:
        if inside := _covering(Span(end, end), wholes):
            end = inside.span.end
        start = max(start, moved[-1].end) if moved else start
        if start < end:
            moved.append(Span(start, end))
    return moved


def _as_word(quantity: Quantity, text: str) -> Word:
    value = quantity.readings[0]
    stem = f"#{tuple(value)}" if isinstance(value, Date) else f"#{value.dimension} {value.size:.6g}"
    return Word(quantity.span.of(text).lower(), stem, quantity.span)
