"""How English hedges, generalises and sets conditions."""

import re
from typing import NamedTuple

from parasift.text.word_set import word_set
from parasift.text.words import stem_set

# Each hedge, with its weight. "May" can also be a permission, and "could" a past ability.
HEDGES = dict.fromkeys(word_set("might perhaps possibly maybe probably allegedly reportedly"), 4.0)
HEDGES |= {"may": 3.0, "alleged": 3.0, "suspected": 3.0, "could": 2.0}
SOFT = stem_set(" ".join(HEDGES)) | stem_set(
    "can could would likely unlikely chance potential expect seem appear suggest think believe say "
    "allow permit able free welcome option risk suspect accuse claim must let"
)
PARTIAL = stem_set("some several few many most sometimes often usually occasionally partly")
TOTAL = stem_set("all every everyone everybody always entirely")
CERTAIN = stem_set("definitely certainly proven guaranteed undoubtedly")
CONDITIONS = stem_set("if unless")
STRONG = CERTAIN | TOTAL | CONDITIONS
CONDITIONAL = CONDITIONS | stem_set(
    "when whenever provided long should case event without whether or otherwise only need require "
    "must condition depend who anyone with by for and had were until once"
)


class Turn(NamedTuple):
    """The source has `said` and nothing that `allows`; the claim has `turned`, and no `keeps`."""

    said: re.Pattern[str]
    turned: re.Pattern[str]
    allows: re.Pattern[str]
    keeps: re.Pattern[str]


_LINK = r"\b(?:associat|correlat|link)\w*"
_CAUSE = r"\b(?:caus(?:e|es|ed|ing)|(?:leads?|led) to|result(?:s|ed)? in)\b"
_DUTY = r"(?<!n't )(?<!not )\b(?:must|shall|(?:required|obliged|have|has) to)\b"
_CHOICE = r"\b(?:may(?! \d)|optional(?:ly)?|(?:free|welcome|choose) to)\b"
TURNS = [
    Turn(*map(re.compile, patterns))
    for patterns in [
        (
            rf"{_LINK} (?:with|to|between)\b",
            _CAUSE,
            _CAUSE,
            rf"{_LINK}|\b(?:may|might|could|can|not|if|whether)\b|n't",
        ),
        (
            _DUTY,
            _CHOICE,
            rf"{_CHOICE}|\bcan\b",
            rf"{_DUTY}|requir|\b(?:need|only|not?|until|unless|once|provided|if|should)|n't",
        ),
    ]
]
