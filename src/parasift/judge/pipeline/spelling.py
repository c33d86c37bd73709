"""Some sentences of each text, as an encoder reads them."""

import zlib
from collections.abc import Sequence

from parasift.text.mapped import Piece
from parasift.text.quantities.search import Values
from parasift.text.quantities.values import COUNT, DATE, Quantity
from parasift.text.reading import Passage
from parasift.text.span import Span
from parasift.text.symbols import find_symbols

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
        near = [each for each in near if _are_interchangeable(each, claimed)]
        if not near:
            continue
        known = max(near, key=claimed.covers).span.of(one[0].text)  # An equal one, if any is.
        shortest, longest = sorted(
            (known, claimed.span.of(other[0].text)), key=lambda spelling: (len(spelling), spelling)
        )
        # In "8 to 19 May", the "8" only leaves its month to what follows.
        if not (shortest.isdecimal() and shortest in longest):
            in_other[claimed.span] = shortest
            in_one |= {each.span: shortest for each in near if each.span.of(one[0].text) == known}
    return in_one, in_other


def spelled(sentence: Passage, changes: Substitutions) -> list[Piece]:
    pieces = []
    things = sentence.quantities, sentence.slots, sentence.terms
    spans = {each.span for group in things for each in group}
    own = sorted((spans | _ticks(sentence).keys()) & changes.keys())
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
    changes |= {span: word for each in sentences for span, word in _ticks(each).items()}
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


def _ticks(sentence: Passage) -> Substitutions:
    """A cell that holds only ✅ or ❌ is read as its word, which an encoder knows far better."""
    written = sentence.written
    if written.isascii() or len(sentence.spans) > 1:
        return {}
    return {
        span.shifted(sentence.spans[0].start): answer
        for _, answer, span in find_symbols(written)
        if answer in ("yes", "no")
        and written.endswith(": ", 0, span.start)
        and written[span.end : span.end + 1] in ";."
    }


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
