"""Each doubted claim beside its support, with the words at fault marked in both."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from parasift.judge.verdict import Claim, Evidence, Side
from parasift.reports.excerpts import Excerpt
from parasift.text.languages.detect import detect_language
from parasift.text.pair import MAX_CHARACTERS, Pair
from parasift.text.sentences import split_sentences
from parasift.text.span import Span, merge
from parasift.text.word_set import word_set
from parasift.text.words import Words

SIDES: tuple[Side, Side] = ("source", "candidate")
_OTHER: dict[Side, Side] = {"source": "candidate", "candidate": "source"}
# These are faults of a whole text, and of no claim in it.
_OF_THE_WHOLE = word_set(
    "empty too_long language refusal copy wrapper unrelated garbled near_copy word_swap"
)
# Their evidence shows, in the other text, only where the support was looked for.
_ONE_SIDED: dict[str, Side] = {"adds": "candidate", "citation": "candidate", "omits": "source"}
_MOST_PARTS = 3
_MOST_SEARCHES = 50
_EMPHASIS = "*_`"
_OPEN_FIELD = re.compile(r'"[^"\n]+": "?$')


@dataclass(frozen=True, slots=True)
class Doubt:
    """One place in each text. The claim is on `side`, and its support on the other.

    `probability` is None where only the evidence is known, and `reason` for a claim that holds.
    """

    reason: str | None
    side: Side
    source: list[Excerpt]
    candidate: list[Excerpt]
    probability: float | None
    decided_by: str | None
    is_whole: bool
    """Whether this shows all of both texts."""


@dataclass(slots=True)
class _Place:
    reason: str | None
    side: Side
    parts: dict[Side, list[Span]]
    marks: dict[Side, list[Span]] = field(default_factory=dict)
    probability: float | None = None
    decided_by: str | None = None


class Doubts:
    """From the claims where there are any, and otherwise from the sentences around the evidence."""

    def __init__(
        self, pair: Pair, evidence: Sequence[Evidence], claims: Sequence[Claim], limit: int = 700
    ) -> None:
        """`limit` is the most characters to show of one claim, or of one part of its support."""
        self._pair, self._claims, self._limit = pair, claims, limit
        self._texts: dict[Side, str] = {"source": pair.source, "candidate": pair.candidate}
        self._evidence = {each.reason: each for each in evidence}

    def first(self, most: int) -> tuple[list[Doubt], int]:
        """The least likely claims, and the number of those that are left out."""
        reasons = [*self._evidence, *(claim.reason for claim in self._claims if claim.reason)]
        places = [
            place
            for reason in dict.fromkeys(reasons)
            if reason not in _OF_THE_WHOLE
            for place in self._places(reason)
        ]
        places.sort(key=lambda place: place.probability or 0)
        return list(map(self._shown, places[:most])), max(len(places) - most, 0)

    def of_reason(self, reason: str, most: int) -> list[Doubt]:
        return list(map(self._shown, self._places(reason)[:most]))

    def weakest(self) -> Doubt:
        """The claim that came nearest to failing, or else the candidate's first sentence."""
        if self._claims:
            return self._shown(self._of_claim(min(self._claims, key=lambda c: c.probability)))
        opening = list(self._sentences["candidate"])[:1]
        nearest = self._nearest("source", opening, self._sentences["source"])
        return self._shown(_Place(None, "candidate", {"candidate": opening, "source": nearest}))

    def marks(self, side: Side, reason: str | None = None) -> list[Span]:
        """The words at fault in one text, for one reason or for all."""
        marks = [
            span
            for claim in self._claims
            if claim.side == side and claim.reason and reason in (None, claim.reason)
            for span in claim.marked_spans
        ]
        for each in self._evidence.values():
            if reason in (None, each.reason):
                marks += self._faults(each, side)
        return marks

    def _faults(self, evidence: Evidence, side: Side) -> list[Span]:
        """Its spans, less those that are only the nearest support."""
        if _ONE_SIDED.get(evidence.reason, side) != side and _spans(evidence, _OTHER[side]):
            return []
        text = self._texts[side]
        supports = merge(
            (
                span
                for claim in self._claims
                if claim.side != side and claim.reason == evidence.reason
                for span in claim.support_spans
            ),
            text,
        )
        starts, ends = {span.start for span in supports}, {span.end for span in supports}
        return [
            span
            for span in _spans(evidence, side)
            if not (span.start in starts and span.end in ends)
        ]

    def _places(self, reason: str) -> list[_Place]:
        claims = [claim for claim in self._claims if claim.reason == reason]
        if not claims:
            return list(self._of_evidence(reason)) if reason in self._evidence else []
        places: list[_Place] = []
        supported_by: dict[Span, _Place] = {}
        marks = {side: self.marks(side, reason) for side in SIDES}
        for claim in sorted(claims, key=lambda claim: claim.side != "candidate"):
            twin = None
            if claim.side == "source":  # One conflict is found from both sides.
                twin = next((p for at, p in supported_by.items() if at.overlaps(claim.span)), None)
            if twin is None:
                places.append(place := self._of_claim(claim, marks))
                if claim.side == "candidate":
                    supported_by |= dict.fromkeys(claim.support_spans, place)
        return sorted(places, key=lambda place: place.probability or 0)

    def _of_claim(self, claim: Claim, marks: dict[Side, list[Span]] | None = None) -> _Place:
        parts = {claim.side: [claim.span], _OTHER[claim.side]: claim.support_spans}
        return _Place(
            claim.reason, claim.side, parts, marks or {}, claim.probability, claim.decided_by
        )

    def _of_evidence(self, reason: str) -> Iterator[_Place]:
        """Each marked sentence, with the likest of the other text's marked ones, or else of all."""
        evidence = self._evidence[reason]
        marks = {side: self.marks(side, reason) for side in SIDES}
        marked = {side: self._around(side, _spans(evidence, side)) for side in SIDES}
        side = _ONE_SIDED.get(reason, "candidate")
        side = side if marked[side] else _OTHER[side]
        other = _OTHER[side]
        for sentence in marked[side][:_MOST_SEARCHES]:
            nearest = self._nearest(other, [sentence], marked[other] or self._sentences[other])
            yield _Place(reason, side, {side: [sentence], other: nearest}, marks)

    @cached_property
    def _sentences(self) -> dict[Side, dict[Span, frozenset[str]]]:
        return {
            side: {
                span: frozenset(Words.of(span.of(text)).stems)
                for span in split_sentences(text[:MAX_CHARACTERS], detect_language(text).code)
            }
            for side, text in self._texts.items()
        }

    def _around(self, side: Side, spans: Sequence[Span]) -> list[Span]:
        first = spans[:_MOST_SEARCHES]
        return [each for each in self._sentences[side] if any(map(each.overlaps, first))]

    def _nearest(self, side: Side, sought: list[Span], among: Iterable[Span]) -> list[Span]:
        """The sentence of `side` that shares most of its words with those `sought` in the other."""
        stems = self._sentences[side]
        wanted = frozenset().union(*(self._sentences[_OTHER[side]][each] for each in sought))

        def likeness(span: Span) -> float:
            return len(stems[span] & wanted) / (len(stems[span] | wanted) or 1)

        return sorted(among, key=likeness, reverse=True)[:1]

    def _shown(self, place: _Place) -> Doubt:
        excerpts: dict[Side, list[Excerpt]] = {}
        is_whole = True
        for side, text in self._texts.items():
            passages = self._pair.passages if side == "source" else ()
            marks = place.marks.get(side, [])
            parts = [_with_markup(text, part) for part in place.parts[side]]
            parts.sort(key=lambda part: not any(map(part.overlaps, marks)))
            parts = sorted(parts[:_MOST_PARTS])
            excerpts[side] = [
                Excerpt.of(text, part, marks, self._limit, _number(part, passages))
                for part in parts
            ]
            shown = "".join(piece.text for each in excerpts[side] for piece in each.pieces)
            is_whole &= len("".join(shown.split())) == len("".join(text.split()))
        return Doubt(
            place.reason,
            place.side,
            excerpts["source"],
            excerpts["candidate"],
            place.probability,
            place.decided_by,
            is_whole,
        )


def _spans(evidence: Evidence, side: Side) -> list[Span]:
    return evidence.source_spans if side == "source" else evidence.candidate_spans


def _number(part: Span, passages: Sequence[Span]) -> int | None:
    return next((at for at, passage in enumerate(passages, 1) if passage.overlaps(part)), None)


def _with_markup(text: str, part: Span) -> Span:
    """A part may start inside bold type, or at a record's value, which needs its key."""
    start, end = part
    if not text.lstrip().startswith(("{", "[")):
        before, after = text[max(start - 3, 0) : start], text[end : end + 3]
        opening, closing = before.rstrip(_EMPHASIS), after.lstrip(_EMPHASIS)
        return Span(start - len(before) + len(opening), end + len(after) - len(closing))
    if key := _OPEN_FIELD.search(text, max(start - 80, 0), start):
        start = key.start()
    elif text[start - 1 : start] == '"':
        start -= 1
    return Span(start, end + (text[end : end + 1] == '"'))
