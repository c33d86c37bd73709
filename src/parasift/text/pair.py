from dataclasses import dataclass, field

# The longest text that is judged or measured.
MAX_CHARACTERS = 100_000


@dataclass(frozen=True, slots=True)
class Pair:
    """A text and its rewrite, with the time that the writer took where that is known."""

    source: str
    candidate: str
    work_seconds: float | None = field(default=None, kw_only=True)
