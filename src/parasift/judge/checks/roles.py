"""The same parties with their parts exchanged: who did it to whom, and from where to where.

There is no parser here. The words that both texts use once serve as anchors, and the function
words around them give their parts.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from parasift.features.alignment import Support
from parasift.judge.checks.names import NameTest, names
from parasift.judge.findings import Finding
from parasift.text.reading import Passage
from parasift.text.span import Span
from parasift.text.words import (
    BE,
    CONJUNCTIONS,
    DETERMINERS,
    PREPOSITIONS,
    QUESTION_WORDS,
    stem_set,
    word_set,
)

_MARKERS = {each: each for each in PREPOSITIONS} | dict.fromkeys(
    ["into", "onto", "toward", "towards"], "to"
)
_VERB_MARKERS = dict.fromkeys(stem_set("leave depart"), "from")
_ONE_WAY = word_set("from to by for")
# Relations that hold both ways, so that their parties may change places.
_MUTUAL = stem_set(
    "meet marry date join merge border adjoin resemble equal match similar differ different "
    "close near next far related connect link combine mix compare agree tie draw play face fight "
    "talk speak chat partner friend same equivalent adjacent opposite known called named"
)
# Verbs that tell one event from opposite ends, so that their parties should change places.
_CONVERSE = stem_set(
    "buy sell purchase lend borrow give receive get obtain teach learn own belong lose trail "
    "precede follow succeed inherit contain include comprise consist attract please like enjoy "
    "fear frighten scare employ work host house hold rent lease has have suffer need require"
)
_LONGEST_GAP = 7


class _Phrase(NamedTuple):
    """The items `start` to `end` of a passage, and the preposition that governs them."""

    start: int
    end: int
    marker: str
    span: Span


_Two = tuple[_Phrase, _Phrase]


class _Action(NamedTuple):
    first_acts: bool
    verbs: frozenset[str]
    link: str
    """ "by" in the passive, nothing before a direct object, or else the preposition."""


def check_roles(support: Support, is_name: NameTest) -> Iterator[Finding]:
    claim, focus = support.claim, support.focus
    named = {name.word.span.start for name in names(claim, is_name) if name.sureness}
    named |= {slot.span.start for slot in claim.slots}
    best: Finding | None = None
    for (x, x_claim), (y, y_claim) in combinations(_anchors(focus, claim), 2):
        in_order = x_claim < y_claim
        if in_order and (x.marker, y.marker) == (x_claim.marker, y_claim.marker):
            continue
        parties = {x_claim.span.start, y_claim.span.start} <= named
        weight = max(
            _markers_exchanged(focus, claim, (x, y), (x_claim, y_claim), parties),
            _places_exchanged(focus, claim, (x, y), (x_claim, y_claim)),
            _agents_differ(_action(focus, x, y), _action(claim, x_claim, y_claim), parties),
        )
        if weight > (best.weight if best else 0):
            best = Finding("roles", [x.span, y.span], [x_claim.span, y_claim.span], weight)
    if best:
        yield best


def _anchors(one: Passage, other: Passage) -> list[tuple[_Phrase, _Phrase]]:
    """The runs of content words that each passage has once, in the order of the first."""
    counts = Counter(item.stem for item in one.items), Counter(item.stem for item in other.items)
    places = {item.stem: at for at, item in enumerate(other.items)}
    runs: list[list[int]] = []
    for at, item in enumerate(one.items):
        if item.is_content and counts[0][item.stem] == counts[1][item.stem] == 1:
            there = places[item.stem]
            if runs and runs[-1][1] == at and runs[-1][3] == there:
                runs[-1][1], runs[-1][3] = at + 1, there + 1
            else:
                runs.append([at, at + 1, there, there + 1])
    shared = one.content & other.content
    return [(_phrase(one, a, b, shared), _phrase(other, c, d, shared)) for a, b, c, d in runs]


def _phrase(passage: Passage, start: int, end: int, shared: frozenset[str]) -> _Phrase:
    stems = ["", "", "", *(item.stem for item in passage.items[max(0, start - 4) : start])]
    if stems[-2] in DETERMINERS and stems[-1] in passage.content - shared:
        stems.pop()  # An adjective.
    while stems[-1] in DETERMINERS:
        stems.pop()
    marker = "from" if stems[-2:] == ["out", "of"] else _MARKERS.get(stems[-1], "")
    if passage.gap(start).strip(" \"'$"):
        marker = ""
    span = Span(passage.items[start].span.start, passage.items[end - 1].span.end)
    return _Phrase(start, end, marker or _VERB_MARKERS.get(stems[-1], ""), span)


def _between(passage: Passage, x: _Phrase, y: _Phrase) -> list[str]:
    first, second = sorted((x, y))
    return [item.stem for item in passage.items[first.end : second.start]]


def _is_mutual(passage: Passage, x: _Phrase, y: _Phrase) -> bool:
    before = passage.items[max(0, min(x, y).start - 3) : min(x, y).start]
    between = _between(passage, x, y)
    return not _MUTUAL.isdisjoint([*between, *(item.stem for item in before)])


def _markers_exchanged(
    one: Passage, other: Passage, here: _Two, there: _Two, parties: bool
) -> float:
    """ "From Oslo to Madrid" against "to Oslo from Madrid"."""
    before, after = [each.marker for each in here], [each.marker for each in there]
    listed = not {"and", "or"}.isdisjoint(_between(one, *here)) and not all(before)
    if before == after or listed or (_is_mutual(one, *here) and _is_mutual(other, *there)):
        return 0
    if before == after[::-1]:
        if set(before) == {"from", "to"}:
            return 10
        near = max(len(_between(one, *here)), len(_between(other, *there))) <= _LONGEST_GAP
        if near and not _ONE_WAY.isdisjoint(before):
            return 6 if all(before) or parties else 2.5
    turned = any({old, new} == {"from", "to"} for old, new in zip(before, after, strict=True))
    return 2 if turned else 0


def _places_exchanged(one: Passage, other: Passage, here: _Two, there: _Two) -> float:
    """Each of the two stands between the words that the other stood between."""

    def setting(passage: Passage, phrase: _Phrase) -> tuple[str, str]:
        stems = ["^", *(item.stem for item in passage.items), "$"]
        return stems[phrase.start], stems[phrase.end + 1]

    between = _between(one, *here)
    if not between or between != _between(other, *there) or there[0] < there[1]:
        return 0
    linked = set(between) - DETERMINERS
    listed = {"and", "or", "nor"} & set(between) and len(linked) < 4
    if here[0].marker and linked == {here[0].marker}:
        return 0  # "In Sweden in 1947".
    if listed or linked <= BE | {"with"} or "than" in linked or _is_mutual(one, *here):
        return 0
    if "," in one.text[here[0].span.end : here[1].span.start] and len(between) < 4:
        return 0
    same = setting(one, here[0])[0] == setting(other, there[1])[0]
    same_after = setting(one, here[1])[1] == setting(other, there[0])[1]
    return 7 if same and same_after else 0


def _action(passage: Passage, x: _Phrase, y: _Phrase) -> _Action | None:
    """Who acts, where the two phrases are the subject and object of one clause."""
    first, second = sorted((x, y))
    between = _between(passage, x, y)
    verbs = frozenset(between) & passage.content
    punctuation = set(passage.text[first.span.end : second.span.start]) & set(",;:.!?()")
    if first.marker or not verbs or len(between) > _LONGEST_GAP or punctuation:
        return None
    if not CONJUNCTIONS.isdisjoint(between) or "than" in between or verbs & _MUTUAL:
        return None
    if between[0] in PREPOSITIONS or not QUESTION_WORDS.isdisjoint(between[:-2]):
        return None
    passive = second.marker == "by"
    if not passive and (len(verbs) > 2 or (between[0] in BE and not second.marker)):
        return None
    return _Action((first is x) != passive, verbs, second.marker)


def _agents_differ(one: _Action | None, other: _Action | None, parties: bool) -> float:
    if not one or not other or one.first_acts == other.first_acts:
        return 0
    links = {one.link, other.link}
    if one.verbs & other.verbs and (links <= {"", "by"} or len(links) == 1):
        return 8
    if (one.verbs | other.verbs) & _CONVERSE:
        return 0
    if "by" in links:
        return 6 if links <= {"", "by"} else 2
    if links == {""}:
        return 5 if parties else 2
    return 2 if parties else 0
