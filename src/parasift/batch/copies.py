"""Whether one text copies another, whole or nearly, and an index to ask that of many at once."""

import hashlib
import re
from array import array
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import regex

from parasift.features.rewording import rewording
from parasift.text.cleaning import clean
from parasift.text.scripts import ANY_WORD
from parasift.text.words import Words

# Under this much rewording two texts are alike: it is about one changed word in six.
_ALIKE = 0.3
# A text of this many words, and under this much rewording, is copied even inside a longer one.
_LONG, _INSIDE = 8, 0.2
# A look-up reads the lists of its rarest word pairs up to this length, and tries this many texts.
_MOST_READ, _MOST_TRIED = 20_000, 16
# What English writes as one word or as two. Each becomes its short form, less the apostrophe.
_SPELLED_OUT = re.compile(
    r"\b(?:(can) ?not|(will) not|(is|are|was|were|do|does|did|has|have|had|[cw]ould|should) not"
    r"|(i|you|he|she|it|we|they|that|there|what|who|where|how) (am|is|are|will|would|have)"
    r"(?! not\b))\b"
)
# In these scripts a whole clause would be one word.
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+"
)
_ENDINGS = {"am": "m", "is": "s", "are": "re", "will": "ll", "would": "d", "have": "ve"}


def words_of(text: str) -> list[str]:
    """Blind to case, accents, punctuation, contractions and look-alike letters."""
    plain = clean(text).text
    if not plain.isascii():
        plain = _UNSPACED.sub(lambda run: f" {' '.join(ANY_WORD.findall(run[0]))} ", plain)
    spaced = " ".join(Words.of(plain).keys)
    return _SPELLED_OUT.sub(_contracted, spaced).replace("'", "").split()


def _contracted(found: re.Match[str]) -> str:
    if found[4]:
        return found[4] + _ENDINGS[found[5]]
    return "cant" if found[1] else "wont" if found[2] else f"{found[3]}nt"


def is_near_copy(one: Sequence[str], other: Sequence[str]) -> bool:
    shorter, longer = sorted((one, other), key=len)
    if not shorter:
        return False
    if _letters(one) == _letters(other) or rewording(shorter, longer) < _ALIKE:
        return True
    return len(shorter) >= _LONG and rewording(longer, shorter) < _INSIDE


def _letters(words: Sequence[str]) -> str:
    return "".join(words)


def _word_pairs(words: Sequence[str]) -> list[int]:
    return [hash(pair) for pair in dict.fromkeys(pairwise(words))]


class CopyIndex:
    """Texts, listed under each pair of adjacent words that they hold.

    A look-up takes about as long among a million texts as among a hundred. It finds every exact
    copy, and misses a near one only among very many texts that share all its rarest word pairs.
    """

    def __init__(self, texts: Iterable[tuple[str, str]]) -> None:
        """Each text comes with the name of its place."""
        self._texts: list[tuple[str, str]] = []
        self._exact: dict[int, int] = {}
        pairs, owners, lengths = array("q"), array("i"), array("i")
        for text, place in texts:
            number, words = len(self._texts), words_of(text)
            has_words = any(map(str.isalpha, text))
            if has_words and self._exact.setdefault(hash(_letters(words)), number) == number:
                self._texts.append((" ".join(words), place))
                lengths.append(len(words))
                pairs.extend(_word_pairs(words))
                owners.extend([number] * (len(pairs) - len(owners)))
        order = np.argsort(pairs, kind="stable")
        self._pairs, self._owners = np.asarray(pairs)[order], np.asarray(owners)[order]
        self._lengths = np.asarray(lengths)

    def __len__(self) -> int:
        return len(self._texts)

    def digest(self) -> str:
        """A hash of the texts, wherever they stand."""
        digest = hashlib.sha256()
        for words, _ in self._texts:
            digest.update(f"{words!a}\n".encode())
        return digest.hexdigest()

    def find(self, text: str) -> str | None:
        """The place of a text that this one copies, if there is one."""
        words = words_of(text)
        exact = self._exact.get(hash(_letters(words)))
        for number in self._likely(words) if exact is None else [exact]:
            other, place = self._texts[number]
            if is_near_copy(words, other.split()):
                return place
        return None

    def _likely(self, words: list[str]) -> list[int]:
        wanted = np.array(_word_pairs(words), dtype=np.int64)
        starts = np.searchsorted(self._pairs, wanted)
        sizes = np.searchsorted(self._pairs, wanted, side="right") - starts
        rarest = np.argsort(sizes, kind="stable")[np.count_nonzero(sizes == 0) :]
        if not len(rarest):
            return []
        sizes = np.minimum(sizes, _MOST_READ)
        read = rarest[sizes[rarest].cumsum() <= _MOST_READ]
        listed = np.concatenate([self._owners[starts[at] : starts[at] + sizes[at]] for at in read])
        numbers, shared = np.unique(listed, return_counts=True)
        shorter = np.minimum(self._lengths[numbers], len(words))
        longer = np.maximum(self._lengths[numbers], len(words))
        # Only these can be copies, if they hold every unread word pair too.
        fits = (shorter >= _LONG) | (shorter >= (1 - _ALIKE) * longer)
        fits &= shared + len(rarest) - len(read) >= 0.25 * (shorter - 1)
        likeliest = np.argsort(-(shared / shorter)[fits], kind="stable")[:_MOST_TRIED]
        found: list[int] = numbers[fits][likeliest].tolist()
        return found
