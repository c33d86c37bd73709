"""Windows: the two stretches of text that a model reads at once, and the claims that it judges."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import NamedTuple

from parasift.judge.pipeline.align import AlignedClaim
from parasift.judge.pipeline.premises import choose_premise
from parasift.judge.pipeline.spelling import Substitutions, spelled, substitutions
from parasift.judge.pipeline.texts import PreparedText
from parasift.text.mapped import MappedText, Piece
from parasift.text.span import Span, merge

# Sizes in bytes. A token has four or five.
_WHOLE_TEXTS = 1700
_BLOCK = 1100
_CLAIMS = 480
_PREMISE = 1500
_ONLY_PREMISE = 1900
_OWN_PREMISE = 1000
_BARE_ANSWER_WORDS, _SHORT_ANSWER_WORDS = 4, 10
_ENDINGS = (".", "!", "?", ":", ";", ",", '"', "。", "！", "？")


class Placed(NamedTuple):
    """A claim at `span` of the window's first or second text."""

    claim: AlignedClaim
    segment: int
    span: Span


@dataclass(slots=True, eq=False)
class Window:
    first: MappedText
    second: MappedText
    placed: list[Placed]
    is_complete: bool
    """Whether each claim has all of the other text beside it."""

    @property
    def texts(self) -> tuple[str, str]:
        return self.first.text, self.second.text

    def original(self, segment: int, span: Span) -> Span:
        """In the prepared text."""
        return (self.second if segment else self.first).original(span)


def shared_windows(claims: Sequence[AlignedClaim], *, both_ways: bool) -> list[Window]:
    """Few windows for many claims of one pair, for a model that marks words."""
    if not claims:
        return []
    if both_ways:
        return list(_aligned_blocks(claims))
    alone = [own_window(claim) for claim in claims if _needs_question(claim)]
    groups = _groups([claim for claim in claims if not _needs_question(claim)], _CLAIMS)
    return alone + [_one_way(group, _PREMISE if groups[1:] else _ONLY_PREMISE) for group in groups]


def own_window(claim: AlignedClaim, budget: int | None = None) -> Window:
    """One claim, with a premise chosen for it alone."""
    question = claim.pair.question if _needs_question(claim) else ""
    window = _one_way([claim], budget or _OWN_PREMISE, question)
    if statement := question and claim.own.language.restate(question, claim.sentence.written):
        window.second = MappedText.of([Piece(statement, claim.span)])
        window.placed = [Placed(claim, 1, Span(0, len(statement)))]
    return window


def _needs_question(claim: AlignedClaim) -> bool:
    """A model takes a question's words for evidence, so it is shown only with a short opening.

    If that has more than a few words, it must not repeat any of the question's.
    """
    words = len(claim.sentence.words)
    if not claim.pair.question or claim.at or words > _SHORT_ANSWER_WORDS:
        return False
    return words <= _BARE_ANSWER_WORDS or claim.sentence.content.isdisjoint(
        claim.pair.question_stems
    )


def _one_way(claims: Sequence[AlignedClaim], budget: int, question: str = "") -> Window:
    own, other = claims[0].own, claims[0].other
    premise = choose_premise(claims, budget)
    shown = _with_context(own, range(claims[0].at, claims[-1].at + 1))
    spans = merge([span for claim in claims for span in claim.worked_out], own.whole.text)
    worked = ", ".join(span.of(own.whole.text) for span in spans)
    told = " ".join(each.written for each in claims[0].pair.circumstances)
    note = f" | {told}" * bool(told) + f" That works out at {worked}." * bool(worked)
    return _window((other, premise, []), (own, shown, claims), note, question)


def _aligned_blocks(claims: Sequence[AlignedClaim]) -> Iterator[Window]:
    """Each sentence is judged in one block. It is shown in any other that draws on it."""
    pair = claims[0].pair
    first, second = sorted((pair.source, pair.candidate), key=lambda text: text.whole.written)
    ones, others = ([each for each in claims if each.own is text] for text in (first, second))
    size = first.size + second.size
    if size <= _WHOLE_TEXTS or pair.is_short:
        yield _window(
            (first, range(len(first.places)), ones), (second, range(len(second.places)), others)
        )
        return
    groups = _groups(others, _BLOCK * second.size // size) or [[]]
    homes: list[list[AlignedClaim]] = [[] for _ in groups]
    last = [group[-1].at if group else 0 for group in groups]
    for claim in ones:
        middle = median_low(second.positions(claim.support.focus))
        homes[min(bisect_left(last, middle), len(groups) - 1)].append(claim)
    for group, home in zip(groups, homes, strict=True):
        for at, part in enumerate(_groups(home, _BLOCK) or [[]]):
            judged = [] if at else group
            yield _window(
                (first, _shown(first, part, judged), part),
                (second, _shown(second, judged, part), judged),
            )


def _shown(
    text: PreparedText, own: Sequence[AlignedClaim], others: Sequence[AlignedClaim]
) -> list[int]:
    drawn_on = [at for claim in others for at in text.positions(claim.support.focus)]
    wanted = {*(claim.at for claim in own), *drawn_on}
    return sorted(wanted.union(*(text.places[at].context for at in wanted)))


def _groups(claims: Sequence[AlignedClaim], most: int) -> list[list[AlignedClaim]]:
    """Runs of claims of about one size, and seldom much over `most`."""
    if not claims:
        return []
    sizes = claims[0].own.sizes
    total = sum(sizes[claim.at] for claim in claims)
    share = total / math.ceil(total / max(most, 1))
    groups: dict[tuple[int, int], list[AlignedClaim]] = {}
    before, jumps, last = 0, 0, claims[0].at
    for claim in claims:
        jumps += claim.at - last > 3  # What lies between is shown too, so it must be little.
        groups.setdefault((int((before + sizes[claim.at] / 2) / share), jumps), []).append(claim)
        before, last = before + sizes[claim.at], claim.at
    return list(groups.values())


def _with_context(text: PreparedText, positions: Sequence[int]) -> list[int]:
    leading = (each for at in positions for each in text.places[at].context)
    return sorted({*positions, *leading, *text.context(positions[0])})


_Part = tuple[PreparedText, Sequence[int], Sequence[AlignedClaim]]


def _window(first: _Part, second: _Part, note: str = "", question: str = "") -> Window:
    parts = first, second
    changes = substitutions(*([text.sentences[at] for at in shown] for text, shown, _ in parts))
    asked = f"Q: {' '.join(question.split())} A: " if question else ""
    texts, placed = [], []
    for segment, (text, shown, claims) in enumerate(parts):
        pieces, spans = _pieces(text, shown, changes[segment], asked if segment else "")
        if note and not segment:
            pieces.append(Piece.inserted(note, pieces[-1].origin.end))
        texts.append(MappedText.of(pieces))
        placed += [Placed(claim, segment, spans[claim.at]) for claim in claims]
    complete = all(
        len(shown) == len(text.places) or not parts[1 - at][2]
        for at, (text, shown, _) in enumerate(parts)
    )
    return Window(texts[0], texts[1], placed, complete)


def _pieces(
    text: PreparedText, shown: Iterable[int], changes: Substitutions, opening: str
) -> tuple[list[Piece], dict[int, Span]]:
    pieces, spans = [Piece.inserted(opening, 0)], {}
    length, last = len(opening), None
    for at in shown:
        own = spelled(text.sentences[at], changes)
        if last is not None:
            ended = text.sentences[last].written.endswith(_ENDINGS)
            stop = "" if ended else "." if text.places[last].is_claim else ":"
            apart = text.places[at].passage != text.places[last].passage
            pieces.append(
                Piece.inserted(f"{stop} | " if apart else f"{stop} ", own[0].origin.start)
            )
            length += len(pieces[-1].text)
        start, first = text.sentences[at].spans[0].start, own[0].text
        if (
            start
            and text.outline.text[start - 1] == " "
            and first[:2].islower()
            and first.isascii()
        ):
            own[0] = own[0]._replace(text=first[0].upper() + first[1:])  # After "In short, ".
        spans[at] = Span(length, length := length + sum(len(piece.text) for piece in own))
        pieces += own
        last = at
    return pieces, spans
