"""The asker's own circumstances, which a source can't know and an answer may rely on."""

from parasift.judge.pipeline.texts import PreparedText
from parasift.text.glossary import Glossary
from parasift.text.quantities.values import Quantity
from parasift.text.reading import Passage, read


def circumstances(question: str, source: PreparedText) -> str:
    """A statement on what the source itself settles is left out, as it may be a false premise."""
    told = (read(each, Glossary()).whole for each in source.language.about_asker(question))
    return " ".join(each.written for each in told if not _is_settled(each, source))


def _is_settled(told: Passage, source: PreparedText) -> bool:
    words = {stem for stem in told.content if stem[0] != "#"}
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
