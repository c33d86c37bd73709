"""An answer's greetings, sign-offs and refusals, in a language that we have no word lists for.

They are known by how near their embeddings lie to those of a few English ones.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from parasift.judge.findings import Finding, refusal
from parasift.judge.pipeline.align import AlignedClaim, Embed

_COURTESIES = (
    *("Hello!", "Of course!", "Good question.", "Great question!", "Thank you for your question."),
    *("I am happy to help you.", "I hope this helps!", "I hope this information is useful to you."),
    *("Let me know if you have any other questions.", "Is there anything else I can help with?"),
    *("Feel free to ask if you need more information.", "Have a nice day!", "Kind regards"),
    *("I hope I have helped you!", "Kind regards, Customer Service", "Best wishes, your team"),
    *("If you have further questions, I am at your disposal.", "I hope it serves you well!"),
)
_REFUSALS = (
    *("I don't know.", "Sorry, I can't answer this question."),
    *("Unfortunately I have no information about that.", "The documents don't mention that."),
    "The context provided does not contain this information.",
    "I'm sorry, but that information is not stated in the document.",
    "Unfortunately, the text has no answer to this question.",
    "I could not find that information in the context.",
    "The documents provided do not specify this.",
    "I can't answer the question based on the information given.",
)
_LEAST_COSINE = 0.72
# A word or two must come nearer, as "Yes." is much like "Of course!"
_TERSE_BYTES, _LEAST_IF_TERSE = 20, 0.85
# A longer sentence may well hold a fact or a promise too.
_LONGEST_BYTES = 200


def without_asides(
    claims: Sequence[AlignedClaim], embed: Embed
) -> tuple[list[AlignedClaim], list[Finding]]:
    """The claims that assert something; or, for a mere refusal, that finding."""
    short = [
        claim
        for claim in claims
        if claim.own.sizes[claim.at] <= _LONGEST_BYTES
        and not any(map(str.isdigit, claim.sentence.written))
    ]
    if not short:
        return list(claims), []
    cosines = embed([claim.sentence.written for claim in short]) @ _usual(embed).T
    nearest = {
        claim: row.argmax()
        for claim, row in zip(short, cosines, strict=True)
        if row.max()
        >= (_LEAST_COSINE if claim.own.sizes[claim.at] > _TERSE_BYTES else _LEAST_IF_TERSE)
    }
    if kept := [claim for claim in claims if claim not in nearest]:
        return kept, []
    if max(nearest.values()) < len(_COURTESIES):
        return list(claims), []
    return [], [refusal(claims[0].own.whole.spans)]


@lru_cache(maxsize=2)
def _usual(embed: Embed) -> NDArray[np.float32]:
    return embed([*_COURTESIES, *_REFUSALS])
