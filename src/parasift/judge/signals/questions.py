"""Questions and requests: an answer is no rewrite of either, and they can rewrite each other."""

from collections.abc import Iterator

from parasift.judge.findings import Finding
from parasift.text.languages.english.language import English
from parasift.text.reading import Passage
from parasift.text.span import Span

_GRAMMAR = English.grammar
_WORDS = English.questions


def check_questions(source: Passage, candidate: Passage) -> Iterator[Finding]:
    """For texts of one sentence; in a passage, a rhetorical question may become a statement."""
    if len(source.spans) > 1 or not (source.items and candidate.items):
        return
    # Of several sentences, the last may be the one that asks: "A box holds 6. Find its cost."
    last = _WORDS.ASKING.match(candidate.text, candidate.spans[-1].start)
    if _is_question(source) and _is_statement(candidate) and not (last and candidate.spans[1:]):
        yield Finding(
            "unrelated",
            source.spans,
            candidate.spans,
            weight=8.0,
            message="One text is a question and the other a statement, such as its answer.",
        )
    first = _WORDS.SEEKS.match(source.text, source.spans[0].start)
    second = first and _WORDS.SEEKS.match(candidate.text, candidate.spans[0].start)
    if first and second and first.lastgroup != second.lastgroup and len(candidate.spans) == 1:
        message = "The texts ask different questions."
        yield Finding("unrelated", [Span(*first.span())], [Span(*second.span())], 3.0, message)


def _is_question(text: Passage) -> bool:
    asks = "?" in text.written[-3:]
    if (not asks and text.written[-1] in ".!") or _WORDS.REQUEST.match(text.written):
        return False
    first, *rest = text.items.stems[:2]
    if asks or not rest:
        return asks
    if first in _GRAMMAR.QUESTION_WORDS:
        return rest[0] in _GRAMMAR.AUXILIARIES or "'" in text.items.keys[0] or first == "how"
    return first in _GRAMMAR.BE | _GRAMMAR.MODALS | {"does", "did"} and rest[0] in _WORDS.SUBJECTS


def _is_statement(text: Passage) -> bool:
    """Not a question, a request, or a bare search phrase such as "capital of Kenya"."""
    if "?" in text.written or _is_question(text) or text.items.stems[0] in _GRAMMAR.QUESTION_WORDS:
        return False
    first = text.items[0]
    about_me = first.stem in ("i", "we") or first.is_content
    if about_me and _WORDS.ASKING.search(text.written[:40]):
        return False
    names_someone = all(map(str.istitle, text.items.written[:2]))
    if (
        first.stem in _WORDS.SUBJECTS
        or first.key in ("yes", "no")
        or (names_someone and "." in text.written)
    ):
        return True
    # A search phrase has no verb, and seldom a full stop.
    has_verb = not _GRAMMAR.AUXILIARIES.isdisjoint(text.items.stems[1:])
    return text.written[-1] in ".!" and (has_verb or len(text.items) > 4 or len(text.items) < 3)
