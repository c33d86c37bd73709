"""The ways to obfuscate, by name."""

import random
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from parasift.errors import InputError

METHODS = ("none", "random", "wordnet", "shuffle")
_PARAGRAPH_BREAK = re.compile(r"((?:\r\n|\r(?!\n)|\n)[ \t]*[\r\n]\s*)")
# A paragraph, the words around it, the strength and the source of chance.
_Heuristic = Callable[[str, Sequence[str], float, random.Random], str]


class Obfuscator:
    """`strength` is the share of the words that are worked on, of those that the method can."""

    def __init__(self, method: str, strength: float, heuristic: _Heuristic) -> None:
        self.method = method
        self.strength = strength
        self._heuristic = heuristic

    @classmethod
    def load(cls, method: str, strength: float, wordnet: Path | None = None) -> "Obfuscator":
        if not 0 <= strength <= 1:
            raise InputError(f"The strength is {strength:g}.\nGive one from 0 to 1, such as 0.3.")
        return cls(method, strength, _heuristic(method, wordnet))

    def obfuscate(self, text: str, chance: random.Random, context: str = "") -> str:
        """Each paragraph by itself. `random` takes new words from `context`, or else the text."""
        around = context.split() or text.split()
        parts = _PARAGRAPH_BREAK.split(text)
        parts[::2] = (self._heuristic(part, around, self.strength, chance) for part in parts[::2])
        return "".join(parts)


def _heuristic(method: str, wordnet: Path | None) -> _Heuristic:
    if method == "none":
        return lambda text, *_: text
    if method == "random":
        from parasift.reuse.obfuscation.operations import operate

        return operate
    if method == "wordnet":
        from parasift.reuse.obfuscation.variation import Variation
        from parasift.text.wordnet import WordNet

        return Variation(WordNet.load(wordnet)).vary
    if method == "shuffle":
        from parasift.reuse.obfuscation.shuffling import load_tagger, shuffle

        return partial(shuffle, load_tagger())
    raise InputError(f"There is no method called {method!r}.\nUse one of: {', '.join(METHODS)}.")
