"""How an assistant says in English that it can't answer.

A refusal speaks of the assistant, or of the texts that it was given. "We can't give refunds" and
"The policy doesn't cover theft" speak of the subject, and are claims.
"""

import re

from parasift.text.languages.english.courtesies import MATERIAL

_ADVERB = r"(?:\w+ly |seem to |appear to )?"
_FACTS = r"(?:\w+ ){0,3}(?:information|info|details?|data|context|answer|advice|solution)"
_CANNOT = (
    r"(?:(?: really| simply)? (?:can't|cannot|can not|couldn't|could not|won't|will not)"
    r"|(?:'m| am| was|'re| are)(?: unable| not able|n't able) to)"
)
_OF_ITSELF = (
    rf"i{_CANNOT} {_ADVERB}(?:help|assist|comply|fulfill?|do that|answer|find|say(?! enough)|tell"
    rf"|determine|confirm|see|locate|verify|be sure"
    rf"|(?:provide|give|offer|share) (?:that|{_FACTS}))",
    rf"we{_CANNOT} (?:answer (?:that|this|your)|determine|find {_FACTS})",
    rf"i (?:do not|don't|did not|didn't) (?:know|see|find|have (?:access|{_FACTS}))",
    r"(?:i'm|i am) (?:not sure|not certain|unsure)|i (?:found|see|have) no (?:mention|information)",
    r"(?:unable|(?:it is|it's) (?:not |im)possible) to (?:answer|say|tell|determine)",
    r"(?:it is|it's) (?:unable|(?:not |im)possible) to (?:answer|(?:give|provide) an? \w* ?answer)",
    r"(?:that|this)(?: \w+)?(?: is|'s) (?:outside|beyond) (?:my|what i|the scope of "
    rf"{MATERIAL})",
)
_OF_ITS_TEXTS = (
    rf"{MATERIAL} (?:do(?:es)?(?: not|n't)|did(?: not|n't)|fails? to) {_ADVERB}(?:say|state|mention"
    r"|contain|include|provide|specify|give|cover|address|answer|discuss|have(?! to)|list|explain"
    r"|describe|offer|tell|name|settle|(?:show|indicate)(?! (?:any|an?|that) (?!information)))",
    rf"{MATERIAL} (?:says? nothing|(?:is cut|cuts?) off before|(?:is|are) silent"
    r"|makes? no mention|lacks?"
    r"|(?:contains?|gives?|provides?|has|have) no (?:\w+ )?(?:information|details?|mention))",
    rf"(?:none of|nothing in|neither of) {MATERIAL}",
    r"there(?: is|'s| are| isn't| is not)(?: not)? (?:no|any|enough) (?:\w+ )?"
    r"(?:information|mention)",
    r"(?:not enough|insufficient|no) (?:relevant )?(?:information|context)"
    r"(?=\W*$| to (?:answer|say)| (?:is |was )?(?:provided|given|available|found)\b)",
    rf"(?:it is|it's) (?:unclear|not (?:clear|stated|specified|mentioned)) (?:from|in) {MATERIAL}",
    rf"(?:[^,;]{{1,100}}?(?:is|are|was)(?: not|n't)|not) {_ADVERB}(?:(?:mentioned|stated|specified"
    r"|given|provided|covered|addressed|included|available|listed|found) )?(?:anywhere )?(?:in|by) "
    rf"{MATERIAL}(?=\W*$|[,;])",
    r"[^,;]{1,100}?(?:cannot|can't) be (?:answered|determined|found) (?:in|from|with|based on) "
    rf"{MATERIAL}(?=\W*$|[,;])",
)

REFUSAL = re.compile(
    r"(?:(?:i'm|i am) (?:\w+ )?(?:sorry|afraid)|sorry|i apologi[sz]e|unfortunately|however|but"
    r"|(?:please |it(?: is|'s) important to )?note(?: that|:)|it(?: is|'s) worth noting that"
    r"|therefore|so|as an ai[\w ]{0,30},|without (?:further|more|additional) \w+,|[(, ]"
    r"|it (?:seems|appears) that|(?P<conceded>while|although|though)){0,8}"
    rf"(?:{'|'.join([*_OF_ITSELF, *_OF_ITS_TEXTS])})\b",
    re.I,
)
# Where a sentence turns from refusing to stating, or the other way.
TURN = re.compile(
    r"(?:[,;]? (?:but|though|although|however,?|only that|because)|, (?:as|since|so)|;) (?=\w)",
    re.I,
)
# After a refusal, advice to ask elsewhere is part of it, unless it gives a number or an address.
REFERRAL = re.compile(
    r"(?:please |you (?:may|might|could|can|should)(?: want to| wish to| need to)? "
    r"|i(?:'d| would)? (?:recommend|suggest) |it(?:'s| is| may be| would be) best to |try )+"
    r"(?:contact|check|consult|ask|reach|refer|visit|look|speak|talk|provid|shar)[^\d@/]*$"
    r"|(?:if|could|can) you (?:can |could |please )?(?:provide|share|give|tell|clarify|rephrase)"
    r"[^\d@/]*$",
    re.I,
)
