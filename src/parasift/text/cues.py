"""Cheap tests that spare a costly pattern the texts in which it can't match."""

import string

# `re.IGNORECASE` takes these for ASCII letters, and `str.lower` does not.
_KIN = {"İ": "i", "ı": "i", "ſ": "s"}
_LETTERS_ONLY = bytes(code if chr(code) in string.ascii_lowercase else 32 for code in range(256))


def lowered(text: str) -> str:
    """The text for patterns in lower case, which are much faster than with `re.IGNORECASE`.

    Each character stays in its place.
    """
    if not text.isascii():
        for odd, plain in _KIN.items():
            text = text.replace(odd, plain)
    return text.lower()


def cues_in(lowered: str) -> list[str]:
    """The runs of ASCII letters. Whatever word a pattern matches whole is one."""
    return lowered.encode("ascii", "replace").translate(_LETTERS_ONLY).decode().split()
