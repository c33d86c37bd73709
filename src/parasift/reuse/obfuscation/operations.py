"""Random text operations: words and short phrases are moved, removed, inserted or replaced."""

import random
import re
from collections.abc import Sequence

from parasift.reuse.obfuscation.choosing import choose

_LONGEST_PHRASE = 3
_FURTHEST_MOVE = 5  # phrases


def operate(text: str, context: Sequence[str], strength: float, chance: random.Random) -> str:
    """The text is cut into phrases, and the share `strength` of them each get one operation."""
    words, phrases, at = text.split(), [], 0
    while at < len(words):
        length = chance.randint(1, _LONGEST_PHRASE)
        phrases.append(words[at : at + length])
        at += length

    for at in choose(range(len(phrases)), strength, chance):
        operation = chance.choice(("move", "remove", "insert", "replace"))
        if operation == "move":
            near = range(max(at - _FURTHEST_MOVE, 0), min(at + _FURTHEST_MOVE + 1, len(phrases)))
            other = chance.choice([each for each in near if each != at] or [at])
            phrases[at], phrases[other] = phrases[other], phrases[at]
        elif operation == "remove":
            phrases[at] = []
        else:
            start = chance.randrange(len(context))
            new = list(context[start : start + chance.randint(1, _LONGEST_PHRASE)])
            phrases[at] = new + phrases[at] if operation == "insert" else new
    return _spaced_like(text, [word for phrase in phrases for word in phrase] or words)


def _spaced_like(text: str, words: list[str]) -> str:
    """The words, with the text's own white space between them, so that its lines stay."""
    if not words:
        return text
    before, *gaps, after = re.split(r"\S+", text)
    gaps = (gaps + [" "] * len(words))[: len(words) - 1]
    return before + "".join(word + gap for word, gap in zip(words, [*gaps, after], strict=True))
