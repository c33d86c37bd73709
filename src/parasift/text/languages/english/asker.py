"""What someone who asks a question in English says of themselves."""

import re

from parasift.text.languages.english.grammar import AUXILIARIES, FUNCTION_WORDS, QUESTION_WORDS
from parasift.text.word_set import word_set
from parasift.text.words import stem_set

_FLAGS = re.IGNORECASE | re.ASCII
_SENTENCE = re.compile(r"((?:[^.?!;\n]|\.(?=\w))+)(\??)")
# From these on, a sentence gives what the asker takes the facts to be, which may be wrong.
_HEARSAY = re.compile(
    r"\b(?:hear[ds]?|read|saw|told|says?|said|think|thought|believe|know|understand|assume|guess"
    r"|gather|remember|recall|supposed?|sure|true|promised|entitled|according|apparently|why|means?"
    r"|confirm|wonder\w*|whether|allowed|eligible|qualify|covered"
    r"|(?:i|we) (?:can(?!')|may|must|should|get|have (?:\w+ ){0,3}to))\b",
    _FLAGS,
)
_SUBJECT = re.compile(r"(?:([\w']+) )?\b(i|we|my|our)\b", _FLAGS)
_SUPPOSING = word_set("if since as because when")
_OPENERS = _SUPPOSING | {"", "and", "but"}
_CAPITALISED = FUNCTION_WORDS | word_set("hi hello hey yesterday today recently now")
_NUMBERED = word_set("type phase part class stage grade level tier")
_PAST = re.compile(r"\w+ (?:\w\w+ed|bought|got|paid|made|took|left|lost|broke|sent)\b", _FLAGS)
_QUESTION = re.compile(
    r"(?:(?:,|:| -| –| —)(?: (?:so|and|but))?| so| and| but) "
    rf"(?=(?:what|how|when|where|which|who|please|(?:{'|'.join(sorted(AUXILIARIES))}) "
    r"(?:i|we|you|he|she|it|they|that|this|there|my|our|the))\b)",
    _FLAGS,
)
_YOU = {"i": "you", "we": "you", "me": "you", "us": "you", "my": "your", "our": "your"}
_YOU |= {"i'm": "you're", "i am": "you are", "i was": "you were", "i wasn't": "you weren't"}
_YOU |= {"myself": "yourself", "ourselves": "yourselves"}
_ME = re.compile(rf"\b(?!(?-i:US))(?:{'|'.join(sorted(_YOU, reverse=True))})\b", _FLAGS)
# How an answer brings in the asker's case: "With seven years of service,".
RESTATING = re.compile(r"(?:since|as|because|with|at|given|if|for)\b(?:[^,]|,\d)+", _FLAGS)
# How it says that the case doesn't meet a limit.
OUTSIDE = stem_set(
    "exceed past outside beyond over above under below too short miss expire unfortunately only "
    "instead wait until more less ineligible"
)


def about_asker(question: str) -> list[str]:
    """ "I got it in May, can I return it?" gives "You got it in May."."""
    statements = []
    for sentence, asks in _SENTENCE.findall(question):
        hearsay, at = _HEARSAY.search(sentence), 0
        for subject in _SUBJECT.finditer(sentence):
            start = subject.start(2)
            if start < at or not _opens_a_statement(subject):
                continue
            asked = _QUESTION.search(sentence, start)
            at = asked.start() if asked else len(sentence)
            # What runs up to a question mark is asked, unless it is supposed or has happened.
            is_told = asked or not asks or (subject[1] or "").lower() in _SUPPOSING
            if (is_told or _PAST.match(sentence, start)) and not (hearsay and hearsay.start() < at):
                said = _ME.sub(lambda word: _YOU[word[0].lower()], sentence[start:at].strip(" ,"))
                statements += [f"Y{said[1:]}."] * (len(said.split()) > 2)
    return statements


def _opens_a_statement(subject: re.Match[str]) -> bool:
    """Not in "can I", "how I", "use my" or "Elizabeth I"."""
    before = (subject[1] or "").lower()
    if before in _OPENERS or subject[2].lower() in ("my", "our"):
        return before in _OPENERS
    is_asked = before in AUXILIARIES | QUESTION_WORDS or before.endswith("n't")
    is_numeral = before in _NUMBERED or not (subject[1].islower() or before in _CAPITALISED)
    return not (is_asked or is_numeral)
