"""What a model must answer for the checks to build on: how well is this claim supported?"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

from parasift.features.alignment import Support
from parasift.judge.tasks import Task
from parasift.text.span import Span
from parasift.text.words import Word

# Stretches of a claim, each with the text to read in its place.
Respelling = dict[Span, str]


class Backing(NamedTuple):
    log_odds: float
    """That the claim follows from its support."""
    cause: str | None = None
    """The reason that the model would give, if it sees more than a lack of support."""
    strange: tuple[Span, ...] = ()
    """The claim's words with nothing like them in the support, if the model knows likeness."""
    heed: float = 1.0
    """How much of their weight the fallible checks keep. A trained model sees most of it itself."""
    garbled: bool = False
    """Whether the model reads the claim as broken English."""
    spun: bool = False
    """Whether it reads the claim as its support put through a thesaurus."""
    if_whole: float | None = None
    """Better log-odds, for when the claim and its support are a paraphrase's two texts."""


class SupportModel(Protocol):
    @property
    def digest(self) -> str: ...

    @property
    def caveat(self) -> str | None:
        """What the model can't see, where users should be told."""

    def is_name(self, word: str) -> bool | None: ...

    def are_akin(self, one: Sequence[str], other: Sequence[str]) -> bool | None:
        """Whether two lists of different words are near in sense, if the model can tell."""

    def backing(
        self, claims: Sequence[tuple[Support, Respelling]], task: Task
    ) -> list[Backing]: ...


def repeats(support: Support) -> bool:
    """Whether the claim is its support, word for word."""
    return support.claim.items.keys == support.focus.items.keys


def new_stems(support: Support) -> frozenset[str]:
    """Those of the claim's content words that no premise has."""
    new = support.claim.content
    for sentence in support.premises.sentences:
        new -= sentence.stems
    return new


def unsupported(support: Support) -> list[Word]:
    return support.claim.items_of(new_stems(support))


def unused(support: Support) -> list[Word]:
    """The content words of the claim's nearest support that the claim doesn't have."""
    return support.focus.items_of(support.focus.content - support.claim.stems)


def content_counts(support: Support) -> tuple[int, int]:
    """How many content words the claim has, and how many of them no premise has."""
    content, new = support.claim.content_order, new_stems(support)
    if len(content) == len(support.claim.content):
        return len(content), len(new)
    return len(content), len([stem for stem in content if stem in new])


def coverage(support: Support) -> float:
    """The share of the claim's content words that a premise has. With none, all are covered."""
    total, new = content_counts(support)
    return 1 - new / total if total else 1.0


def shared_pairs(support: Support) -> float:
    """The share of the claim's adjacent pairs of words that a premise has."""
    claim, *premises = (
        set(pairwise(each.items.stems)) for each in (support.claim, *support.premises)
    )
    return len(claim & set().union(*premises)) / len(claim) if claim else coverage(support)
