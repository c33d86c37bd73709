"""Numbers, dates, times and units, compared by value.

A finding of weight `CERTAIN` is a conflict: the other text gives another value for the same thing.
Any lighter one is a doubt: the value has no counterpart, or none that is surely one.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from parasift.features.alignment import Support
from parasift.judge.findings import CERTAIN, Finding
from parasift.judge.rules.worked_out import is_derived
from parasift.judge.signals.memo import lazy
from parasift.judge.signals.negation import negators
from parasift.text.languages.english.language import English
from parasift.text.quantities.amounts import CODE, INTERVAL, LABEL
from parasift.text.quantities.nearness import may_agree, satisfies
from parasift.text.quantities.search import Values
from parasift.text.quantities.values import COUNT, DATE, NO_FIGURE, Quantity
from parasift.text.reading import Passage
from parasift.text.span import Span

_GRAMMAR = English.grammar
_WORDS = English.changes

# The weights of doubts.
_LIKELY, _POSSIBLE, _SLIGHT = 6.0, 3.0, 2.0
_CALENDAR = frozenset([DATE, "weekday", "near day"])
# So many content words on each side of a quantity say what it is about.
_CONTEXT = 3
# A value's rivals are looked for among so many, so that time grows only with the length.
_MOST_RIVALS, _FEW = 40, 8
_RELATIVE = frozenset(["before", "after", "until", "by"])
_LIMITS = frozenset(["from", "to", "through", "between", "and", "until"])
_POINTS = frozenset(["in", "on", "during"])


@dataclass(slots=True)
class _Placed:
    """A quantity, with the stems just before and just after it, and the content near it."""

    quantity: Quantity
    kind: frozenset[str]
    before: str | None
    after: str | None
    context: frozenset[str]

    @classmethod
    def of(cls, quantity: Quantity, passage: Passage) -> "_Placed":
        stems, starts = passage.items.stems, passage.items.starts
        first = bisect_left(starts, quantity.phrase.start)
        rest = bisect_left(starts, quantity.phrase.end)
        before, after = stems[max(0, first - 8) : first], stems[rest : rest + 8]
        context = [*_content(before)[-_CONTEXT:], *_content(after)[:_CONTEXT]]
        # What ends a clause is not counted by the next word.
        joined = after and not passage.text[quantity.phrase.end : starts[rest]].strip(" -")
        return cls(
            quantity,
            _kind(quantity),
            before[-1] if before else None,
            after[0] if joined else None,
            frozenset(context),
        )

    @property
    def counted(self) -> str | None:
        return None if self.after in _GRAMMAR.FUNCTION_WORDS else self.after


def _content(stems: Sequence[str]) -> list[str]:
    """The words that say what a number is about. A weekday is one, but no other quantity."""
    words = (stem for stem in stems if stem[0] != "#" or stem.startswith("#weekday"))
    return [stem for stem in words if stem not in _GRAMMAR.FUNCTION_WORDS]


def _kind(quantity: Quantity) -> frozenset[str]:
    """What it most likely is: "1999" is a year, and "third" a rank and not a day."""
    if not quantity.is_cardinal and COUNT in quantity.kinds:
        return frozenset(["rank" if DATE in quantity.kinds else COUNT])
    if INTERVAL in quantity.kinds and quantity.amounts[0].figure == NO_FIGURE:
        return frozenset([INTERVAL])  # "Daily" is no length of time.
    kinds = {COUNT if kind.startswith(CODE) else kind for kind in quantity.kinds}
    return frozenset(kinds - {COUNT} or kinds)


def check_numbers(
    support: Support,
    premise: Values,
    claims: Values,
    *,
    both_ways: bool = False,
    question: Sequence[Quantity] = (),
    explained: Sequence[Span] = (),
) -> Iterator[Finding]:
    """`premise` and `claims` are of the whole texts that the support was drawn from.

    With `both_ways`, each text must say all that the other does, so a value that one has in place
    of the other's is a conflict. `explained` are the claim's numbers that have other grounds,
    such as arithmetic.
    """
    claim, focus = support.claim, support.focus
    if not claim.quantities:
        return
    in_focus = premise if support.is_whole else Values(focus.quantities)
    comparison = _Comparison(support, claims, both_ways or support.is_whole, question, explained)
    for claimed in claim.quantities:
        if equal := in_focus.covering(claimed):
            finding = comparison.misplaced(claimed, equal)
        elif rounded := in_focus.rounded_from(claimed):
            # The support has fewer digits. That is a fair paraphrase, but no ground for the rest.
            finding = None if comparison.both_ways else _differs(rounded[0], claimed, _LIKELY)
        elif not support.is_whole and premise.cover(claimed):
            finding = comparison.said_elsewhere(claimed)
        else:
            finding = comparison.unsupported(claimed)
        if finding:
            yield finding


class _Comparison:
    """One claim's quantities against those of its support."""

    def __init__(
        self,
        support: Support,
        claims: Values,
        both_ways: bool,
        question: Sequence[Quantity],
        explained: Sequence[Span],
    ) -> None:
        self.claim, self.focus, self.is_whole = support.claim, support.focus, support.is_whole
        self.claims, self.both_ways, self.question = claims, both_ways, question
        self.explained = explained

    @lazy
    def known(self) -> dict[Span, _Placed]:
        return {each.span: _Placed.of(each, self.focus) for each in self.focus.quantities}

    @lazy
    def counting(self) -> dict[str | None, _Placed]:
        return {each.counted: each for each in self.known.values()}

    @lazy
    def unused(self) -> list[_Placed]:
        """The support's quantities that the claim lacks."""
        in_claim = Values(self.claim.quantities)
        return [each for each in self.known.values() if not in_claim.match(each.quantity)]

    @lazy
    def lost(self) -> set[Span]:
        """Those of them that the claim's whole text lacks."""
        unused = (each.quantity for each in self.unused)
        return {each.span for each in unused if self.is_whole or not self.claims.match(each)}

    @lazy
    def is_restated(self) -> bool:
        """Whether the claim is mostly in the words of its support."""
        content = _content(self.claim.content_order)
        kept = sum(stem in self.focus.content for stem in content)
        return kept >= max(min(2, len(content)), 0.6 * len(content))

    def _rivals(self, claimed: Quantity) -> list[_Placed]:
        """In a row of many numbers, only those at about the same place."""
        count = len(self.claim.quantities)
        if count <= _FEW:
            return self.unused[:_MOST_RIVALS]
        at = bisect_left(self.claim.quantities, claimed.span, key=attrgetter("span"))
        first = max(0, at * len(self.unused) // count - _FEW // 2)
        return self.unused[first : first + _FEW]

    def said_elsewhere(self, claimed: Quantity) -> Finding | None:
        """The premise has the value, but perhaps of something else."""
        placed = _Placed.of(claimed, self.claim)
        for known in self._rivals(claimed):
            if known.kind & placed.kind and self._same_place(known, placed):
                return _differs(known.quantity, claimed, _POSSIBLE)
        return None

    def unsupported(self, claimed: Quantity) -> Finding | None:
        placed = _Placed.of(claimed, self.claim)
        others = self._rivals(claimed)
        for known in others:
            if may_agree(known.quantity, claimed) or self._says_its_sign(known.quantity, claimed):
                return None if claimed.incidental else _differs(known.quantity, claimed, _SLIGHT)
        rivals = [(self._rivalry(known, placed), known) for known in others]
        weight, rival = max(
            rivals, key=lambda each: (each[0], _likeness(each[1], placed)), default=(0, None)
        )
        if self._is_explained(claimed):
            is_rivalled = rival and weight == CERTAIN and self._same_place(rival, placed)
            if self.both_ways or not is_rivalled:
                return None
            weight = _POSSIBLE
        elif any(each.covers(claimed) for each in self.question):
            # An answer may restate the case that it was asked about, most of all to deny it.
            weight = min(weight, _SLIGHT if negators(self.claim) else _LIKELY)
        if rival and weight and not (weight == _POSSIBLE and self._counts_else(rival, placed)):
            return _differs(rival.quantity, claimed, weight)
        if claimed.incidental:
            return None
        # "Weekend" or "all of them" may well stand for a weekday or a small count.
        minor = not claimed.is_cardinal or any(
            kind == "weekday" or kind.startswith(LABEL) for kind in claimed.kinds
        )
        return Finding("adds", [], [claimed.span], _SLIGHT if minor else _POSSIBLE)

    def _rivalry(self, known: _Placed, claimed: _Placed) -> float:
        """How sure it is that they give different values for one thing."""
        one, other = known.quantity, claimed.quantity
        alike, in_place = bool(known.kind & claimed.kind), self._same_place(known, claimed)
        if one.incidental or other.incidental:
            if not alike or (one.incidental and other.incidental and COUNT in known.kind):
                return 0
            about_one_thing = self.is_whole or (
                INTERVAL in known.kind & claimed.kind and self.is_restated
            )
            sure = in_place or (about_one_thing and claimed.kind.isdisjoint([COUNT, "rank"]))
            return CERTAIN if sure and one.span in self.lost else _SLIGHT * self.both_ways
        if not alike:
            if not _CALENDAR.isdisjoint(known.kind | claimed.kind) and not in_place:
                return 0
            sure = _same_figure(one, other) or (in_place and COUNT in one.kinds & other.kinds)
            if not (sure or self.both_ways):
                return 0
            sure = sure or (self.is_whole and len(self.unused) == 1)
        elif self.both_ways:
            sure = in_place or self.is_whole or self.is_restated or COUNT not in claimed.kind
        else:
            shared = len(known.context & claimed.context)
            needed = 2 if COUNT in claimed.kind else 1
            sure = in_place or (self.is_restated and shared >= needed) or shared > needed
            if shared and claimed.kind.isdisjoint([COUNT, DATE, "rank"]):  # Both have a unit.
                is_alone = sum(bool(each.kind & claimed.kind) for each in self._rivals(other)) == 1
                sure = sure or is_alone or _same_figure(one, other)
            # "In July" may lie within "from May to September", and "before June" may hold too.
            is_within = known.before in _LIMITS and claimed.before in _POINTS
            is_relative = is_within or claimed.before in _RELATIVE - {known.before}
            # "3 days sooner" is not in the place of "2 days".
            if is_derived(other, self.claim) and not is_derived(one, self.focus):
                return _POSSIBLE
            if satisfies(one, other) or (is_relative and not _CALENDAR.isdisjoint(claimed.kind)):
                return _POSSIBLE
        if one.span not in self.lost:
            return _POSSIBLE
        return CERTAIN if sure else _LIKELY if alike and self.is_restated else _POSSIBLE

    def _counts_else(self, known: _Placed, claimed: _Placed) -> bool:
        """Then it would mislead to quote one against the other."""
        is_akin = known.context & claimed.context or self._same_place(known, claimed)
        return COUNT in claimed.kind and not (self.both_ways or is_akin)

    def _same_place(self, known: _Placed, claimed: _Placed) -> bool:
        if known.counted and known.counted == claimed.counted:
            return True
        if not known.before or known.before != claimed.before:
            return False
        counts_another = known.counted and claimed.counted and COUNT in claimed.kind
        if known.before not in _GRAMMAR.FUNCTION_WORDS:
            return self.both_ways or not counts_another
        return known.after == claimed.after and bool(known.context & claimed.context)

    def _says_its_sign(self, known: Quantity, claimed: Quantity) -> bool:
        """ "Fell by 5%" is "-5%"."""
        for mine, theirs in zip(known.amounts, claimed.amounts, strict=False):
            is_alike = mine.dimension == theirs.dimension != "temperature"
            if is_alike and math.isclose(mine.size, -theirs.size):
                return not _WORDS.FALLS.isdisjoint(
                    (self.focus if mine.size > 0 else self.claim).stems
                )
        return False

    def _is_explained(self, claimed: Quantity) -> bool:
        is_count = claimed.kinds == {COUNT} and not claimed.incidental
        if is_count and claimed.amounts[0].figure in self.list_lengths:
            return True
        return any(map(claimed.span.overlaps, self.explained))

    @lazy
    def list_lengths(self) -> set[int]:
        """ "Ann, Bo and Cy" are three."""
        lists = (found.rpartition(" ")[0] for found in _WORDS.LIST.findall(self.focus.written))
        return {found.count(",") + 2 - found.endswith((", and", ", or")) for found in lists}

    def misplaced(self, claimed: Quantity, equal: list[Quantity]) -> Finding | None:
        """The value is there, but as the opposite limit, or counting something else."""
        opposed = claimed.bound and all(each.bound not in (None, claimed.bound) for each in equal)
        # "Must not exceed 5" agrees with "at most 5".
        if opposed and len(negators(self.claim)) == len(negators(self.focus)):
            weight = self._opposition(self.known[equal[0].span], _Placed.of(claimed, self.claim))
            return Finding("number", [equal[0].phrase], [claimed.phrase], weight)
        if claimed.incidental or len(equal) == len(self.focus.quantities):
            return None
        placed = _Placed.of(claimed, self.claim)
        other = self.counting.get(placed.counted) if placed.counted in self.claim.content else None
        if not other or not other.kind & placed.kind or not _CALENDAR.isdisjoint(placed.kind):
            return None
        for each in equal:
            there = self.known[each.span].counted
            if there == placed.counted or there not in self.claim.content:
                return None
        exchanged = all(each is not other for each in self.unused)
        return _differs(other.quantity, claimed, CERTAIN if exchanged else _LIKELY)

    def _opposition(self, known: _Placed, claimed: _Placed) -> float:
        """How sure it is that two opposite limits on one value conflict."""
        one, other = known.quantity, claimed.quantity
        # "No later than a day before" is "at least a day before".
        timed = [
            bool(_WORDS.IN_TIME.search(each.phrase.of(text.text))) or INTERVAL in each.kinds
            for each, text in ((one, self.focus), (other, self.claim))
        ]
        # "Open under 30" is "closed at 30 or more".
        is_complement = one.is_strict != other.is_strict and known.before != claimed.before
        if timed[0] != timed[1] or is_complement:
            return _POSSIBLE
        is_about_it = self.both_ways or self.is_restated or known.context & claimed.context
        return CERTAIN if is_about_it else _LIKELY


def _differs(known: Quantity, claimed: Quantity, weight: float) -> Finding:
    return Finding("number", [known.span], [claimed.span], weight)


def _likeness(known: _Placed, claimed: _Placed) -> int:
    same = (known.before == claimed.before) + (known.after == claimed.after)
    return 2 * same + len(known.context & claimed.context) + 9 * bool(known.kind & claimed.kind)


def _same_figure(one: Quantity, other: Quantity) -> bool:
    """ "$40" and "40 euros"."""
    figures = {each.figure for each in one.amounts} - {NO_FIGURE, 1}
    return any(each.figure in figures for each in other.amounts)


def changes_a_value(source: Passage, candidate: Passage) -> bool:
    """Whether a copy's numbers differ all the same. Punctuation alone can: "1.5" is not "15"."""
    if len(source.quantities) != len(candidate.quantities):
        sides = (source, Values(candidate.quantities)), (candidate, Values(source.quantities))
        return any(not other.match(each) for one, other in sides for each in one.quantities)
    return any(
        not (one.covers(other) and other.covers(one)) or one.bound != other.bound
        for one, other in zip(source.quantities, candidate.quantities, strict=True)
    )
