"""A claim made stronger than its support: a hedge or a condition lost, "some" made "all"."""

from collections.abc import Iterator

from parasift.features.alignment import Support
from parasift.judge.findings import Finding
from parasift.text.reading import Passage
from parasift.text.span import Span
from parasift.text.words import stem_set

_HEDGES = stem_set(
    "may might could perhaps possibly maybe probably alleged allegedly reportedly suspected"
)
_SOFT = _HEDGES | stem_set(
    "can could would likely unlikely chance potential expect seem appear suggest think believe say "
    "allow permit able free welcome option risk suspect accuse claim must let"
)
_PARTIAL = stem_set("some several few many most sometimes often usually occasionally partly")
_TOTAL = stem_set("all every everyone everybody always entirely")
_CERTAIN = stem_set("definitely certainly proven guaranteed undoubtedly")
_CONDITIONS = stem_set("if unless")
_CONDITIONAL = _CONDITIONS | stem_set(
    "when whenever provided long should case event without whether or otherwise only need require "
    "must condition depend who anyone with by for and had were until once"
)


def check_strength(support: Support) -> Iterator[Finding]:
    claim, focus = support.claim, support.focus
    if len(focus.content) > 2 * len(claim.content) + 3:
        return  # The hedge may belong to a part that the claim doesn't repeat.
    if _HEDGES & focus.stems and not _SOFT & claim.stems and not focus.written.endswith("?"):
        # "Could" may be a past ability, and "the suspect" a person.
        plain = (_HEDGES - {"could", "suspect"}) & focus.stems
        yield Finding("adds", _spans(focus, _HEDGES), [], 4.0 if plain else 2.0)
    if _CERTAIN & claim.stems and _SOFT & focus.stems and not _CERTAIN & focus.stems:
        yield Finding("adds", [], _spans(claim, _CERTAIN), 3.0)
    widened = _PARTIAL & focus.stems and _TOTAL & claim.stems
    if widened and not (_PARTIAL & claim.stems or (_TOTAL | {"not"}) & focus.stems):
        yield Finding("adds", _spans(focus, _PARTIAL), _spans(claim, _TOTAL), 5.0)
    if _CONDITIONS & claim.stems and not _CONDITIONAL & focus.stems:
        yield Finding("adds", [], _spans(claim, _CONDITIONS), 2.0)


def _spans(passage: Passage, stems: frozenset[str]) -> list[Span]:
    return [item.span for item in passage.items if item.stem in stems]
