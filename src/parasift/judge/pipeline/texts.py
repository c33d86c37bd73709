"""One text of a pair, made ready: its sentences, and the place of each in the layout."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from parasift.features.alignment import SentenceIndex
from parasift.judge.standard import Standard
from parasift.text.languages.language import Language
from parasift.text.quantities.search import Values
from parasift.text.reading import Passage, Reading, read
from parasift.text.sentences import MAX_CHARACTERS, split_sentences
from parasift.text.span import Span
from parasift.text.structure.blocks import Block, Citation
from parasift.text.structure.outline import Outline

_TOKEN = re.compile(r"\w+|[!-/:-@[-`{-~]")
# Who speaks, at the start of a turn: "[0:08] Ana Ruiz: ", or as a line of its own, "Ana Ruiz 0:08".
_TIME = r"[(\[]?\d\d?(?::\d\d){1,2}(?: ?[AaPp][Mm])?[)\]]?"
_NAME = r"[A-Z][\w.'-]*+(?:,? [A-Z\d][\w.'-]*+(?!:\d)){0,3}"
_SPEAKER = re.compile(
    rf"(?:{_TIME} )?{_NAME}(?: {_TIME}| \([^()]{{1,30}}\))?: |{_NAME} {_TIME}(?:(?P<alone>$)| )"
)


class Place(NamedTuple):
    """Where a sentence stands."""

    is_claim: bool = True
    """False for code, and for a heading that only names a subject."""
    context: tuple[int, ...] = ()
    """The sentences that it is read with: its heading, and the lead-in of its list."""
    passage: int = 0
    citations: tuple[Citation, ...] = ()
    number: str = ""
    """That of the numbered item that it is in."""
    speaker: tuple[int, ...] = ()
    """In a dialogue, the earlier sentence that tells whose turn it is."""


@dataclass(eq=False)
class PreparedText:
    outline: Outline
    language: Language
    reading: Reading
    """Wrappers and courtesies are blanked out of it."""
    places: list[Place]

    @classmethod
    def of(
        cls, outline: Outline, language: Language, sentences: list[Span], standard: Standard
    ) -> "PreparedText":
        """`sentences` are those to read, in order."""
        text = _blanked(outline.text, sentences)
        reading = read(text, standard.glossary, standard.protect, sentences, language.code)
        return cls(outline, language, reading, _places(outline, reading, language))

    @property
    def whole(self) -> Passage:
        return self.reading.whole

    @property
    def sentences(self) -> list[Passage]:
        return self.reading.sentences

    @cached_property
    def index(self) -> SentenceIndex:
        return SentenceIndex(self.sentences, 0)

    @cached_property
    def values(self) -> Values:
        return Values(self.whole.quantities)

    @cached_property
    def sizes(self) -> list[int]:
        """Of each sentence, in bytes, which track an encoder's tokens in any script.

        Figures and marks make many short tokens, so each counts as at least four.
        """
        return [
            max(len(written.encode(errors="replace")) + 1, 4 * len(_TOKEN.findall(written)))
            for written in (each.written for each in self.sentences)
        ]

    @cached_property
    def size(self) -> int:
        return sum(self.sizes)

    @cached_property
    def openings(self) -> dict[int, int]:
        """The first sentence of each passage."""
        return {place.passage: at for at, place in reversed(list(enumerate(self.places)))}

    @cached_property
    def passage_stems(self) -> dict[int, set[str]]:
        stems: dict[int, set[str]] = {at + 1: set() for at in range(self.outline.passages)}
        for sentence, place in zip(self.sentences, self.places, strict=True):
            stems.setdefault(place.passage, set()).update(sentence.content)
        return stems

    def positions(self, part: Passage) -> list[int]:
        """Those of the sentences that make up `part`."""
        return [self._positions[span] for span in part.spans]

    def context(self, at: int) -> tuple[int, ...]:
        """The sentences without which this one may be misread."""
        place = self.places[at]
        follows = at and self.places[at - 1].passage == place.passage
        if follows and self.language.points_back(self.sentences[at].words.keys):
            return (*place.context, *place.speaker, at - 1)
        return (*place.context, *place.speaker)

    @cached_property
    def _positions(self) -> dict[Span, int]:
        return {each.spans[0]: at for at, each in enumerate(self.sentences)}


def sentences_of(outline: Outline, body: Span, language: Language) -> list[Span]:
    """No sentence runs over the end of a block, and a row or a piece of code is one."""
    sentences = []
    for block, line in outline.lines() if outline.blocks else [(None, body)]:
        span = Span(max(line.start, body.start), min(line.end, body.end))
        written = span.of(outline.text)
        if block and block.kind in ("row", "code", "heading") and len(written) <= MAX_CHARACTERS:
            sentences += [span] if written.strip() else []
        elif written.strip():
            sentences += [
                each.shifted(span.start) for each in split_sentences(written, language.code)
            ]
    return sentences


def _blanked(text: str, kept: list[Span]) -> str:
    parts, at = [], 0
    for start, end in kept:
        gap = text[at:start]
        parts += [gap if gap.isspace() else " " * len(gap), text[start:end]]
        at = end
    return "".join(parts)


def _places(outline: Outline, reading: Reading, language: Language) -> list[Place]:
    if not outline.blocks:
        return [Place()] * len(reading.sentences)
    lines = list(outline.lines())
    starts = [line.start for _, line in lines]
    owned: dict[Block, list[int]] = {}
    for at, sentence in enumerate(reading.sentences):
        block, _ = lines[bisect_right(starts, sentence.spans[0].start) - 1]
        owned.setdefault(block, []).append(at)
    places: list[Place] = []
    speakers = _speakers(owned)
    for block, own in owned.items():
        leading = block.heading, block.lead_in and block.lead_in.lead_in, block.lead_in
        context = tuple(owned[each][-1] for each in leading if each in owned)
        begins = [outline.original(reading.sentences[at].spans[0]).start for at in own]
        cited: list[list[Citation]] = [[] for _ in own]
        for citation in block.citations:  # A marker follows what it vouches for.
            cited[max(0, bisect_right(begins, citation.span.start) - 1)].append(citation)
        for at, citations in zip(own, cited, strict=True):
            names_only = block.kind == "heading" and not language.asserts(
                reading.sentences[at].written
            )
            is_claim = block.kind != "code" and not names_only
            speaker = tuple(each for each in speakers.get(block, ()) if each < at)
            places.append(
                Place(is_claim, context, block.passage, tuple(citations), block.number, speaker)
            )
    return places


def _speakers(owned: dict[Block, list[int]]) -> dict[Block, tuple[int]]:
    """For each turn, the sentence with its speaker. A text is a dialogue if one speaks twice."""
    speakers, names = {}, []
    for block, following in zip_longest(owned, list(owned)[1:]):
        if block.kind == "text" and (label := _SPEAKER.match(block.text)):
            speakers[following if label["alone"] is not None else block] = (owned[block][0],)
            names.append(re.sub(_TIME, "", label[0]).strip())
    return speakers if len(set(names)) < len(names) else {}
