"""`default`: how well a passage supports a claim, by a cross-encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from parasift.errors import ModelError
from parasift.features.alignment import Support
from parasift.judge.heads import CAUSES, OUTPUTS
from parasift.judge.spelling import spell_alike
from parasift.judge.support import Backing, Respelling, repeats, shared_pairs
from parasift.judge.tasks import Task
from parasift.neural.encoder import Encoder
from parasift.neural.published import FolderModel, HubModel

# With this much support from one premise, the others are not read.
_ENOUGH = 2.0
_LIMIT = 6.0

_Texts = tuple[str, str]


class Entailment:
    """A published entailment model: as it is, or with an adapter that has our `OUTPUTS`."""

    caveat = None

    def __init__(self, base: HubModel | FolderModel, adapter: Path | None) -> None:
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
        cosines = self._encoder.word_vectors(one) @ self._encoder.word_vectors(other).T
        return bool(max(cosines.max(0).mean(), cosines.max(1).mean()) > 0.21)

    def backing(self, claims: Sequence[tuple[Support, Respelling]], task: Task) -> list[Backing]:
        """The best support among a claim's premises, and what the likeliest one has against it."""
        results = [Backing(_LIMIT if repeats(support) else -np.inf) for support, _ in claims]
        answers: dict[_Texts, Backing] = {}
        for attempt in range(max((len(support.premises) for support, _ in claims), default=0)):
            asked = {
                at: spell_alike(support.premises[attempt], support.claim, mends)
                for at, (support, mends) in enumerate(claims)
                if attempt < len(support.premises) and results[at].log_odds < _ENOUGH
            }
            new = [texts for texts in dict.fromkeys(asked.values()) if texts not in answers]
            answers |= self._ask_adapted(new, task) if self._adapted else self._ask_published(new)
            for at, texts in asked.items():
                log_odds = max(answers[texts].log_odds, results[at].log_odds)
                results[at] = Backing(log_odds, (results[at] if attempt else answers[texts]).cause)
        return [
            Backing(_with_phrases(log_odds, support, task), cause)
            for (log_odds, cause), (support, _) in zip(results, claims, strict=True)
        ]

    def _ask_published(self, pairs: list[_Texts]) -> dict[_Texts, Backing]:
        logits = self._encoder.logits(pairs).astype(np.float64)
        entailed, denied = (
            logits[:, at] - np.logaddexp.reduce(np.delete(logits, at, 1), 1)
            for at in (self._encoder.labels["entailment"], self._encoder.labels["contradiction"])
        )
        return {
            pair: Backing(log_odds, "contradiction" if against > 0 else None)
            for pair, log_odds, against in zip(pairs, entailed.tolist(), denied, strict=True)
        }

    def _ask_adapted(self, pairs: list[_Texts], task: Task) -> dict[_Texts, Backing]:
        """One pass answers both directions. It reads the two texts in their sorted order."""
        ordered = list(dict.fromkeys((min(pair), max(pair)) for pair in pairs))
        forward, backward = ("forward", "backward") if task.strict else ("gist", "gist")
        answers = {}
        for pair, row in zip(ordered, self._encoder.logits(ordered).tolist(), strict=True):
            odds = dict(zip(OUTPUTS, row, strict=True))
            likeliest = max(CAUSES, key=odds.__getitem__)
            cause = likeliest if odds[likeliest] > 0 else None
            answers[pair[::-1]] = Backing(odds[backward], cause)
            answers[pair] = Backing(odds[forward], cause)
        return answers


def _with_phrases(log_odds: float, support: Support, task: Task) -> float:
    """In a summary, phrases taken from the source are evidence of their own."""
    lexical = 0.0 if task.both_ways else 4 * (shared_pairs(support) - 0.3)
    return min(min(log_odds, _LIMIT) + lexical, _LIMIT)
