"""How a rewrite reads to the model: as broken English, or as put through a thesaurus."""

from collections.abc import Iterator, Sequence
from itertools import chain

from parasift.features.alignment import Support
from parasift.features.rewording import substitutions
from parasift.judge.findings import Finding
from parasift.judge.support import Backing
from parasift.text.span import Span

_FEWEST_SWAPS = 3


def check_reading(claims: Sequence[tuple[Support, Backing]]) -> Iterator[Finding]:
    """`claims` are the rewrite's sentences, each with the model's answer."""
    spun = [swaps for support, answer in claims if answer.spun and (swaps := _swaps(support))]
    if sum(map(len, spun)) >= _FEWEST_SWAPS and 2 * len(spun) >= len(claims):
        before, after = zip(*chain(*spun), strict=True)
        message = "The rewrite reads as the source put through a thesaurus."
        yield Finding("word_swap", list(before), list(after), message=message)
    elif broken := [each for each, answer in claims if answer.garbled and not _is_terse(each)]:
        spans = [span for each in broken for span in each.claim.spans]
        yield Finding("garbled", [], spans, message="The rewrite reads as broken English.")


def _is_terse(support: Support) -> bool:
    """A few keywords, as in a search or a note, may come in any order."""
    return len(support.claim.words) <= min(6, 0.75 * len(support.focus.words))


def _swaps(support: Support) -> list[tuple[Span, Span]]:
    """The words replaced in place, unless the sentence was rebuilt as well."""
    replaced, restructured = substitutions(support.focus.words.keys, support.claim.words.keys)
    if restructured > len(replaced) + 1:
        return []
    return [(support.focus.words.span(old), support.claim.words.span(new)) for old, new in replaced]
