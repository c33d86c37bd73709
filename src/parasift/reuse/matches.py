"""What a search for reuse finds."""

from dataclasses import dataclass
from typing import Literal

from parasift.text.span import Span

Kind = Literal["verbatim", "lightly_edited", "paraphrased", "summarised"]
# Why a match is no sign of unmarked reuse.
Apart = Literal["quoted", "references"]


@dataclass(frozen=True)
class Match:
    """Two passages that say the same. Offsets count code points of the documents' texts."""

    suspicious: str
    source: str
    suspicious_offset: int
    suspicious_length: int
    source_offset: int
    source_length: int
    score: float
    kind: Kind
    apart: Apart | None = None

    @property
    def suspicious_span(self) -> Span:
        return Span(self.suspicious_offset, self.suspicious_offset + self.suspicious_length)

    @property
    def source_span(self) -> Span:
        return Span(self.source_offset, self.source_offset + self.source_length)


@dataclass(frozen=True)
class Skipped:
    """A file that was not checked, or not all of it, and why."""

    path: str
    reason: str


@dataclass(frozen=True)
class Findings:
    """The result of one run."""

    matches: list[Match]
    skipped: list[Skipped]
    signature: str
    checked: dict[str, int]
    """The length of each suspicious document that was read."""
    texts: dict[str, str]
    """The text of each document in a match."""
    ignored: dict[str, list[Span]]
    """What was left out of each document in `texts`, as shared text."""
    sources: int
    """How many documents were searched."""
    mutual: bool
    """Whether a folder was compared with itself, so that neither side of a match is the source."""
    caveat: str | None = None
    """What the model can't see, where users should be told."""
