"""Terms that mean the same in the user's field."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from parasift.text.cleaning import clean
from parasift.text.span import Span
from parasift.text.words import Words


class Term(NamedTuple):
    """A glossary term in a text. `headword` is the first term of its group."""

    headword: str
    span: Span


class Glossary:
    """Groups of terms, matched whatever their case or inflection. Groups that share a term join."""

    def __init__(self, groups: Iterable[Sequence[str]] = ()) -> None:
        self.headwords: dict[tuple[str, ...], str] = {}
        for group in groups:
            terms = [(stems, term.strip()) for term in group if (stems := _stems(term))]
            joined = {self.headwords[stems] for stems, _ in terms if stems in self.headwords}
            if joined:
                terms[:0] = [each for each in self.headwords.items() if each[1] in joined]
            self.headwords |= {stems: terms[0][1] for stems, _ in terms}
        self._longest = max(map(len, self.headwords), default=0)

    def find(self, words: Words) -> list[Term]:
        """The terms among these words, the longest at each place."""
        terms = []
        start = 0
        while self._longest and start < len(words):
            for end in range(min(start + self._longest, len(words)), start, -1):
                if headword := self.headwords.get(words.stems[start:end]):
                    span = Span(words.starts[start], words.ends[end - 1])
                    terms.append(Term(headword, span))
                    break
            start = end
        return terms


def _stems(term: str) -> tuple[str, ...]:
    return Words.of(clean(term).text).stems
