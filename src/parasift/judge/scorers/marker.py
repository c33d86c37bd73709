"""An encoder whose adapter marks the words that the other text doesn't back."""

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from parasift.judge.findings import STRONG
from parasift.judge.pipeline.align import AlignedClaim
from parasift.judge.pipeline.combine import Combiner
from parasift.judge.pipeline.windows import Placed, Window, own_window, shared_windows
from parasift.judge.scorers.encoded import EncoderScorer
from parasift.judge.scorers.outputs import FAULT, FORM, KIND, KINDS, OF_FORM, OF_PAIR, PAIR
from parasift.judge.scorers.scorer import ClaimScore, Mark, kind_of_pair
from parasift.judge.tasks import Task
from parasift.text.span import Span

if TYPE_CHECKING:
    from parasift.neural.encoder import Encoder, TokenLogits

# A claim with a word this doubtful is read again by itself, in case its support was left out.
_SECOND_LOOK = -1.0
# No claim with higher log-odds than this is ever blamed for a pair, so its words need no marks.
_BLAMELESS = 2.5
# A failing claim has at least the words marked that lie this near its highest.
_NEAR_HIGHEST = 0.7


@dataclass(slots=True)
class _Look:
    """One reading of a claim."""

    window: Window
    placed: Placed
    read: "TokenLogits"
    tokens: slice
    highest: float
    direction: float = 0.0
    """The first token's log-odds for the claim's side, less what other claims are to blame for."""

    @property
    def logits(self) -> NDArray[np.float32]:
        return self.read.logits[self.tokens]


class Marker(EncoderScorer):
    """`weights` is a digest of the base model and the adapter."""

    def __init__(
        self,
        load: Callable[[], "Encoder"],
        weights: str,
        combiners: Mapping[str, Combiner],
    ) -> None:
        super().__init__(load)
        self.combiners, self._weights = combiners, weights

    @property
    def digest(self) -> str:
        return hashlib.sha256(ascii((self._weights, self.combiners)).encode()).hexdigest()

    def score(self, claims: Sequence[AlignedClaim], task: Task) -> list[ClaimScore]:
        first = self._read(list(windows_of(claims, task)))
        doubted = [
            claim
            for claim, look in first.items()
            if task.strict
            and look.highest > _SECOND_LOOK
            and deserves_second_look(look.window, claim)
        ]
        second = self._read([own_window(claim) for claim in doubted])
        return [
            self._scored(first[claim], second.get(claim, first[claim]), task) for claim in claims
        ]

    def _read(self, windows: list[Window]) -> dict[AlignedClaim, _Look]:
        texts = list(dict.fromkeys(window.texts for window in windows))
        answers = dict(zip(texts, self.encoder.token_logits(texts), strict=True))
        looks = {}
        for window in windows:
            read, highest = answers[window.texts], [-np.inf, -np.inf]
            for placed in window.placed:
                tokens = read.tokens.within(placed.segment, *placed.span)
                _trust_arithmetic(window, placed, read, tokens)
                own = float(read.logits[tokens, FAULT].max(initial=-10))
                highest[placed.segment] = max(highest[placed.segment], own)
                looks[placed.claim] = _Look(window, placed, read, tokens, own)
            forward, backward = read.logits[0, PAIR][:2].tolist()
            for claim, segment, _ in window.placed:
                spared = highest[segment] - looks[claim].highest
                looks[claim].direction = (forward if segment else backward) + spared
        return looks

    def _scored(self, first: _Look, second: _Look, task: Task) -> ClaimScore:
        claim = first.placed.claim
        combiner = self.combiners[kind_of_pair(claim.pair, task)]
        best, worst = sorted((first, second), key=lambda look: look.highest)
        logits = best.logits if best.logits.size else best.read.logits[:1]
        outputs = dict(zip(OF_PAIR, first.read.logits[0, PAIR].tolist(), strict=True))
        outputs |= zip(OF_FORM, (logits[:, FORM].sum(0) / len(logits)).tolist(), strict=True)
        few = sorted(logits[:, FAULT].tolist())[-4:]
        signals = claim.signals | {
            "highest": best.highest,
            "highest_of_looks": worst.highest,
            "highest_few": sum(few) / len(few),
            "direction": (first.direction + second.direction) / 2,
            "gist": outputs["gist"],
        }
        log_odds = combiner.log_odds(signals)
        cut = min(combiner.marks_from, best.highest - _NEAR_HIGHEST)
        marks = _marks(best, cut) if log_odds < _BLAMELESS or claim.findings else []
        return ClaimScore(log_odds, marks, None, combiner.sharpness, outputs, signals)


def windows_of(claims: Sequence[AlignedClaim], task: Task) -> Iterator[Window]:
    """Where the claims are first read. A citation is checked in a window of its own."""
    yield from (own_window(claim) for claim in claims if claim.only_passages)
    others = (claim for claim in claims if not claim.only_passages)
    for _, group in groupby(others, lambda claim: claim.pair):
        yield from shared_windows(list(group), both_ways=task.both_ways)


def deserves_second_look(window: Window, claim: AlignedClaim) -> bool:
    """A claim in which a check found a conflict has had its support. More would only hide that."""
    is_ruled_out = any(each.weight >= STRONG for each in claim.findings)
    return not (window.is_complete or claim.only_passages or is_ruled_out)


def _trust_arithmetic(window: Window, placed: Placed, read: "TokenLogits", tokens: slice) -> None:
    """The model can't see that a number was worked out rightly, so its doubt there is dropped."""
    for at in range(tokens.start, tokens.stop) if placed.claim.worked_out else ():
        token = Span(read.tokens.starts[at], read.tokens.ends[at])
        if any(map(window.original(placed.segment, token).overlaps, placed.claim.worked_out)):
            read.logits[at, FAULT] = -4


def _marks(look: _Look, cut: float) -> list[Mark]:
    """Runs of whole words. One unmarked token doesn't end a run."""
    faults, tokens = look.logits[:, FAULT], look.read.tokens
    marked = np.flatnonzero(faults >= cut)
    words, marks = look.placed.claim.sentence.words, []
    for run in np.split(marked, np.flatnonzero(np.diff(marked) > 2) + 1) if marked.size else ():
        first, last = look.tokens.start + int(run[0]), look.tokens.start + int(run[-1])
        start = max(tokens.starts[first], look.placed.span.start)
        span = look.window.original(
            look.placed.segment, Span(start, max(tokens.ends[last], start + 1))
        )
        low, high = bisect_right(words.ends, span.start), bisect_left(words.starts, span.end)
        if low < high:
            span = Span(words.starts[low], words.ends[high - 1])
        kinds = np.exp(look.logits[run, KIND] - look.logits[run, KIND].max(1, keepdims=True))
        shares = np.exp(faults[run] - faults[run].max())
        kinds = shares @ (kinds / kinds.sum(1, keepdims=True)) / shares.sum()
        if span.start < span.end:
            marks.append(
                Mark(span, float(faults[run].max()), dict(zip(KINDS, kinds.tolist(), strict=True)))
            )
    return sorted(marks, key=lambda mark: -mark.log_odds)
