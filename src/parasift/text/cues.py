"""Cheap tests that spare a costly pattern the texts in which it can't match."""

import string

# The letters outside ASCII that `re.IGNORECASE` takes for ASCII ones.
_KIN = str.maketrans("İıſ\u212a", "iisk")
_LETTERS_ONLY = bytes(code if chr(code) in string.ascii_letters else 32 for code in range(256))


def lowered(text: str) -> str:
    """What a pattern of lower-case ASCII finds here, it finds in the text with `re.IGNORECASE`."""
    return text.lower() if text.isascii() else text.translate(_KIN).lower()


def cues_in(text: str) -> set[str]:
    """The runs of ASCII letters, in lower case. Whatever word a pattern matches whole is one."""
    return set(lowered(text).encode("ascii", "replace").translate(_LETTERS_ONLY).decode().split())
