"""Cheap tests that spare a costly pattern the texts in which it can't match."""

import string

# The letters outside ASCII that `re.IGNORECASE` takes for ASCII ones.
_KIN = str.maketrans("İıſ\u212a", "iisk")
_LETTERS_ONLY = bytes(code if chr(code) in string.ascii_lowercase else 32 for code in range(256))


def lowered(text: str) -> str:
    """The text for patterns in lower case, which are much faster than with `re.IGNORECASE`.

    Each character stays in its place.
    """
    return text.lower() if text.isascii() else text.translate(_KIN).lower()


def cues_in(lowered: str) -> list[str]:
    """The runs of ASCII letters. Whatever word a pattern matches whole is one."""
    return lowered.encode("ascii", "replace").translate(_LETTERS_ONLY).decode().split()
