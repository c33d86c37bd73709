"""Some sentences of each text, as an encoder reads them."""

import zlib
from collections.abc import Sequence

from parasift.text.mapped import Piece
from parasift.text.quantities.search import Values
from parasift.text.quantities.values import COUNT, DATE, Quantity
from parasift.text.reading import Passage
from parasift.text.span import Span

# Stretches of a text, each with what to read in its place.
Substitutions = dict[Span, str]

_LONGEST_SPELLED = 50
_LONGEST_CODE = 500


def substitutions(
    one: Sequence[Passage], other: Sequence[Passage]
) -> tuple[Substitutions, Substitutions]:
    """Encoders are weak at arithmetic, so equal values get one spelling, as glossary terms do.

    The spelling doesn't depend on which text is the premise, so one pass can serve both ways.
    """
    in_one, in_other = _own(one, other), _own(other, one)
    values = Values([quantity for sentence in one for quantity in sentence.quantities])
    for claimed in (quantity for sentence in other for quantity in sentence.quantities):
        near = values.covering(claimed) or values.rounded_from(claimed)
        for known in sorted(near, key=claimed.covers, reverse=True):  # An equal one comes first.
            if _are_interchangeable(known, claimed):
                spellings = known.span.of(one[0].text), claimed.span.of(other[0].text)
                shortest = min(spellings, key=lambda spelling: (len(spelling), spelling))
                in_one[known.span] = in_other[claimed.span] = shortest
                break
    return in_one, in_other


def spelled(sentence: Passage, changes: Substitutions) -> list[Piece]:
    pieces = []
    things = sentence.quantities, sentence.slots, sentence.terms
    own = sorted({each.span for group in things for each in group} & changes.keys())
    for start, end in sentence.spans:
        for span in own:
            if start <= span.start < end:
                pieces += [
                    Piece.of(sentence.text, Span(start, span.start)),
                    Piece(changes[span], span),
                ]
                start = min(span.end, end)
        pieces += [Piece.of(sentence.text, Span(start, end)), Piece.inserted(" ", end)]
    return pieces[:-1]


def spell_alike(premise: Passage, claim: Passage) -> tuple[str, str]:
    first, second = (
        " ".join("".join([piece.text for piece in spelled(*each)]).split())
        for each in zip((premise, claim), substitutions([premise], [claim]), strict=True)
    )
    return first, second


def _own(sentences: Sequence[Passage], others: Sequence[Passage]) -> Substitutions:
    changes = {term.span: term.headword for each in sentences for term in each.terms}
    if slots := [slot for each in sentences for slot in each.slots]:
        shared = {slot.identity for each in others for slot in each.slots}
        for slot in slots:
            # A long URL or piece of code is compared by the rules, and only named here.
            longest = _LONGEST_SPELLED if slot.identity in shared else _LONGEST_CODE
            if len(slot.identity) > longest:
                changes[slot.span] = f"X{zlib.crc32(slot.identity.encode()) % 1000}"
            elif slot.is_markup or slot.code:
                changes[slot.span] = slot.code or " "
    return changes


def _are_interchangeable(one: Quantity, other: Quantity) -> bool:
    """They are known to agree one way."""
    plain = all(each.is_cardinal and not each.incidental for each in (one, other))
    equal = one.covers(other) and other.covers(one)
    rounded = one.rounds_to(other) or other.rounds_to(one)
    # "On Mondays" says more than "on Monday".
    alike = (_units(one) & _units(other)) - {"weekday"} or one.is_scaled or other.is_scaled
    return plain and (equal or rounded) and bool(alike)


def _units(quantity: Quantity) -> frozenset[str]:
    """ "1,500" is a count, and "1500" a year too; "pounds" is a mass, and money too."""
    return quantity.kinds - {COUNT, DATE} or quantity.kinds - {DATE} or quantity.kinds
