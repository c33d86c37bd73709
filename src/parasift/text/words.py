"""The words of a cleaned text, and the closed classes of English that the checks lean on."""

import threading
from functools import lru_cache
from typing import NamedTuple

import regex
import Stemmer

from parasift.text.cleaning import fold
from parasift.text.span import Span

_WORD = regex.compile(
    r"(?:\p{L}\.){2,}"  # U.S.
    r"|\d+(?:[.,:]\d+)+"
    r"|[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:'\p{L}+)*"
)
_CLITIC = regex.compile(r"'(?:s|re|ve|ll|d|m)$")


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
_stemmer = Stemmer.Stemmer("english")
_stemmer_lock = threading.Lock()


class Word(NamedTuple):
    """`key` is the word folded, for comparing wording; `stem` also drops its inflection."""

    key: str
    stem: str
    span: Span

    @property
    def is_content(self) -> bool:
        return self.stem not in FUNCTION_WORDS

    @property
    def is_negator(self) -> bool:
        return self.stem in NEGATORS


def split_words(text: str) -> list[Word]:
    return [Word(*_forms(match[0]), Span(*match.span())) for match in _WORD.finditer(text)]


def stem_set(words: str) -> frozenset[str]:
    return frozenset(word.stem for word in split_words(words))


_BARE_NEGATIVES = word_set(
    "dont doesnt didnt cant wont isnt arent wasnt werent hasnt havent couldnt shouldnt wouldnt"
)


@lru_cache(maxsize=65536)
def _forms(written: str) -> tuple[str, str]:
    key = fold(written)
    if key.endswith("."):
        key = key.replace(".", "")
    if key.endswith("n't") or key in _BARE_NEGATIVES:
        return key, "not"
    if written in ("US", "U.S.", "WHO", "IT"):
        return key, key.upper()
    base = _CLITIC.sub("", key)
    if base in FUNCTION_WORDS:
        return key, base
    with _stemmer_lock:
        stem: str = _stemmer.stemWord(_IRREGULAR.get(base, base))
    # "Owned", "outing" and "willing" must not turn into function words.
    return key, f"{stem}_" if stem in FUNCTION_WORDS else stem
