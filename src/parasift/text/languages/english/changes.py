"""The English words that turn the sense of a number, relate it to another, or list things."""

import re

from parasift.text.words import stem_set

FALLS = stem_set(
    "fall drop decline decrease lose lost loss down lower less shrink cut reduce reduction deficit "
    "contract slip below owe debt deduct deduction"
)
# Around a number that is a difference, a total or a share of others.
BEFORE_RELATIVE = re.compile(
    r"\b(?:by|up|down|plus|another|extra|additional|further|all but"
    r"|(?:total|average)\w*(?: of| is)?|(?:together|combined)(?: [a-z]+){0,3})"
    r" (?:(?:about|around|roughly|nearly|almost) )?$|(?<![\w ])\+$|(?<=[a-z:] )\+$",
    re.IGNORECASE,
)
AFTER_RELATIVE = re.compile(
    r" (?:more|less|fewer|extra|higher|lower|cheaper|dearer|longer|shorter|earlier|later|older"
    r"|younger|faster|slower|sooner|ahead|behind|off|short|over|under|apiece|altogether|combined"
    r"|in (?:all|total)|each(?! \w))\b"
)
# After an amount that is a rate: "7 g of coffee per 100 ml", "15 mg/kg".
PER = re.compile(r"[a-z ]{0,40}?(?:/|\b(?:per|each|every|an?(?= \D)) )")
EARLIER = stem_set("before prior notice ago advance ahead earlier")
IN_TIME = re.compile(r"\b(?:earlier|later)\b")
PART = re.compile(
    r"(?:\b(?:section|clause|article|paragraph|rule|step|item|point)|§) ?(\d+)\b", re.I
)
LIST = re.compile(r"[^,.;:]{1,40}(?:, [^,.;:]{1,40}?){0,11},? (?:and|or) ")
