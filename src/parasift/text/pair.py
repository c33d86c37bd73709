from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from parasift.errors import InputError
from parasift.text.sources import Source, flattened, is_structured
from parasift.text.span import Span

# The longest text that is judged or measured.
MAX_CHARACTERS = 100_000


@dataclass(frozen=True, slots=True, init=False)
class Pair:
    """A source and the text to judge against it.

    The source may be given as a text, a list of passages or a record. `source` then holds the text
    that spans count in, and `passages` where each passage lies in it. `question` is what the
    candidate answers, and `work_seconds` the time that its writer took.
    """

    source: str
    candidate: str
    work_seconds: float | None
    question: str | None
    passages: tuple[Span, ...]

    def __init__(
        self,
        source: Source,
        candidate: str,
        *,
        work_seconds: float | None = None,
        question: str | None = None,
        passages: tuple[Span, ...] = (),
    ) -> None:
        if is_structured(source):
            source, passages = flattened(source)
        assign = object.__setattr__
        assign(self, "source", source)
        assign(self, "candidate", candidate)
        assign(self, "work_seconds", work_seconds)
        assign(self, "question", question or None)
        assign(self, "passages", passages)


def as_pair(given: Any, number: int) -> Pair:
    """What a caller gave as the pair of this number."""
    is_two = hasattr(given, "__len__") and len(given) == 2
    if not isinstance(given, Pair) and (not is_two or isinstance(given, str | bytes | Mapping)):
        raise InputError(
            f"Pair {number} is {given!r:.80}. Give (source, candidate), or a parasift.Pair."
        )
    pair = given if isinstance(given, Pair) else Pair(*given)
    for name, text in (("source", pair.source), ("candidate", pair.candidate)):
        if not isinstance(text, str):
            raise InputError(
                f"The {name} of pair {number} is {text!r:.80}, not a string. "
                "Give '' for a missing text."
            )
    if not isinstance(pair.question, str | None):
        raise InputError(f"The question of pair {number} is {pair.question!r:.80}, not a string.")
    return pair


def in_chunks(pairs: Iterable[Pair], most: int) -> Iterator[list[Pair]]:
    """Lists of at most `most` pairs, and fewer where the texts are long."""
    chunk: list[Pair] = []
    characters = 0
    for pair in pairs:
        chunk.append(pair)
        characters += len(pair.source) + len(pair.candidate)
        if len(chunk) == most or characters >= MAX_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
