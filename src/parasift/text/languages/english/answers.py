"""Telling an English answer's claims from its courtesies, attributions and refusals."""

import re

import regex

from parasift.text.languages.english.courtesies import (
    CLOSING,
    COURTESY,
    FAREWELL,
    OPENING,
    SOURCES,
)
from parasift.text.languages.english.refusals import REFERRAL, REFUSAL, TURN
from parasift.text.languages.language import AnswerSentence
from parasift.text.span import Span

_COMMA = re.compile(r", ")
_SMILE = regex.compile(r"(?<= )(?:\p{Emoji_Presentation}|[ \p{Emoji_Modifier}])+")


def read_answer(text: str, sentences: list[Span]) -> list[AnswerSentence]:
    read: list[AnswerSentence] = []
    for start, end in sentences:
        # The splitter gives the smile that ends a greeting to the next sentence.
        if read and not read[-1].claim and (smile := _SMILE.match(text, start, end)):
            start = smile.end()
        read.append(_sentence(text, Span(start, end)))
    for at, span in enumerate(sentences[-3:], max(0, len(sentences) - 3)):
        if FAREWELL.match(text, span.start, sentences[-1].end):
            read[at:] = [AnswerSentence(None)] * (len(read) - at)
    if listed := SOURCES.search(text):
        first = sum(span.start < listed.start() for span in sentences)
        read[first:] = [AnswerSentence(None)] * (len(read) - first)
    if any(each.declines for each in read):
        return [
            each._replace(claim=None) if each.claim and REFERRAL.match(text, *each.claim) else each
            for each in read
        ]
    return read


def _sentence(text: str, span: Span) -> AnswerSentence:
    if _after(COURTESY, text, span) == span.end:
        return AnswerSentence(None)
    span = Span(_after(OPENING, text, span), span.end)
    if refusal := REFUSAL.match(text, *span):
        turn = (_COMMA if refusal["conceded"] else TURN).search(text, refusal.end(), span.end)
        rest = _sentence(text, Span(turn.end(), span.end)).claim if turn else None
        return AnswerSentence(rest, declines=True)
    for turn in TURN.finditer(text, *span):
        if REFUSAL.match(text, turn.end(), span.end) and not TURN.search(
            text, turn.end(), span.end
        ):
            return AnswerSentence(Span(span.start, turn.start()), declines=True)
    closing = CLOSING.search(text, *span)
    return AnswerSentence(Span(span.start, closing.start()) if closing else span)


def _after(clause: re.Pattern[str], text: str, span: Span) -> int:
    """Where the clauses of this kind end that open the span."""
    at = span.start
    while found := clause.match(text, at, span.end):
        at = found.end()
    return at
