"""Numbers that the other text doesn't state, but that follow from some that it does."""

from collections.abc import Sequence
from itertools import pairwise

from parasift.features.alignment import Support
from parasift.text.languages.english.language import English
from parasift.text.quantities.arithmetic import Rate, derive, derive_at_rate
from parasift.text.quantities.nearness import is_same_limit
from parasift.text.quantities.search import Values
from parasift.text.quantities.values import Quantity
from parasift.text.reading import Passage

_WORDS = English.changes
# A row of a table has too many numbers for arithmetic on them to mean anything.
_MOST_IN_CLAIM = 8


def is_worked_out(
    claimed: Quantity, support: Support, question: Sequence[Quantity], *, both_ways: bool
) -> bool:
    """The more numbers are tried, the likelier one fits by chance.

    So the wider support counts only for a number that is given as a difference or a total. In a
    paraphrase, one text must give the number in that way and the other must not.
    """
    claim, focus = support.claim, support.focus
    if len(claim.quantities) > _MOST_IN_CLAIM:
        return False
    if not both_ways and _is_at_rate(claimed, support, question):
        return True
    if claimed.incidental:
        return False
    if claimed.bound and any(is_same_limit(known, claimed) for known in focus.quantities):
        return True
    found = derive(claimed, [*question, *focus.quantities])
    if both_ways:
        said = Values(claim.quantities)
        replaced = [each for each in found.operands if not said.match(each)] if found else []
        is_theirs = any(_is_relative(each, focus) for each in replaced)
        return bool(replaced) and _is_relative(claimed, claim) != is_theirs
    if found or not _is_relative(claimed, claim):
        return bool(found)
    wider = {each.span: each for text in (focus, *support.premises) for each in text.quantities}
    return derive(claimed, [*question, *wider.values()]) is not None


def _is_at_rate(claimed: Quantity, support: Support, question: Sequence[Quantity]) -> bool:
    """In "$240 a year", from "$20 a month", both the amount and what it is for are worked out."""
    rates, own = _rates(support.focus), support.claim.quantities
    for amount in (each for each in own if rates and not each.incidental):
        others = [each for each in (*own, *question) if each is not amount]
        found = derive_at_rate(amount, rates, others)
        if found and (claimed is amount or claimed is found.operands[-1]):
            return True
    return False


def _rates(passage: Passage) -> list[Rate]:
    return [
        (amount, basis)
        for amount, basis in pairwise(passage.quantities)
        if (per := _WORDS.PER.match(passage.text, amount.span.end))
        and basis.span.start <= per.end()
    ]


def _is_relative(quantity: Quantity, passage: Passage) -> bool:
    start, end = quantity.span
    return bool(
        _WORDS.BEFORE_RELATIVE.search(passage.text, max(0, start - 30), start)
        or _WORDS.AFTER_RELATIVE.match(passage.text, end)
    )
