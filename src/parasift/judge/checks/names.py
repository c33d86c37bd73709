"""A name replaced by another, or brought in from nowhere."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from parasift.features.alignment import Support
from parasift.judge.findings import Finding
from parasift.text.reading import Passage
from parasift.text.span import Span
from parasift.text.words import Word, stem_set, word_set

# Whether a word is a name wherever it stands, or None where that isn't known.
NameTest = Callable[[str], bool | None]

_TITLES = stem_set(
    "mr mrs ms miss dr doctor prof professor sir madam st saint mt mount inc corp co ltd "
    "president senator sen governor gov general gen ok okay tv internet"
)
# Names for one country or people that share too few letters to be matched by spelling.
_ALIASES = [
    stem_set(group)
    for group in (
        "US USA America American States United",
        "UK Britain British Kingdom United",
        "Netherlands Holland Dutch",
        "France French",
        "Spain Spanish",
        "Greece Greek",
        "Denmark Danish",
        "Switzerland Swiss",
        "Ireland Irish",
        "Poland Polish",
        "Finland Finnish",
        "Wales Welsh",
        "Norway Norwegian",
    )
]
_INSIDE_NAMES = word_set("of the and for")


class Name(NamedTuple):
    word: Word
    sureness: int
    """2 for a name; 1 for a common word with a capital; 0 for a capital that opens a sentence."""


class Mentions:
    """The forms under which a passage may mention a name."""

    def __init__(self, passage: Passage) -> None:
        self._passage = passage

    def has(self, name: Name, home: "Mentions") -> bool:
        """Whether the name is here, or a form of it, its initials, or what they stand for."""
        key, stem = name.word.key, name.word.stem
        stems = self._passage.stems
        return (
            stem in stems
            or key in self._keys
            or any(stem in group and not group.isdisjoint(stems) for group in _ALIASES)
            or (key in home._short_forms and key in self._initials)
            or any(key[0] in each and each in home._initials for each in self._short_forms)
            or any(_is_derived(key, other) for other in self._by_prefix.get(key[:4], ()))
        )

    @cached_property
    def _keys(self) -> set[str]:
        """With adjacent words joined too: "You Tube" is "YouTube"."""
        keys = [word.key for word in self._passage.words]
        return {*keys, *map("".join, pairwise(keys))}

    @cached_property
    def _short_forms(self) -> set[str]:
        text, items = self._passage.text, self._passage.items
        return {item.key for item in items if len(item.key) > 1 and item.span.of(text).isupper()}

    @cached_property
    def _initials(self) -> str:
        """A space stands for each word without a capital, unless the text has no capitals."""
        passage = self._passage
        firsts = [
            passage.text[item.span.start] for item in passage.items if item.key not in _INSIDE_NAMES
        ]
        cased = any(map(str.isupper, firsts[1:]))
        return "".join(first.lower() if first.isupper() or not cased else " " for first in firsts)

    @cached_property
    def _by_prefix(self) -> dict[str, set[str]]:
        groups = defaultdict(set)
        for item in self._passage.items:
            groups[item.key[:4]].add(item.key)
        return groups


def check_names(
    support: Support, premise: Mentions, claims: Mentions, is_name: NameTest
) -> Iterator[Finding]:
    """`premise` and `claims` are the whole texts that the support was drawn from."""
    claim, focus = Mentions(support.claim), Mentions(support.focus)
    strangers = [name for name in names(support.claim, is_name) if not focus.has(name, claim)]
    if not strangers:
        return
    new = [name for name in strangers if not premise.has(name, claim)]
    unused = [name for name in names(support.focus, is_name) if not claim.has(name, focus)]
    lost = [name for name in unused if not claims.has(name, focus)]
    if new and unused:
        sureness = _surest(new) + _surest(lost or unused)
        if sureness >= 2:
            weight = {2: 2.0, 3: 4.0, 4: 6.0}[sureness] * (1 if lost else 0.6)
            yield Finding("name", _spans(lost or unused), _spans(new), weight)
    elif _surest(new) == 2:
        yield Finding("adds", [], _spans(new), 2.0)
    elif _surest(strangers) == _surest(unused) == 2:
        yield Finding("name", _spans(unused), _spans(strangers), 1.5)


def names(passage: Passage, is_name: NameTest) -> list[Name]:
    words = [
        (at, item)
        for at, item in enumerate(passage.items)
        if item.is_content and item.stem[0].isalpha() and item.stem not in _TITLES
    ]
    capitals = [item.span.of(passage.text)[0].isupper() for _, item in words]
    # In a headline, a shout or a lower-case message, capitals say nothing.
    caseless = not any(map(str.isupper, passage.written)) or (len(words) > 3 and all(capitals))
    starts = {span.start for span in passage.spans}
    found = []
    for (at, item), capital in zip(words, capitals, strict=True):
        written = item.span.of(passage.text).partition("'")[0]
        opens = at == 0 or item.span.start in starts or set(passage.gap(at)) & set('":!?')
        if capital and not opens and not caseless:
            found.append(Name(item, 1 if is_name(written) is False else 2))
        elif capital or caseless:
            known = is_name(written)
            if known or (known is None and capital and not caseless):
                found.append(Name(item, 2 if known else 0))
    return found


def _surest(found: list[Name]) -> int:
    return max((name.sureness for name in found), default=0)


def _spans(found: list[Name]) -> list[Span]:
    return [name.word.span for name in found if name.sureness or not _surest(found)]


def _is_derived(one: str, other: str) -> bool:
    """Italy and Italian, Calif and California; but not Austria and Australia, or Iran and Iraq."""
    shared = Prefix.similarity(one, other)
    short, long = sorted((one[shared:], other[shared:]), key=len)
    return (short in ("", "a", "y", "o", "e", "ey") and len(long) > 1) or (short, long) == ("", "n")
