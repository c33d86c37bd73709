"""Step 2: each claim, with the part of the other text in which to look for its support.

Each sentence of the candidate is a claim on the source. For a paraphrase, each sentence of the
source is also a claim on the candidate. Both directions go through the same steps, so swapping the
texts changes nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from parasift.features.alignment import Support, align, align_by_likeness
from parasift.judge.findings import Finding
from parasift.judge.pipeline.prepare import PreparedPair
from parasift.judge.pipeline.texts import Place, PreparedText
from parasift.judge.tasks import Task
from parasift.judge.verdict import Side
from parasift.text.reading import Passage
from parasift.text.span import Span

# Fewer words than these, such as "Yes.", may well stand in the source and mean something else.
_FEWEST_QUOTED = 5

Embed = Callable[[Sequence[str]], NDArray[np.float32]]


@dataclass(slots=True, eq=False)
class AlignedClaim:
    """The sentence `at` of one side. In a short pair, `support` is of the two whole texts."""

    pair: PreparedPair
    side: Side
    at: int
    support: Support
    is_quoted: bool
    """Whether the other text has it word for word, so that no model need read it."""
    only_passages: frozenset[int] | None = None
    """To check a citation: the passages in which its support must lie."""
    findings: list[Finding] = field(default_factory=list)
    """What the checks found, with the claim's spans as the candidate's."""
    signals: dict[str, float] = field(default_factory=dict)
    worked_out: list[Span] = field(default_factory=list)
    """Its numbers that follow by arithmetic from those of its support."""

    @property
    def own(self) -> PreparedText:
        return self.pair.candidate if self.side == "candidate" else self.pair.source

    @property
    def other(self) -> PreparedText:
        return self.pair.source if self.side == "candidate" else self.pair.candidate

    @property
    def sentence(self) -> Passage:
        return self.own.sentences[self.at]

    @property
    def span(self) -> Span:
        return self.sentence.spans[0]

    @property
    def place(self) -> Place:
        return self.own.places[self.at]

    @property
    def focus_sentences(self) -> list[Passage]:
        """Those of the other text that cover its words."""
        return [self.other.sentences[at] for at in self.other.positions(self.support.focus)]


def align_claims(pair: PreparedPair, task: Task, embed: Embed | None = None) -> list[AlignedClaim]:
    """Support is found by shared words, or across languages by `embed`."""
    source, candidate = pair.readings
    supports: dict[Side, list[Support]] = {}
    supports["candidate"] = align(source, candidate, parallel=task.both_ways)
    if task.both_ways:
        supports["source"] = align(candidate, source, parallel=True)
    if embed and pair.is_translated and not supports["candidate"][0].is_whole:
        known, new = (embed([each.written for each in text.sentences]) for text in pair.readings)
        supports["candidate"] = align_by_likeness(source, candidate, new @ known.T)
        if task.both_ways:
            supports["source"] = align_by_likeness(candidate, source, known @ new.T)
    return [claim for side, own in supports.items() for claim in _claims(pair, side, own, task)]


def _claims(
    pair: PreparedPair, side: Side, supports: list[Support], task: Task
) -> Iterator[AlignedClaim]:
    own, other = (
        (pair.source, pair.candidate) if side == "source" else (pair.candidate, pair.source)
    )
    places = [at for at, place in enumerate(own.places) if place.is_claim]
    if supports[0].is_whole:
        for at in places or range(len(own.places)):
            yield AlignedClaim(pair, side, at, supports[0], pair.is_copy)
        return
    for at in places:
        quoted = pair.is_copy or _is_quoted(own, at, other, supports[at], task)
        yield AlignedClaim(pair, side, at, supports[at], quoted)


def _is_quoted(
    own: PreparedText, at: int, other: PreparedText, support: Support, task: Task
) -> bool:
    """The same words say something else under another lead-in, or about another "it"."""
    sentence, focus = own.sentences[at], support.focus
    if len(focus.spans) > 1 or sentence.written != focus.written:
        return False
    if not task.both_ways and len(sentence.words) < _FEWEST_QUOTED:
        return False
    contexts = (
        [text.sentences[each].written for each in text.context(position)]
        for text, position in ((own, at), (other, other.positions(focus)[0]))
    )
    return next(contexts) == next(contexts)
