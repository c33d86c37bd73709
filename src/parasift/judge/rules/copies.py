"""Too little rewording: near copies, long copied runs, and word-for-word substitution."""

from collections.abc import Iterator

from parasift.features.rewording import copied_runs, substitutions
from parasift.judge.findings import Finding
from parasift.text.reading import Passage
from parasift.text.span import Span

# In one short sentence, a few well-chosen synonyms are a fair rewrite.
_PASSAGE_WORDS = 25
# With a larger share of its words replaced, it is a new text that happens to be as long.
_MOST = 0.65


def near_copy(source: Passage, candidate: Passage, rewording: float, least: float) -> Finding:
    kept = _shared(source, candidate, 2) or _shared(source, candidate, 1)
    message = (
        f"The rewrite keeps too much of the wording: rewording is {rewording:.2f}, under {least:g}."
    )
    return Finding("near_copy", *(kept or (source.spans, candidate.spans)), message=message)


def check_copied_run(
    source: Passage, candidate: Passage, longest: int, pieces_per_word: float = 1
) -> Iterator[Finding]:
    if runs := _shared(source, candidate, round(longest * pieces_per_word) + 1):
        message = f"The rewrite copies a run of more than {longest} words."
        yield Finding("near_copy", *runs, message=message)


def check_word_swap(source: Passage, candidate: Passage) -> Iterator[Finding]:
    old, new = source.words.keys, candidate.words.keys
    if len(new) < _PASSAGE_WORDS:
        return
    # Only a word that the source lacks can count as swapped in. That often spares the alignment.
    most = len(new) - sum(map(set(old).__contains__, new))
    if not _is_swapped(most, abs(len(old) - len(new)), len(new)):
        return
    replaced, restructured = substitutions(old, new)
    if _is_swapped(len(replaced), restructured, len(new)) and len(replaced) <= _MOST * len(new):
        yield Finding(
            "word_swap",
            [source.words.span(at) for at, _ in replaced],
            [candidate.words.span(at) for _, at in replaced],
            message=f"The rewrite keeps the source's sentences and swaps {len(replaced)} words.",
        )


def _is_swapped(replaced: int, restructured: int, words: int) -> bool:
    return replaced >= 0.12 * words and restructured <= 0.3 * replaced


def _shared(
    source: Passage, candidate: Passage, length: int
) -> tuple[list[Span], list[Span]] | None:
    in_source, in_candidate = copied_runs(source.words.keys, candidate.words.keys, length)
    if not in_candidate:
        return None
    return (
        [source.words.span(at) for at in in_source],
        [candidate.words.span(at) for at in in_candidate],
    )
