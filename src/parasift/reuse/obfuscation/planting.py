"""Pairs of documents with reuse planted at known offsets.

Each document is a stretch of a host text. It is laid out anew once the passages are in, with
single spaces, plain quotation marks and paragraph breaks at random, so that layout shows nothing.
"""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from parasift.errors import InputError
from parasift.reuse.obfuscation.methods import Obfuscator
from parasift.reuse.pan.annotations import Annotation
from parasift.text.sentences import split_sentences
from parasift.text.span import Span

HOST_WORDS = 1000
"""The mean length of a document before planting, where the hosts are long enough."""

_CHARACTERS_A_WORD = 6
_MOST_CASES = 3
_PASSAGE_WORDS = (40, 200)
_SENTENCES_A_PARAGRAPH = 6
_SHARED_RUN = 8  # words
_FEWEST_SENTENCES = 3
_TRIES = 50
_WORD = re.compile(r"[^\W_]+")
_SENTENCE_END = re.compile(r"[.!?][\"')]*$")
_PLAIN = str.maketrans({**dict.fromkeys("‘’", "'"), **dict.fromkeys("“”", '"'), "—": "--"})
_CONTROL = re.compile("[\0-\x1f\ufeff\ud800-\udfff]")

Passage = tuple[str, str]
"""An original and its rewrite."""


@dataclass(frozen=True)
class Planted:
    suspicious: str
    source: str
    cases: list[tuple[Span, Span]]
    """Where each rewrite stands in `suspicious`, and its original in `source`."""
    passages: list[Passage]
    """Those of the cases, in the same order, as they were given."""

    def annotations(self, suspicious: str, source: str, **details: str) -> list[Annotation]:
        """The cases, for documents with these names."""
        return [Annotation(suspicious, source, *spans, details) for spans in self.cases]


def plant(
    passages: Iterable[Passage],
    hosts: Sequence[str],
    *,
    seed: int = 0,
    host_words: int = HOST_WORDS,
) -> list[Planted]:
    """Plant every passage once, in order, one to three in each pair of documents."""
    return list(Planter(hosts, random.Random(seed), host_words).with_passages(passages))


class Planter:
    def __init__(self, hosts: Sequence[str], chance: random.Random, host_words: int) -> None:
        self._hosts = [host for host in map(_plain, hosts) if host]
        if not self._hosts:
            raise InputError("There is no host text to plant in.\nGive some documents of prose.")
        self._weights = list(accumulate(map(len, self._hosts)))
        self._chance = chance
        self._characters = host_words * _CHARACTERS_A_WORD

    def without_reuse(self) -> Planted:
        return self._planted([])

    def with_passages(self, passages: Iterable[Passage]) -> Iterator[Planted]:
        """Two passages that share text go in different pairs, as each would match the other."""
        group: list[Passage] = []
        taken: set[str] = set()
        size = self._chance.randint(1, _MOST_CASES)
        for passage in passages:
            if not all(map(_plain, passage)):
                raise InputError("A passage to plant is blank.\nLeave it out.")
            runs = _runs(passage[0]) | _runs(passage[1])
            if len(group) == size or runs & taken:
                yield self._planted(group)
                group, taken, size = [], set(), self._chance.randint(1, _MOST_CASES)
            group.append(passage)
            taken |= runs
        if group:
            yield self._planted(group)

    def with_obfuscation(self, obfuscator: Obfuscator) -> Planted:
        """Passages of the source itself, obfuscated with the suspicious document as context."""
        suspicious, source = self._two_hosts(set())
        most = min(_MOST_CASES, max(sum(map(_length, source)) // (2 * _PASSAGE_WORDS[1]), 1))
        count = min(self._chance.randint(1, most), len(source) // _FEWEST_SENTENCES)
        passages, places, rest = [], [], list[str]()
        for part in range(count):
            sentences = source[len(source) * part // count : len(source) * (part + 1) // count]
            start, end = self._passage_in(sentences)
            original = " ".join(sentences[start:end])
            rewrite = obfuscator.obfuscate(original, self._chance, " ".join(suspicious))
            passages.append((original, rewrite))
            places.append(len(rest) + start)
            rest += sentences[:start] + sentences[end:]
        return self._laid_out(suspicious, rest, passages, places)

    def _passage_in(self, sentences: list[str]) -> tuple[int, int]:
        """A run that leaves at least one sentence out."""
        wanted = self._chance.randint(*_PASSAGE_WORDS)
        start = self._chance.randrange(len(sentences) - 1)
        end = start + 1
        while sum(map(_length, sentences[start:end])) < wanted:
            if end < len(sentences) - 1:
                end += 1
            elif start:
                start -= 1
            else:
                break
        return start, end

    def _planted(self, passages: list[Passage]) -> Planted:
        taken = {run for passage in passages for text in passage for run in _runs(text)}
        suspicious, source = self._two_hosts(taken)
        return self._laid_out(suspicious, source, passages, self._places(source, len(passages)))

    def _two_hosts(self, taken: set[str]) -> tuple[list[str], list[str]]:
        """The sentences of two stretches that share no text with each other, or with `taken`."""
        for attempt in range(_TRIES):
            one, other = self._chance.choices(self._hosts, cum_weights=self._weights, k=2)
            # Two parts of one text are alike in names and subject, so are the last resort.
            if one is other and self._hosts[1:] and attempt < _TRIES // 2:
                continue
            if one is other:
                one, other = _halves(one)
            source = _without(self._stretch(one), taken)
            in_source = _runs(" ".join(source)).union(*map(_runs, source))
            suspicious = _without(self._stretch(other), taken | in_source)
            if min(len(source), len(suspicious)) >= _FEWEST_SENTENCES:
                return suspicious, source
        raise InputError(
            "The hosts are too short, or too alike, to give two documents that share no text.\n"
            "Give more documents, or longer ones, of different prose."
        )

    def _stretch(self, host: str) -> list[str]:
        length = round(self._characters * self._chance.uniform(0.5, 1.5))
        start = self._chance.randint(0, max(len(host) - length, 0))
        text = host[start : start + length]
        sentences = [span.of(text) for span in split_sentences(text)]
        return sentences[start > 0 : len(sentences) - (start + length < len(host))]

    def _places(self, sentences: list[str], count: int) -> list[int]:
        """Before which sentences to plant: between whole ones, where there are enough of those."""
        every = range(len(sentences) + 1)
        whole = [at for at in every if not at or _SENTENCE_END.search(sentences[at - 1][-6:])]
        return self._chance.sample(whole if len(whole) > count else every, count)

    def _laid_out(
        self, suspicious: list[str], source: list[str], passages: list[Passage], places: list[int]
    ) -> Planted:
        rewrites = zip(self._places(suspicious, len(passages)), passages, strict=True)
        originals = zip(places, passages, strict=True)
        here, here_spans = self._document(suspicious, {at: each[1] for at, each in rewrites})
        there, there_spans = self._document(source, {at: each[0] for at, each in originals})
        return Planted(here, there, list(zip(here_spans, there_spans, strict=True)), passages)

    def _document(self, sentences: list[str], passages: dict[int, str]) -> tuple[str, list[Span]]:
        """The text, and where the passages stand. Each goes before the sentence of its number."""
        pieces: list[str] = []
        spans: dict[int, Span] = {}
        length = 0

        def add(sentence: str) -> Span:
            nonlocal length
            ends = _SENTENCE_END.search(sentence[-6:])
            gap = "\n\n" if ends and not self._chance.randrange(_SENTENCES_A_PARAGRAPH) else " "
            pieces.extend((sentence, gap))
            start, length = length, length + len(sentence) + len(gap)
            return Span(start, start + len(sentence))

        for at in range(len(sentences) + 1):
            if at in passages:
                added = list(map(add, _spaced_sentences(_plain(passages[at]))))
                spans[at] = Span(added[0].start, added[-1].end)
            if at < len(sentences):
                add(sentences[at])
        return "".join(pieces[:-1]) + "\n", [spans[at] for at in passages]


def _plain(text: str) -> str:
    return " ".join(_CONTROL.sub(" ", text.translate(_PLAIN)).split())


def _spaced_sentences(text: str) -> list[str]:
    """Parted only where there is a space, so that joining them again adds none."""
    starts = [span.start for span in split_sentences(text) if text[span.start - 1] == " "]
    return [text[a:b].strip() for a, b in zip([0, *starts], [*starts, len(text)], strict=True)]


def _halves(text: str) -> tuple[str, str]:
    middle = text.find(". ", len(text) // 2) + 1
    return text[:middle], text[middle:].lstrip()


def _length(sentence: str) -> int:
    return sentence.count(" ") + 1


def _runs(text: str) -> set[str]:
    """Each run of eight words, or all the words of a shorter text."""
    words = _WORD.findall(text.lower())
    starts = range(max(len(words) - _SHARED_RUN, 0) + 1)
    return {" ".join(words[at : at + _SHARED_RUN]) for at in starts}


def _without(sentences: list[str], taken: set[str]) -> list[str]:
    """Less the sentences that end a taken run, or repeat earlier ones."""
    kept: list[str] = []
    seen: set[str] = set()
    lead = ""
    for sentence in sentences:
        own, joined = _runs(sentence), f"{lead} {sentence}"
        if seen.isdisjoint(own) and taken.isdisjoint(own | _runs(joined)):
            kept.append(sentence)
            seen |= own
            lead = " ".join(_WORD.findall(joined)[1 - _SHARED_RUN :])
    return kept
