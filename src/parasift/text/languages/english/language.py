"""English."""

import re

from parasift.text.languages.english import (
    asker,
    changes,
    fluency,
    grammar,
    names,
    negation,
    opposites,
    questions,
    relations,
    roles,
    strength,
    wrappers,
)
from parasift.text.languages.english.answers import read_answer
from parasift.text.languages.english.grammar import AUXILIARIES, FUNCTION_WORDS, QUESTION_WORDS
from parasift.text.languages.english.yes_no import restate
from parasift.text.languages.language import AnswerSentence, Language
from parasift.text.span import Span
from parasift.text.word_set import word_set
from parasift.text.words import Words

_POINTERS = word_set("he she they it his her their its him them this these i we")
_HEADING_NUMBER = re.compile(
    r"^(?:\d+(?:\.\d+)*[.)]? |(?:step|part|section|option|top) \d+\W*)", re.I
)


class English(Language):
    """Only English has the lists of words that the signals and the rules of form read."""

    asker = asker
    changes = changes
    fluency = fluency
    grammar = grammar
    names = names
    negation = negation
    opposites = opposites
    questions = questions
    relations = relations
    roles = roles
    strength = strength
    wrappers = wrappers

    def asserts(self, heading: str) -> bool:
        """It has a figure, or what looks like a verb with a subject and an object."""
        heading = _HEADING_NUMBER.sub("", heading)
        words = Words.of(heading)
        if not words or heading.endswith("?") or words.stems[0] in QUESTION_WORDS:
            return False
        if any(map(str.isdigit, heading)) or not (AUXILIARIES | {"not"}).isdisjoint(words.stems):
            return True
        return any(
            key.endswith(("s", "ed")) and "'" not in key and key not in FUNCTION_WORDS
            for key, after in zip(words.keys[1:], words.keys[2:], strict=False)
            if after not in FUNCTION_WORDS or after in ("a", "the", "all", "no", "every", "your")
        )

    def read_answer(self, text: str, sentences: list[Span]) -> list[AnswerSentence]:
        return read_answer(text, sentences)

    def restate(self, question: str, answer: str) -> str | None:
        return restate(question, answer)

    def about_asker(self, question: str) -> list[str]:
        return asker.about_asker(question)

    def points_back(self, words: tuple[str, ...]) -> bool:
        return not _POINTERS.isdisjoint(words[:8])


ENGLISH = English("en", "English")
