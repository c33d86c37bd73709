"""`default`: how well a passage supports a claim, by a cross-encoder."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from parasift.errors import ModelError
from parasift.features.alignment import Support
from parasift.judge.heads import CAUSES, OUTPUTS
from parasift.judge.spelling import spell_alike
from parasift.judge.support import Backing, Respelling, repeats, shared_pairs, unsupported, unused
from parasift.judge.tasks import Task
from parasift.neural.encoder import Encoder
from parasift.neural.published import FolderModel, HubModel
from parasift.text.span import Span

# With this much support from one premise, the others are not read.
_ENOUGH = 2.0
_LIMIT = 6.0
_HEED = 0.4
_CLEARED = 1.0

_Texts = tuple[str, str]


class Entailment:
    """A published entailment model, and perhaps an adapter for it that has our `OUTPUTS`.

    The adapter learnt from whole pairs. A passage's sentences are often fused or parted in a
    rewrite, and the published model follows that better, so it reads those first.
    """

    caveat = None

    def __init__(self, base: HubModel | FolderModel, adapter: Path | None) -> None:
        self._base = base
        self._encoder = Encoder.load(base, adapter)
        self._adapted = adapter is not None
        self.digest = self._encoder.digest
        if not {"entailment", "contradiction"} <= set(self._encoder.labels):
            raise ModelError(
                "This is not an entailment model: its config.json names the labels "
                f"{', '.join(self._encoder.labels) or 'nowhere'}.\n"
                "Give one whose labels include entailment and contradiction."
            )

    def is_name(self, word: str) -> bool | None:
        """A name is commoner with a capital, in the text that the vocabulary was learnt from."""
        capital, lower = self._encoder.rank(word.capitalize()), self._encoder.rank(word.lower())
        if capital is None:
            return None if lower is None else False
        return lower is None or lower > 3 * capital

    def are_akin(self, one: Sequence[str], other: Sequence[str]) -> bool:
        """By each word's nearest in the other list. Nine in ten random sentences get under 0.2."""
        cosines = self._cosines(one, other)
        return bool(max(cosines.max(0).mean(), cosines.max(1).mean()) > 0.21)

    def backing(self, claims: Sequence[tuple[Support, Respelling]], task: Task) -> list[Backing]:
        own = {
            at: claim
            for at, claim in enumerate(claims)
            if self._adapted and (claim[0].is_whole or not task.strict)
        }
        rest = {at: claim for at, claim in enumerate(claims) if at not in own}
        answers = _best(rest, self._ask_published)
        # The adapter can clear a doubted sentence of a passage, if it is sure.
        doubted = {
            at: (replace(support, premises=[support.focus]), mends)
            for at, (support, mends) in rest.items()
            if self._adapted and answers[at].log_odds < 0
        }
        for at, answer in _best(own | doubted, partial(self._ask_adapted, task)).items():
            if at in own or answer.log_odds > _CLEARED:
                answers[at] = answer
        return [
            answers[at]._replace(
                log_odds=_with_phrases(answers[at].log_odds, support, task),
                strange=self._strange(support),
            )
            for at, (support, _) in enumerate(claims)
        ]

    @cached_property
    def _published(self) -> Encoder:
        return Encoder.load(self._base) if self._adapted else self._encoder

    def _strange(self, support: Support) -> tuple[Span, ...]:
        """So that the evidence of an addition doesn't point at synonyms."""
        new, old = unsupported(support), unused(support)
        if not (new and old):
            return ()
        nearest = self._cosines([word.key for word in new], [word.key for word in old]).max(1)
        return tuple(word.span for word, cosine in zip(new, nearest, strict=True) if cosine < 0.28)

    def _cosines(self, one: Sequence[str], other: Sequence[str]) -> NDArray[np.float32]:
        return self._encoder.word_vectors(one) @ self._encoder.word_vectors(other).T

    def _ask_published(self, pairs: list[_Texts]) -> dict[_Texts, Backing]:
        logits = self._published.logits(pairs).astype(np.float64)
        entailed, denied = (
            logits[:, at] - np.logaddexp.reduce(np.delete(logits, at, 1), 1)
            for at in (self._encoder.labels["entailment"], self._encoder.labels["contradiction"])
        )
        return {
            pair: Backing(log_odds, "contradiction" if against > 0 else None)
            for pair, log_odds, against in zip(pairs, entailed.tolist(), denied, strict=True)
        }

    def _ask_adapted(self, task: Task, pairs: list[_Texts]) -> dict[_Texts, Backing]:
        """One pass answers both directions. It reads the two texts in their sorted order."""
        ordered = list(dict.fromkeys((min(pair), max(pair)) for pair in pairs))
        forward, backward = ("forward", "backward") if task.strict else ("gist", "gist")
        answers = {}
        for pair, row in zip(ordered, self._encoder.logits(ordered).tolist(), strict=True):
            odds = dict(zip(OUTPUTS, row, strict=True))
            likeliest = max(CAUSES, key=odds.__getitem__)
            cause = likeliest if odds[likeliest] > 0 else None
            answers[pair[::-1]] = Backing(odds[backward], cause, heed=_HEED)
            answers[pair] = Backing(odds[forward], cause, heed=_HEED)
        return answers


def _best(
    claims: dict[int, tuple[Support, Respelling]],
    ask: Callable[[list[_Texts]], dict[_Texts, Backing]],
) -> dict[int, Backing]:
    """The best support among each claim's premises, and what the likeliest has against it."""
    results = {
        at: Backing(_LIMIT if repeats(each) else -np.inf) for at, (each, _) in claims.items()
    }
    answers: dict[_Texts, Backing] = {}
    for attempt in range(max((len(support.premises) for support, _ in claims.values()), default=0)):
        asked = {
            at: spell_alike(support.premises[attempt], support.claim, mends)
            for at, (support, mends) in claims.items()
            if attempt < len(support.premises) and results[at].log_odds < _ENOUGH
        }
        if new := [texts for texts in dict.fromkeys(asked.values()) if texts not in answers]:
            answers |= ask(new)
        for at, texts in asked.items():
            log_odds = max(answers[texts].log_odds, results[at].log_odds)
            results[at] = (results[at] if attempt else answers[texts])._replace(log_odds=log_odds)
    return results


def _with_phrases(log_odds: float, support: Support, task: Task) -> float:
    """In a summary, phrases taken from the source are evidence of their own."""
    lexical = 0.0 if task.both_ways else 4 * (shared_pairs(support) - 0.3)
    return min(min(log_odds, _LIMIT) + lexical, _LIMIT)
