"""A classifier of two texts that reads only so many tokens at once."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from parasift.cancellation import checkpoint
from parasift.errors import ParasiftError
from parasift.neural.compute import Compute
from parasift.neural.general.files import Published
from parasift.neural.general.runners import load_runner

# Left unused, for the positions that RoBERTa skips, and as a piece may gain tokens where it is cut.
_SPARE_TOKENS = 12
# A piece of the first text that is shorter than this supports nothing.
_FEWEST_TOKENS = 32


class PairClassifier:
    """Each pair is run by itself, so that none bears on another's logits."""

    def __init__(self, model: Published, compute: Compute) -> None:
        positions = model.config.get("max_position_embeddings") or 0  # XLNet's is -1, for no limit.
        self.most_tokens = (positions if positions > 0 else 512) - _SPARE_TOKENS
        # torch spreads each pair over the cores by itself.
        self._threads = 1 if model.runner == "transformers" else compute.cores
        try:
            self._tokenizer, self._run = load_runner(model, compute)
            shape = self.logits([("It rains.", "It is wet.")]).shape
        except ParasiftError:
            raise
        except Exception as error:  # The libraries' errors share no base.
            raise model.unreadable(f"{type(error).__name__}: {error}") from error
        if shape != (1, len(model.labels)):
            raise model.unreadable("it doesn't give one output for each of its labels")

    def pieces(self, first: str, second: str) -> list[str]:
        """The first text, whole or in overlapping pieces, each of which fits beside the second.

        There are none if the second is too long.
        """
        offsets = self._tokenizer.encode(first, add_special_tokens=False).offsets
        room = self.most_tokens - (len(self._tokenizer.encode(first, second)) - len(offsets))
        if len(offsets) <= room:
            return [first]
        if room < _FEWEST_TOKENS:
            return []
        starts = [*range(0, len(offsets) - room, room // 2), len(offsets) - room]
        return [first[offsets[at][0] : offsets[at + room - 1][1]] for at in starts]

    def rank(self, word: str) -> int | None:
        """As for an `Encoder`. Nothing is known of how this vocabulary is ordered."""
        return None

    def logits(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        """One row for each pair, in order."""
        encodings = [self._tokenizer.encode(*pair) for pair in pairs]
        caller = copy_context()

        def run(encoding: Encoding) -> NDArray[np.float32]:
            caller.copy().run(checkpoint)
            return self._run(encoding)

        with ThreadPoolExecutor(self._threads) as pool:
            return np.array(list(pool.map(run, encodings)), np.float32)
