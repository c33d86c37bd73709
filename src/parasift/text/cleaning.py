"""Undoing what changes a text's characters but not its look, with a way back to the original."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

import regex

from parasift.text.span import Span

_PLAIN = re.compile(r"[ -~\n]*")
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}\p{Cs}\u2800]")
_CLUSTER = regex.compile(r"\r\n|.\p{M}*", regex.DOTALL)
_OTHER_SCRIPT = regex.compile(r"[^\p{Latin}\P{L}]")
_PUNCTUATION = str.maketrans("‘’‚‛ʼ´′“”„‟«»″‐‑‒−⁄", "'''''''\"\"\"\"\"\"\"----/")
_LINE_BREAKS = frozenset(["\n", "\r", "\r\n", "\x85", "\u2028", "\u2029"])
# A text with a greater share of letters that resemble no Latin one is really in another script.
_FOREIGN_SHARE = 0.1


@dataclass(slots=True)
class Cleaned:
    """`text`, and where each of its characters stood in the text as given."""

    text: str
    _origins: list[Span] | None
    _offset: int = 0

    @classmethod
    def stripped(cls, text: str) -> "Cleaned":
        """The text with only its outer white space gone."""
        return cls(text.strip(), None, len(text) - len(text.lstrip()))

    def original(self, span: Span) -> Span:
        if self._origins is None:
            return span.shifted(self._offset) if self._offset else span
        return Span(self._origins[span.start].start, self._origins[span.end - 1].end)


def clean(text: str) -> Cleaned:
    """Drop invisible characters and outer white space; make quotes, spaces and letters plain."""
    if _PLAIN.fullmatch(text):
        return Cleaned.stripped(text)
    characters: list[str] = []
    origins: list[Span] = []
    for cluster in _CLUSTER.finditer(text):
        plain = _plain(cluster[0])
        characters.append(plain)
        origins += [Span(*cluster.span())] * len(plain)
    joined = _unmasked("".join(characters))
    stripped = joined.strip()
    start = len(joined) - len(joined.lstrip())
    return Cleaned(stripped, origins[start : start + len(stripped)])


def fold(text: str) -> str:
    """Lower case, with no accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=4096)
def _plain(cluster: str) -> str:
    if cluster in _LINE_BREAKS:
        return "\n"
    if cluster[0].isspace():
        return " "
    visible = _INVISIBLE.sub("", cluster)
    if visible == "™":
        return visible
    if unicodedata.decomposition(visible[:1] or " ").startswith("<fraction>"):
        visible = f" {visible}"  # Or "2½" would read as 21/2.
    if visible in ("²", "³"):
        return visible  # Or "10²" would read as 102.
    return unicodedata.normalize("NFKC", visible.translate(_PUNCTUATION)).translate(_PUNCTUATION)


def _unmasked(text: str) -> str:
    """The text with look-alike letters made Latin, unless it is really in another script."""
    if not any(letter.isalpha() and not letter.isascii() for letter in text):
        return text
    latin = text.translate(_look_alikes())
    letters = sum(map(str.isalpha, text))
    return latin if len(_OTHER_SCRIPT.findall(latin)) <= _FOREIGN_SHARE * letters else text


@cache
def _look_alikes() -> dict[int, str]:
    """Each letter that Unicode's security data (UTS #39) lists as confusable with a Latin one."""
    from confusable_homoglyphs.confusables import confusables_data

    table = {ord(odd): latin for odd, latin in zip("κτεηωχкт", "ktenwxkt", strict=True)}
    for latin in "abcdefghijklmnopqrstuvwxyzABCDEFGHJKLMNOPQRSTUVWXYZ":
        for entry in confusables_data.get(latin, ()):
            odd = entry["c"].strip("\u200e")
            if len(odd) == 1 and odd.isalpha() and not odd.isascii():
                # The data files every upright stroke under "l", capital I's included.
                table[ord(odd)] = "I" if latin == "l" and odd.isupper() else latin
    return table
