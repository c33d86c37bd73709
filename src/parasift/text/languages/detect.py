"""Which language a text is in. In doubt it is English: a terse command gives little to go on.

Most English is known by its words alone. The detector is loaded only for what remains.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import regex

from parasift.text.languages.english.language import ENGLISH
from parasift.text.languages.english.vocabulary import is_plain_english, knows, may_know
from parasift.text.languages.known import (
    ALSO_GERMAN,
    KIN,
    LARGE,
    MULTILINGUAL,
    ROMANISED_HINDI,
    SIGNS,
)
from parasift.text.languages.language import Language
from parasift.text.languages.sample import ordinary_words, other_script, sample

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

# These are log-odds, chosen with benchmarks/language_detection.py.
_FOR_ENGLISH, _FOR_ONE_WORD = 1.0, 2.7
_FOR_EACH_WORD = 2.0
_AGAINST_SMALL, _AGAINST_UNKNOWN = 1.5, 2.5
_TO_TELL_APART = 2.0
_FOR_GERMAN = 3.0
_SURE = 20.0

_TERM_CHARACTERS = 60

_ONLY_HAN = regex.compile(r"[\p{Han}\P{L}]{1,12}")


@dataclass(frozen=True, slots=True)
class _Evidence:
    """The log-odds of each language against the likeliest. Those not listed have `rest`."""

    best: str
    odds: dict[str, float]
    rest: float = -_SURE

    def of(self, code: str) -> float:
        return self.odds.get(code, self.rest)


_PLAIN_ENGLISH = _Evidence("en", {"en": 0.0})
_NO_WORDS = _Evidence("en", {"en": 0.0}, -0.1)


def detect_language(text: str) -> Language:
    return _language(_weigh(text).best)


def detect_languages(pairs: Sequence[tuple[str, str]]) -> list[tuple[Language, Language]]:
    """For each pair, the language of each text: one for both, unless they clearly differ."""
    found = {text: _weigh(text) for text in {text for pair in pairs for text in pair}}
    return [_together(pair, found[pair[0]], found[pair[1]]) for pair in pairs]


def _together(
    texts: tuple[str, str], one: _Evidence, other: _Evidence
) -> tuple[Language, Language]:
    if one.best != other.best:
        if _is_drawn_from(texts[1], texts[0]):
            return _language(one.best), _language(one.best)
        if _is_drawn_from(*texts):
            return _language(other.best), _language(other.best)
        shared = max(one.odds | other.odds, key=lambda code: one.of(code) + other.of(code))
        if one.of(shared) + other.of(shared) > -_TO_TELL_APART:
            return _language(shared), _language(shared)
    return _language(one.best), _language(other.best)


def _is_drawn_from(text: str, longer: str) -> bool:
    """A short answer is often a foreign term of its source, such as a dish or a species."""
    if len(text) > _TERM_CHARACTERS or len(longer) < 2 * len(text):
        return False
    words = ordinary_words(text)
    return bool(words) and all(map(longer.lower().__contains__, words))


def _weigh(text: str) -> _Evidence:
    text = sample(text)
    if letters := other_script(text):
        odds = _detected(letters)
        if _ONLY_HAN.fullmatch(letters):  # Japanese labels and headings often have no kana.
            odds["ja"] = max(odds["ja"], odds["zh"] - (_SURE if odds["ja"] < -4 else 1))
        return _ranked(odds | {"en": -math.inf})
    if is_plain_english(text):
        return _PLAIN_ENGLISH
    words = ordinary_words(text)
    # German's nouns look like names, and what is left of a short sentence can look like English.
    if words and ALSO_GERMAN.issuperset(words) and len(text.split()) > len(words) + 1:
        odds = _detected(text)
        if odds["de"] == 0 and odds["en"] < -_FOR_GERMAN:
            return _ranked(odds)
    # Most words of one or two letters are words of many languages.
    telling = [word for word in words if len(word) > 2 or word in SIGNS or not word.isascii()]
    english, signs = sum(map(knows, telling)), sum(map(SIGNS.__contains__, telling))
    if not telling:
        return _NO_WORDS
    # In three words or more, half will do, if the little ones are English too.
    is_phrase = len(words) > 2 and all(knows(word) for word in words if len(word) <= 2)
    if not signs and english >= (0.5 if is_phrase else 0.6) * len(telling):
        return _Evidence("en", {"en": 0.0}, -1.5 * len(words))
    odds = _detected(text)
    # Names help to tell other languages apart, but English is full of foreign ones.
    unnamed = _detected(" ".join(words))
    strange = sum(not (knows(word) or may_know(word)) for word in telling)
    lead = _FOR_EACH_WORD * (english - signs - 0.7 * strange) / math.sqrt(len(telling))
    odds["en"] = unnamed["en"] + lead + (_FOR_ENGLISH if telling[1:] else _FOR_ONE_WORD)
    hindi = sum(map(ROMANISED_HINDI.__contains__, words))
    if hindi >= max(1, len(words) / 5) and hindi > signs / 2:
        odds["hi"] = (max(0.0, odds["en"]) if hindi > 1 else odds["en"]) + 2 * hindi - 1
    return _ranked(odds)


def _ranked(odds: dict[str, float]) -> _Evidence:
    best = max(odds, key=odds.__getitem__)
    return _Evidence(best, {code: each - odds[best] for code, each in odds.items()})


def _detected(text: str) -> dict[str, float]:
    """The detector's log-odds, with large languages taken to be likelier."""
    # Naive Bayes counts overlapping n-grams as independent, so it grows too sure with length.
    scale = math.sqrt(len(text.encode(errors="replace")))
    odds: dict[str, float] = {}
    for label, score in _detector().rank(text):
        if (code := KIN.get(label, label)) and code not in odds:
            against = _AGAINST_SMALL if code in MULTILINGUAL else _AGAINST_UNKNOWN
            odds[code] = score / scale - (0 if code in LARGE else against)
    return _ranked(odds).odds


@cache
def _detector() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


@cache
def _language(code: str) -> Language:
    if code == ENGLISH.code:
        return ENGLISH
    from babel import Locale

    return Language(code, Locale("en").languages.get(code, "another language"))
