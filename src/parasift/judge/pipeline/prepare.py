"""Step 1: read both texts, and settle the pairs that need no model."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache

from parasift.features.gc_pause import collector_paused
from parasift.features.rewording import is_copy, rewording
from parasift.judge.findings import Finding, refusal
from parasift.judge.pipeline.circumstances import circumstances
from parasift.judge.pipeline.texts import PreparedText, sentences_of
from parasift.judge.rules.wrappers import has_words, unwrap
from parasift.judge.standard import PLAIN, Standard
from parasift.judge.tasks import Task
from parasift.text.cleaning import clean
from parasift.text.languages.detect import detect_languages
from parasift.text.languages.english.language import ENGLISH
from parasift.text.languages.language import Language
from parasift.text.pair import MAX_CHARACTERS, Pair
from parasift.text.quantities.finder import find_quantities
from parasift.text.quantities.values import Quantity
from parasift.text.reading import Passage, Reading
from parasift.text.span import Span
from parasift.text.structure.outline import Outline, Role
from parasift.text.symbols import without_shared_decoration
from parasift.text.words import Words

ONLY_ENGLISH = frozenset([ENGLISH.code])
# Two texts that are each one sentence, or this short, are compared as they are.
_SHORT_CHARACTERS = 280
# Of a long prompt, the end is taken for the question.
_QUESTION = 300


@dataclass(slots=True)
class SkippedPair:
    """A pair that no model is asked about."""

    outlines: tuple[Outline, Outline]
    finding: Finding
    rewording: float = 0.0


@dataclass(slots=True, eq=False)
class PreparedPair:
    pair: Pair
    source: PreparedText
    candidate: PreparedText
    is_copy: bool
    rewording: float
    wrappers: list[Span]
    both_ways: bool
    question: str = ""
    circumstances: Sequence[Passage] = ()
    """What the question tells of the asker's own case, on which an answer may rely."""
    question_quantities: list[Quantity] = field(init=False)

    def __post_init__(self) -> None:
        self.question_quantities = find_quantities(self.question) if self.question else []

    @property
    def outlines(self) -> tuple[Outline, Outline]:
        return self.source.outline, self.candidate.outline

    @property
    def readings(self) -> tuple[Reading, Reading]:
        return self.source.reading, self.candidate.reading

    @property
    def wholes(self) -> tuple[Passage, Passage]:
        return self.source.whole, self.candidate.whole

    @property
    def question_stems(self) -> frozenset[str]:
        words = Words.of(self.question, self.candidate.language.code)
        return frozenset(word.stem for word in words if word.is_content)

    @property
    def is_english(self) -> bool:
        return self.source.language.is_english and self.candidate.language.is_english

    @property
    def is_translated(self) -> bool:
        return self.source.language != self.candidate.language

    @property
    def is_short(self) -> bool:
        return all(
            len(text.sentences) == 1 or len(text.whole.written) <= _SHORT_CHARACTERS
            for text in (self.source, self.candidate)
        )


@dataclass(slots=True)
class _Outlined:
    """A pair whose texts are short enough, and have words."""

    pair: Pair
    outlines: tuple[Outline, Outline]
    bodies: tuple[Span, Span]
    wrappers: list[Span]

    @property
    def texts(self) -> tuple[str, str]:
        return self.bodies[0].of(self.outlines[0].text), self.bodies[1].of(self.outlines[1].text)


def prepare(
    pair: Pair, task: Task, standard: Standard = PLAIN, languages: Collection[str] = ONLY_ENGLISH
) -> PreparedPair | SkippedPair:
    return prepare_many([pair], task, standard, languages)[0]


@collector_paused()
def prepare_many(
    pairs: Sequence[Pair],
    task: Task,
    standard: Standard = PLAIN,
    languages: Collection[str] = ONLY_ENGLISH,
) -> list[PreparedPair | SkippedPair]:
    """`languages` are those that the model knows. A text that pairs share is read once."""
    reader = _Reader(task, standard, languages)
    outlined = [reader.outlined(pair) for pair in pairs]
    found = iter(detect_languages([each.texts for each in outlined if isinstance(each, _Outlined)]))
    return [
        each if isinstance(each, SkippedPair) else reader.prepared(each, *next(found))
        for each in outlined
    ]


class _Reader:
    def __init__(self, task: Task, standard: Standard, languages: Collection[str]) -> None:
        self._task, self._standard, self._languages = task, standard, languages
        self._outline = cache(self._new_outline)
        self._texts: dict[tuple[int, Span, Language], PreparedText] = {}

    def outlined(self, pair: Pair) -> _Outlined | SkippedPair:
        if "too_long" not in self._standard.allow and (skipped := _too_long(pair)):
            return skipped
        given = without_shared_decoration(pair.source, pair.candidate)
        both_ways = self._task.both_ways
        source = self._outline(given[0], pair.passages, "rewrite" if both_ways else "source")
        candidate = self._outline(given[1], (), "rewrite" if both_ways else "answer")
        if not (has_words(source.text) and has_words(candidate.text)):
            message = f"The {'source' if has_words(candidate.text) else 'candidate'} has no words."
            return SkippedPair((source, candidate), Finding("empty", message=message))
        bodies = Span(0, len(source.text)), Span(0, len(candidate.text))
        wrappers: list[Span] = []
        if both_ways:
            body, wrappers = unwrap(candidate.text, source.text)
            bodies = unwrap(source.text, candidate.text)[0], body
        return _Outlined(pair, (source, candidate), bodies, wrappers)

    def prepared(
        self, pair: _Outlined, first: Language, second: Language
    ) -> PreparedPair | SkippedPair:
        copied = is_copy(*pair.texts)
        if copied and ENGLISH in (first, second):  # A disguised copy may look foreign.
            first = second = ENGLISH
        if "language" not in self._standard.allow and (
            fault := self._language(pair, first, second)
        ):
            words = map(Words.of, pair.texts, (first.code, second.code))
            new = 0.0 if copied else rewording(*(each.keys for each in words))
            return SkippedPair(pair.outlines, fault, new)

        source = self._text(pair.outlines[0], pair.bodies[0], first)
        if self._task.both_ways or copied:
            candidate = self._text(pair.outlines[1], pair.bodies[1], second)
        elif sentences := _claims_of_answer(pair.outlines[1], pair.bodies[1], second):
            candidate = PreparedText.of(pair.outlines[1], second, sentences, self._standard)
        else:
            return SkippedPair(pair.outlines, refusal([pair.bodies[1]]), 1.0)
        new = 0.0 if copied else rewording(source.whole.words.keys, candidate.whole.words.keys)
        question = (
            "" if self._task.both_ways else clean((pair.pair.question or "")[-_QUESTION:]).text
        )
        both_ways = self._task.both_ways
        told = circumstances(question, source) if question and first == second else []
        return PreparedPair(
            pair.pair, source, candidate, copied, new, pair.wrappers, both_ways, question, told
        )

    def _new_outline(self, text: str, passages: tuple[Span, ...], role: Role) -> Outline:
        if self._task.reads_layout:
            return Outline.of(text, passages, role)
        return Outline.plain(text)

    def _text(self, outline: Outline, body: Span, language: Language) -> PreparedText:
        if (key := (id(outline), body, language)) not in self._texts:
            sentences = sentences_of(outline, body, language)
            self._texts[key] = PreparedText.of(outline, language, sentences, self._standard)
        return self._texts[key]

    def _language(self, pair: _Outlined, first: Language, second: Language) -> Finding | None:
        unknown = [each.code not in self._languages for each in (first, second)]
        if any(unknown):
            name, language = ("candidate", second) if unknown[1] else ("source", first)
            message = f"The {name} seems to be in {language.name}, which this model doesn't know."
        elif self._task.both_ways and first != second:
            unknown = [True, True]
            message = f"The source seems to be in {first.name}, and the rewrite in {second.name}."
        else:
            return None
        spans = [
            [body] if marked else [] for body, marked in zip(pair.bodies, unknown, strict=True)
        ]
        return Finding("language", spans[0], spans[1], message=message, sure=False)


def _claims_of_answer(outline: Outline, body: Span, language: Language) -> list[Span]:
    """The sentences less their courtesies and refusals. None are left of a mere refusal."""
    sentences = sentences_of(outline, body, language)
    headings = [line for block, line in outline.lines() if block.kind == "heading"]
    names = {line for line in headings if not language.asserts(line.of(outline.text))}
    read = language.read_answer(outline.text, [span for span in sentences if span not in names])
    claims = [each.claim for each in read if each.claim]
    if not any(has_words(span.of(outline.text)) for span in claims):
        return [] if any(each.declines for each in read) else sentences
    # Headings tell what each part is about only where there are several parts.
    return sorted([*claims, *(names.intersection(sentences) if len(headings) > 1 else ())])


def _too_long(pair: Pair) -> SkippedPair | None:
    """The spans are what lies past the limit."""
    given = pair.source, pair.candidate
    if max(len(text.strip()) for text in given) <= MAX_CHARACTERS:
        return None
    source, candidate = (Outline.unread(text) for text in given)
    spans = [
        [Span(MAX_CHARACTERS, len(each.text))] if len(each.text) > MAX_CHARACTERS else []
        for each in (source, candidate)
    ]
    name, text = ("candidate", candidate.text) if spans[1] else ("source", source.text)
    message = (
        f"The {name} has {len(text):,} characters, past the limit of {MAX_CHARACTERS:,}, "
        "so the pair was not judged."
    )
    finding = Finding("too_long", spans[0], spans[1], message=message, sure=False)
    return SkippedPair((source, candidate), finding)
