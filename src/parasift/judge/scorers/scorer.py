"""What the judge asks of a model: how well is each of these claims supported?"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from parasift.judge.pipeline.align import AlignedClaim, Embed
from parasift.judge.pipeline.prepare import ONLY_ENGLISH, PreparedPair
from parasift.judge.tasks import Task
from parasift.text.span import Span


class Mark(NamedTuple):
    """Words of a claim that the other text doesn't back."""

    span: Span
    log_odds: float
    kinds: Mapping[str, float]
    """The probability of each kind of fault."""


@dataclass(slots=True)
class ClaimScore:
    log_odds: float
    """That the claim holds."""
    marks: Sequence[Mark] | None = None
    """The surest first. None from a model that marks no words."""
    cause: str | None = None
    """The reason that such a model would give, if it sees more than a lack of support."""
    sharpness: float = math.inf
    """How the pair's claims are pooled: see `combine.pooled`."""
    outputs: Mapping[str, float] = field(default_factory=dict)
    """Any other log-odds that the model has: `unrelated`, `garbled` and `spun`."""
    signals: Mapping[str, float] = field(default_factory=dict)
    """What the combiner was given, from which it can be fitted again."""
    decided_by: str | None = None
    failure: str | None = None
    """Why the model gave no answer, if it didn't. The pair then goes to review."""


class Scorer:
    """A new model needs only `digest` and `score`."""

    caveat: str | None = None
    """What the model can't see, where users should be told."""
    languages: Collection[str] = ONLY_ENGLISH
    has_encoder = True

    @property
    def digest(self) -> str:
        """It changes whenever the scores may."""
        raise NotImplementedError

    @property
    def embed(self) -> Embed | None:
        """Sentence embeddings that hold across languages, to find support in another language."""
        return None

    def score(self, claims: Sequence[AlignedClaim], task: Task) -> list[ClaimScore]:
        """One for each claim, in order. No score may depend on the other pairs given."""
        raise NotImplementedError

    def for_pair(self, pair: PreparedPair, task: Task) -> "Scorer":
        """The one that reads this pair first, if this scorer is made of several."""
        return self

    def is_name(self, word: str) -> bool | None:
        """Whether a word is a name wherever it stands, if the model's vocabulary tells."""
        return None


def kind_of_pair(pair: PreparedPair, task: Task) -> str:
    """Each kind has a combiner of its own."""
    if not task.strict:
        return "gist"
    if not task.both_ways:
        return "faithful"
    return "sentences" if pair.is_short else "passages"
