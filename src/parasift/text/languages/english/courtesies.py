"""The clauses with which an assistant is polite in English, or says where its answer comes from.

Each is a formula, and perhaps a tail. A tail has no figure, and no word by which it could state a
fact or make a promise.
"""

import re

from parasift.text.structure.inline import FILE

_GIVEN = r"(?:provided|given|retrieved|available|supplied|shared|above|attached|following|current)"
MATERIAL = (
    rf"(?:(?:the|these|this|those|(?:its|their)(?= structured)) )?(?:limited )?(?:{_GIVEN} )?"
    r"(?:(?:first|second|third|last|structured|json) )?"
    r"(?:contexts?|passages?|documents?|documentation|sources?|texts?|information|excerpts?"
    r"|articles?|faq|snippets?|materials?|data|records?|search results|knowledge base|notes)"
    r"(?: \d+(?:(?:,| and|, and) \d+)*| in json format)?"
    rf"(?: (?:that )?(?:you |you've |you have )?{_GIVEN}(?: to me)?| I have| here)?"
)
_PROMISING = (
    r"which|because|since|so|but|and (?:i|we)|will|\w+'ll|free|without|never|always|guaranteed"
    r"|unlimited|complimentary|discount"
)
_STATING = r"is|are|was|were|has|have|had|can|must|won't|\w+n't|that(?= \w)|it's|we|our"
# What a question or a condition is about, and what a statement is about.
_ASKED = rf"(?: (?!(?:{_PROMISING})\b)[a-z][a-z'-]*){{0,16}}"
_TOPIC = rf"(?: (?!(?:{_PROMISING}|{_STATING})\b)[a-z][a-z'-]*){{0,10}}"
_NAME = r"(?-i:(?:,? [A-Z][\w'-]*\.?){1,3})"
_VERY = r"(?:(?:so|very|really|truly|more than|definitely|certainly|completely|always|just) )?"
_I_AM = r"(?:i'm|i am|i'd be|i would be|i'll be|we're|we are|we'd be)"
_EXPLAIN = (
    r"(?:help|assist|explain|clarify|elaborate|summari[sz]e|answer|walk you through|go over"
    r"|break (?:it|this|that) down|take a look|look into|check|dive in|see|try again)"
)
_REPLY = (
    r"(?:answer|response|summary|overview|breakdown|explanation|rundown|information|details"
    r"|timeline|process|list|comparison|(?:key|main) (?:points|takeaways))"
)

_GREETINGS = (
    r"(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening))"
    rf"(?: there| again| all| everyone| team| (?:valued )?customer|{_NAME})?",
    r"sure(?: thing)?|certainly|of course|absolutely|okay|ok|alright|well|got it|understood"
    r"|no (?:problem|worries)|you're (?:welcome|(?:absolutely )?right)|(?:good|great) news"
    r"|(?:nice|good|great) (?:work|job)|well done|congratulations|enjoy",
    rf"(?:(?:that's|that is|this is|what) an? )?{_VERY}(?:great|good|excellent|interesting|fair)"
    r" question",
    rf"(?:many )?thanks?(?: you)?(?: (?:so|very) much| again)?(?: for{_TOPIC})?{_NAME}?",
    rf"(?:{_I_AM} )?{_VERY}(?:happy|glad|here) to {_EXPLAIN}{_TOPIC}",
    r"(?:i'm|i am) not an? (?:[a-z]+ ){0,2}(?:lawyer|doctor|advis[eo]r|expert|professional)",
    r"this is(?:n't| not) (?:legal|medical|financial|tax|professional) advice",
    rf"(?:i can|let me|let's|i'll) {_VERY}{_EXPLAIN}{_TOPIC}",
    rf"(?:(?:{_I_AM} )?{_VERY}sorry|(?:i|we) apologi[sz]e|(?:my |our )?apologies)"
    rf"(?: (?:for|about|to hear|you're (?:feeling|dealing|having|going through)){_TOPIC})?",
    rf"i {_VERY}(?:understand|appreciate)(?: (?:your|the){_TOPIC}"
    r"| how \w+ (?:that|this|it) (?:is|must be|can be))?",
    rf"(?:here(?:'s| is| are)|below (?:is|are)) (?:(?:an?|the|some|your|my) (?:[\w-]+ )?{_REPLY}"
    rf"|what (?:i (?:found|know)|you need to know|to do|{MATERIAL} says?)"
    r"|how (?:it works|they compare))"
    rf"{_TOPIC}(?: \d+ (?:words|sentences))?|here you go",
    # What a reply is about may be a name with any figure in it, if the reply follows.
    rf"here(?:'s| is) (?:an?|the|my) (?:[\w-]+ )?{_REPLY} (?:of|on|to|about)"
    rf"(?: (?!(?:{_PROMISING}|{_STATING})\b)[\w&',.-]+){{1,30}}(?=:(?: |$))",
)
_AS_SAID = rf"as (?:stated|mentioned|noted|described|outlined|explained) in {MATERIAL}"
_ATTRIBUTIONS = (
    _AS_SAID,
    r"(?:passage|source|document) \d{1,2}(?=:)",
    r"(?:(?:therefore|however|so), )?"
    r"(?:(?:based|going) (?:only |solely )?(?:on|by)|according to|from|per)"
    rf" (?:{MATERIAL}|what (?:you|i)[\w' ]{{1,20}})",
    r"in (?:summary|short|conclusion|brief)|to (?:summari[sz]e|sum up|answer your question)"
    r"|(?:short |final )?answer|summary|response|tl;dr",
    r"(?:(?:therefore|so|thus), )?the (?:correct |short )?answer(?: to (?:the|your) (?:original )?"
    r"question(?: \"[^\"]{1,200}\")?)? (?:is|would be)(?=:)",
    r"(?:however, )?(?:please note that |note: )?(?:this|my|the) (?:answer|overview|summary) is "
    rf"(?:only |solely )?based (?:only |solely )?on {MATERIAL}(?: in {MATERIAL})?",
)
_ASK_US = r"(?:ask|reach out|get in touch|contact (?:me|us)|let (?:me|us) know)"
_SIGN_OFFS = (
    r"(?:(?:i |we )?hope|hopefully) (?:this|that|it)(?: \w+)? (?:helps?|helped|answers|clears"
    rf"|clarifies|makes sense|(?:is|was) (?:helpful|useful)){_TOPIC}",
    r"(?:i )?hope you(?:'re| are)? (?:well|(?:doing|feeling|feel) \w+(?: soon)?)",
    r"(?:please |just )?(?:(?:feel free|(?:don't|do not) hesitate) to "
    rf"{_ASK_US}|let (?:me|us) know|just ask){_ASKED}",
    r"(?:if|should) (?:you(?: have| need| want| would like|'d like| can)|anything|there's anything"
    rf"|there is anything){_ASKED}",
    r"(?:is there anything|anything else|would you like|(?:do you )?want (?:me to|help)"
    r"|do you (?:want|need|have)|does (?:that|this) (?:help|answer|make)|(?:shall|should|can|may) i"
    rf"|how (?:else )?(?:can|may) i){_ASKED}(?=\?)",
    r"(?:have an? \w+|enjoy (?:your|the rest of (?:your|the))) (?:day|evening|week|weekend|trip)"
    rf"|(?:good|best of) luck(?: (?:with|on|this|next|in){_TOPIC})?|take care|you've got this"
    r"|happy \w+ing|cheers",
    r"(?:for (?:more|further) (?:information|details), )?"
    r"(?:(?:so )?please |you (?:may|might) want to "
    r"|i(?:'d| would)? (?:recommend|suggest) )(?:consult|contact|check|refer|speak|talk|reach)"
    rf"(?:ing)?{_TOPIC}(?: if you(?:'re| are) (?:unsure|not sure|concerned))?",
    r"consider (?:discussing (?:this|it|the results?) with|talking to|consulting) (?:an?|your) \w+",
    rf"if you (?:tell me|let me know)(?: (?!(?:i|we|you|{_PROMISING})\b)[a-z]+){{1,6}}",
    rf"{_I_AM} {_VERY}(?:here|happy to help) if{_ASKED}",
    rf"i can (?:also )?(?:draft|list|{_EXPLAIN}){_TOPIC} if you(?:'d| would)? (?:like|want)",
    r"(?:sources?|references?)(?=:\W*$)|\(?word count:? \d+(?: words)?|\(\d+ words",
)
_END = r"(?:[,:;!.?]+(?=\s|$)| [-–—] |—|(?=[^\w$%]*$))[^\w\"'(\[`$€£<>~+−-]*+"


def _clause(*kinds: str) -> str:
    return rf"(?:and )?(?:{'|'.join(kinds)}){_END}"


# What may stand before a claim and be no part of it. A condition is part of it.
OPENING = re.compile(
    _clause(*_GREETINGS, *_ATTRIBUTIONS) + rf"|(?:(?:additionally|however), )?{MATERIAL} (?:also )?"
    r"(?:state|say|mention|indicate|note|explain|suggest|clarifie)s? that ",
    re.I,
)
# What may end a claim and be no part of it.
CLOSING = re.compile(rf", (?:(?:according to|based on) {MATERIAL}|{_AS_SAID})[.:]?$", re.I)
COURTESY = re.compile(_clause(*_GREETINGS, *_ATTRIBUTIONS, *_SIGN_OFFS), re.I)
# "Best regards," and the name under it.
FAREWELL = re.compile(
    r"(?i:(?:(?:best|kind|warm|yours) )?(?:regards|wishes|best|cheers|sincerely|thanks|thank you)),"
    r"(?:\s+\[?[A-Z][\w'.\]-]*){0,5}\s*$"
)
# The files that an answer lists at its end.
SOURCES = re.compile(
    rf"^(?i:sources?|references?|citations?):?(?:(?>{FILE})\)?[,;.]?\s*+|\n)++\Z", re.M
)
