"""What someone who asks a question in English says of themselves."""

import re

from parasift.text.languages.english.grammar import AUXILIARIES, FUNCTION_WORDS, QUESTION_WORDS
from parasift.text.word_set import word_set

_SENTENCE = re.compile(r"(?:[^.?!;\n]|\.(?=\w))+")
# What follows these is what the asker takes the facts to be, and may be wrong.
_HEARSAY = re.compile(
    r"\b(?:hear[ds]?|read|saw|told|says?|said|think|thought|believe|know|understand|assume|guess"
    r"|gather|remember|recall|suppose[d]?|sure|true|promised|entitled|according|apparently|why"
    r"|allowed|eligible|qualify|covered|(?:i|we) (?:can(?!')|may|must|should|have to))\b",
    re.I,
)
_SUBJECT = re.compile(r"(?:([\w']+) )?\b(i|we|my|our)\b", re.I)
_OPENERS = frozenset(["", "if", "since", "as", "because", "when", "and", "but"])
_CAPITALISED = FUNCTION_WORDS | word_set("hi hello hey yesterday today recently now")
_NUMBERED = word_set("type phase part class stage grade level tier")
_END = re.compile(
    r"(?:(?:,|:| -| –| —)(?: (?:so|and|but))?| so| and| but) "
    rf"(?=(?:what|how|when|where|which|who|please|(?:{'|'.join(sorted(AUXILIARIES))}) "
    r"(?:i|we|you|he|she|it|they|that|this|there|my|our|the))\b)|$",
    re.I,
)
_YOU = {"i": "you", "we": "you", "me": "you", "us": "you", "my": "your", "our": "your"}
_YOU |= {"i'm": "you're", "i am": "you are", "i was": "you were", "i wasn't": "you weren't"}
_YOU |= {"myself": "yourself", "ourselves": "yourselves"}
_ME = re.compile(rf"\b(?!(?-i:US))(?:{'|'.join(sorted(_YOU, reverse=True))})\b", re.I)


def about_asker(question: str) -> list[str]:
    """ "I got it in May, can I return it?" gives "You got it in May."."""
    statements = []
    for sentence in _SENTENCE.findall(question):
        sentence, at = _HEARSAY.split(sentence)[0], 0
        for subject in _SUBJECT.finditer(sentence):
            start = subject.start(2)
            if (
                start >= at
                and _opens_a_statement(subject)
                and (end := _END.search(sentence, start))
            ):
                clause, at = sentence[start : end.start()].strip(" ,"), end.end()
                said = _ME.sub(lambda word: _YOU[word[0].lower()], clause)
                statements += [f"Y{said[1:]}."] * (len(said.split()) > 2)
    return statements


def _opens_a_statement(subject: re.Match[str]) -> bool:
    """Not in "can I", "how I", "use my" or "Elizabeth I"."""
    before = (subject[1] or "").lower()
    if before in _OPENERS or subject[2].lower() in ("my", "our"):
        return before in _OPENERS
    is_asked = before in AUXILIARIES | QUESTION_WORDS | {"whether"} or before.endswith("n't")
    is_numeral = before in _NUMBERED or not (subject[1].islower() or before in _CAPITALISED)
    return not (is_asked or is_numeral)
