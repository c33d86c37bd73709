"""The words of a cleaned text, and the closed classes of English that the checks lean on."""

import re
import threading
from itertools import accumulate, repeat
from operator import add
from typing import NamedTuple

import regex
import Stemmer

from parasift.text.cleaning import fold
from parasift.text.span import Span

# A word's first character, then the rest of "U.S.", of "1,500.25", or of any other.
_WORD_SHAPE = (
    r"([{letter}{number}](?:(?<=[{letter}])\.(?:[{letter}]\.)+|(?<=\d)\d*(?:[.,:]\d+)+"
    r"|[{letter}{number}{mark}]*+(?:'[{letter}]+)*+))"
)
_WORD = regex.compile(_WORD_SHAPE.format(letter=r"\p{L}", number=r"\p{N}", mark=r"\p{M}"))
_ASCII_WORD = re.compile(_WORD_SHAPE.format(letter="A-Za-z", number="0-9", mark=""), re.ASCII)
_CLITIC = re.compile(r"'(?:s|re|ve|ll|d|m)$")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = word_set("a an the")
POSSESSIVES = word_set("my your his her its our their")
DETERMINERS = ARTICLES | POSSESSIVES | word_set("this that these those some any each every")
PRONOUNS = word_set(
    "i me you he him she it we us they them mine yours hers ours theirs myself yourself himself "
    "herself itself ourselves themselves there someone something anyone anything somebody anybody"
)
PREPOSITIONS = word_set(
    "about above across after against along among around as at before behind below beside between "
    "by despite down during for from in inside into near of off on onto out outside over per since "
    "than through throughout to toward towards under until till up upon via with within without"
)
CONJUNCTIONS = word_set(
    "and or but nor so yet because if unless although though while whereas whether once"
)
BE = word_set("am is are was were be been being")
MODALS = word_set("can could may might must shall should will would")
AUXILIARIES = BE | MODALS | word_set("do does did have has had having")
QUESTION_WORDS = word_set("what which who whom whose when where why how")
NEGATORS = word_set("not non no never none nobody nothing nowhere neither cannot without")
FUNCTION_WORDS = (
    DETERMINERS
    | PRONOUNS
    | PREPOSITIONS
    | CONJUNCTIONS
    | AUXILIARIES
    | QUESTION_WORDS
    | NEGATORS
    | word_set("all both also too very just only then now here please such more most own s")
)

# Forms that a suffix stemmer can't trace to their base.
_IRREGULAR = {
    form: forms.split("/")[0]
    for forms in word_set(
        "beat/beaten become/became begin/began/begun bite/bit/bitten break/broke/broken "
        "bring/brought build/built buy/bought catch/caught child/children choose/chose/chosen "
        "come/came draw/drew/drawn drive/drove/driven eat/ate/eaten fall/fell/fallen feed/fed "
        "feel/felt fight/fought find/found fly/flew/flown foot/feet forbid/forbade/forbidden "
        "forget/forgot/forgotten get/got/gotten give/gave/given go/went/gone/goes grow/grew/grown "
        "hear/heard hide/hid/hidden hold/held keep/kept know/knew/known lead/led leave/left "
        "lend/lent lose/lost make/made man/men meet/met overtake/overtook/overtaken pay/paid "
        "ring/rang/rung rise/rose/risen run/ran say/said see/saw/seen sell/sold send/sent "
        "shoot/shot show/shown shrink/shrank/shrunk sing/sang/sung sink/sank/sunk sit/sat "
        "speak/spoke/spoken spend/spent stand/stood steal/stole/stolen strike/struck "
        "take/took/taken teach/taught tell/told think/thought throw/threw/thrown wear/wore/worn "
        "win/won woman/women write/wrote/written"
    )
    for form in forms.split("/")
}
_stemmer = Stemmer.Stemmer("english", 0)  # With no cache of its own.
_stemmer_lock = threading.Lock()


class Word(NamedTuple):
    """`key` is the word folded, for comparing wording; `stem` also drops its inflection."""

    key: str
    stem: str
    written: str
    is_content: bool
    start: int
    end: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def is_negator(self) -> bool:
        return self.stem in NEGATORS


def split_words(text: str) -> list[Word]:
    """No Python code runs for a word that has been met before."""
    gaps_and_words = (_ASCII_WORD if text.isascii() else _WORD).split(text)
    forms = map(_forms.__getitem__, gaps_and_words[1::2])
    edges = accumulate(map(len, gaps_and_words))
    fields = map(add, forms, zip(edges, edges, strict=False))
    return list(map(tuple.__new__, repeat(Word), fields))


def stem_set(words: str) -> frozenset[str]:
    return frozenset(word.stem for word in split_words(words))


_BARE_NEGATIVES = word_set(
    "dont doesnt didnt cant wont isnt arent wasnt werent hasnt havent couldnt shouldnt wouldnt"
)


class _Forms(dict[str, tuple[str, str, str, bool]]):
    """The fields of a `Word` that don't depend on its place, kept for 65,536 words at most."""

    def __missing__(self, written: str) -> tuple[str, str, str, bool]:
        key, stem = _key_and_stem(written)
        form = key, stem, written, stem not in FUNCTION_WORDS
        if len(self) >= 65536:
            self.clear()
        if len(written) <= 40:
            self[written] = form
        return form


_forms = _Forms()


def _key_and_stem(written: str) -> tuple[str, str]:
    key = fold(written)
    if key.endswith("."):
        key = key.replace(".", "")
    if key.endswith("n't") or key in _BARE_NEGATIVES:
        return key, "not"
    if written in ("US", "U.S.", "WHO", "IT"):
        return key, key.upper()
    base = _CLITIC.sub("", key) if "'" in key else key
    if base in FUNCTION_WORDS:
        return key, base
    with _stemmer_lock:
        stem: str = _stemmer.stemWord(_IRREGULAR.get(base, base))
    # "Owned", "outing" and "willing" must not turn into function words.
    return key, f"{stem}_" if stem in FUNCTION_WORDS else stem
