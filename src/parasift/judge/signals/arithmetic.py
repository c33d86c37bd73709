"""What encoders can't do: hold the asker's own case to a limit, and check a sum that is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from parasift.features.alignment import Support
from parasift.judge.findings import Finding
from parasift.judge.signals.negation import negators
from parasift.text.languages.english.language import English
from parasift.text.quantities.nearness import satisfies
from parasift.text.quantities.search import Values
from parasift.text.quantities.values import Quantity
from parasift.text.quantities.working import wrong_results
from parasift.text.reading import Passage

_WORDS = English.asker
_WEIGHT = 9.0


def check_arithmetic(
    support: Support, sentences: Sequence[Passage], told: Sequence[Passage]
) -> Iterator[Finding]:
    """`sentences` are those of the claim's focus, and `told` the asker's circumstances."""
    yield from _broken_limits(support, sentences, told)
    claim = support.claim
    for result in wrong_results(claim.text, claim.quantities):
        if not Values(support.focus.quantities).cover(result):
            yield Finding("number", [], [result.span], _WEIGHT, "The working gives another result.")


def _broken_limits(
    support: Support, sentences: Sequence[Passage], told: Sequence[Passage]
) -> Iterator[Finding]:
    claim, own = support.claim, [each for passage in told for each in passage.quantities]
    if not own or "you" not in claim.stems or negators(claim) or claim.stems & _WORDS.OUTSIDE:
        return
    for rule in sentences:
        # A claim with another of the source's values is about another tier.
        known = Values([*own, *rule.quantities])
        values = (each for each in claim.quantities if not each.incidental)
        if negators(rule) or not (rule.content & claim.content and all(map(known.cover, values))):
            continue
        for limit in rule.quantities:
            if any(_breaks(each, limit) for each in own):
                message = "The asker's own case lies outside the limit that the source sets."
                # To state the limit is sound, unless the claim holds the asker's value to it.
                said = Values(claim.quantities)
                if not said.cover(limit) or any(map(said.cover, own)):
                    yield Finding("number", [limit.phrase], claim.spans, _WEIGHT, message)


def _breaks(value: Quantity, limit: Quantity) -> bool:
    beyond = replace(limit, bound="lower" if limit.bound == "upper" else "upper")
    is_held = limit.bound and value.kinds == limit.kinds and not value.incidental
    return bool(is_held) and satisfies(value, beyond)
