"""`default`: how well a passage supports a claim, by a published entailment model."""

import zlib
from collections.abc import Sequence

import numpy as np

from parasift.errors import ModelError
from parasift.features.alignment import Support
from parasift.judge.checks.questions import as_command
from parasift.judge.support import Backing, Respelling, repeats, shared_pairs
from parasift.neural.encoder import Encoder
from parasift.neural.published import FolderModel, HubModel
from parasift.text.quantities.values import Quantity
from parasift.text.reading import Passage

# With this much support from one premise, the others are not read.
_ENOUGH = 3.0
_LIMIT = 6.0
_LONGEST_SLOT = 24


class Entailment:
    caveat = None

    def __init__(self, base: HubModel | FolderModel) -> None:
        self._encoder = Encoder.load(base)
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

    def backing(
        self, claims: Sequence[tuple[Support, Respelling]], *, parallel: bool
    ) -> list[Backing]:
        results = [Backing(_LIMIT if repeats(support) else -np.inf, 0.0) for support, _ in claims]
        for attempt in range(max((len(support.premises) for support, _ in claims), default=0)):
            asked = {
                at: _texts(support.premises[attempt], support, respelling)
                for at, (support, respelling) in enumerate(claims)
                if attempt < len(support.premises) and results[at].log_odds < _ENOUGH
            }
            answers = self._ask(list(dict.fromkeys(asked.values())))
            for at, texts in asked.items():
                log_odds, against = answers[texts]
                results[at] = Backing(
                    max(log_odds, results[at].log_odds),
                    results[at].contradiction if attempt else against,
                )
        return [
            result._replace(log_odds=_with_words(result.log_odds, support, parallel))
            for result, (support, _) in zip(results, claims, strict=True)
        ]

    def _ask(self, pairs: list[tuple[str, str]]) -> dict[tuple[str, str], tuple[float, float]]:
        """For each pair, the log-odds of entailment and the probability of contradiction."""
        logits = self._encoder.logits(pairs).astype(np.float64)
        entailed, denied = (self._encoder.labels[name] for name in ("entailment", "contradiction"))
        log_odds = logits[:, entailed] - np.logaddexp.reduce(np.delete(logits, entailed, 1), 1)
        against = np.exp(logits[:, denied] - np.logaddexp.reduce(logits, 1))
        return dict(zip(pairs, zip(log_odds.tolist(), against.tolist(), strict=True), strict=True))


def _with_words(log_odds: float, support: Support, parallel: bool) -> float:
    """In a summary, phrases taken from the source are evidence of their own."""
    lexical = 0.0 if parallel else 4 * (shared_pairs(support) - 0.3)
    return min(min(log_odds, _LIMIT) + lexical, _LIMIT)


def _texts(premise: Passage, support: Support, respelling: Respelling) -> tuple[str, str]:
    """The two texts as the model reads them. It is weak at arithmetic, so equal values are
    spelled alike for it."""
    equal = {
        claimed.span: known.span.of(premise.text)
        for claimed in support.claim.quantities
        for known in reversed(premise.quantities)
        if _are_interchangeable(known, claimed)
    }
    return _spell(premise, {}), _spell(support.claim, equal | respelling)


def _are_interchangeable(known: Quantity, claimed: Quantity) -> bool:
    both_plain = all(each.is_cardinal and not each.incidental for each in (known, claimed))
    return both_plain and known.kinds == claimed.kinds and known.covers(claimed)


def _spell(passage: Passage, respelling: Respelling) -> str:
    changes = respelling | {term.span: term.headword for term in passage.terms}
    for slot in passage.slots:
        if slot.is_markup:
            changes[slot.span] = " "
        elif len(slot.key) > _LONGEST_SLOT:
            changes[slot.span] = f"X{zlib.crc32(slot.key.encode()) % 1000}"
    sentences = []
    for start, end in passage.spans:
        parts = []
        for span in sorted(changes):
            if start <= span.start < end:
                parts += [passage.text[start : span.start], changes[span]]
                start = span.end
        sentences.append(as_command(" ".join("".join([*parts, passage.text[start:end]]).split())))
    return " ".join(sentences)
