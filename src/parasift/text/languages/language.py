"""What the judge may ask about a language, with answers that hold for any."""

from dataclasses import dataclass
from typing import NamedTuple

from parasift.text.span import Span

_PIECES_PER_WORD = {"zh": 1.6, "ja": 1.6, **dict.fromkeys(["km", "lo", "my", "th"], 2.4)}


class AnswerSentence(NamedTuple):
    """`claim` is the part of a sentence that asserts something, if any does."""

    claim: Span | None
    declines: bool = False


@dataclass(frozen=True)
class Language:
    code: str
    """As in ISO 639."""
    name: str

    @property
    def is_english(self) -> bool:
        return self.code == "en"

    @property
    def pieces_per_word(self) -> float:
        """Roughly how many characters or syllables make a word, in a script without spaces."""
        return _PIECES_PER_WORD.get(self.code, 1)

    def asserts(self, heading: str) -> bool:
        """Whether a heading says something, and doesn't only name a subject."""
        return heading.endswith((".", "!", "。", "।")) or any(map(str.isdigit, heading[3:]))

    def read_answer(self, text: str, sentences: list[Span]) -> list[AnswerSentence]:
        """Tell the claims of an answer from its greetings, sign-offs and refusals."""
        return [AnswerSentence(span) for span in sentences]

    def restate(self, question: str, answer: str) -> str | None:
        """What a bare yes or no to this question asserts."""
        return None

    def about_asker(self, question: str) -> list[str]:
        """What the asker says of themselves, as statements to them: "You are 17."."""
        return []

    def points_back(self, words: tuple[str, ...]) -> bool:
        """Whether a sentence with these words needs the one before it to be understood."""
        return False
