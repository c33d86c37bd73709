"""The asker's own circumstances, which a source can't know and an answer may rely on."""

from collections.abc import Sequence

from parasift.judge.pipeline.texts import PreparedText
from parasift.text.glossary import Glossary
from parasift.text.languages.english.language import English
from parasift.text.quantities.values import Quantity
from parasift.text.reading import Passage, read
from parasift.text.span import Span


def circumstances(question: str, source: PreparedText) -> list[Passage]:
    """A statement on what the source itself settles is left out, as it may be a false premise."""
    told = (read(each, Glossary()).whole for each in source.language.about_asker(question))
    return [each for each in told if not _is_settled(each, source)]


def restated(told: Sequence[Passage], claim: Passage) -> list[Span]:
    """The claim's numbers that are the asker's own, and are said of the same thing."""
    opening = told and English.asker.RESTATING.match(claim.text, *claim.spans[0])
    return [
        said.span
        for each in told
        for own in each.quantities
        for said in claim.quantities
        if own.kinds == said.kinds and own.covers(said)
        if (opening and said.span.end <= opening.end())
        or not _words(each).isdisjoint(claim.content)
        or _next_word(own, each) == _next_word(said, claim) != ""
    ]


def _words(passage: Passage) -> set[str]:
    return {stem for stem in passage.content if stem[0] != "#"}


def _next_word(quantity: Quantity, passage: Passage) -> str:
    end = quantity.span.end
    return passage.text[end : end + 20].strip(" .").partition(" ")[0].rstrip(",.")


def _is_settled(told: Passage, source: PreparedText) -> bool:
    words = _words(told)
    if len(words) > 1 and any(
        2 * len(words & each.content) > len(words) for each in source.sentences
    ):
        return True
    return any(_has_rival(each, told, source) for each in told.quantities if not each.incidental)


def _has_rival(quantity: Quantity, told: Passage, source: PreparedText) -> bool:
    """The source gives another value for the same thing. A limit is what a case is held against."""
    content = [each for each in told.items if each.stem in told.content]
    after = [each.stem for each in content if each.span.start >= quantity.span.end]
    before = [each.stem for each in content if each.span.end <= quantity.span.start]
    about = after[:2] or before[-2:]
    return not source.values.cover(quantity) and any(
        other.kinds == quantity.kinds and not (other.bound or other.incidental)
        for sentence in source.sentences
        if not sentence.content.isdisjoint(about)
        for other in sentence.quantities
    )
