"""A record in YAML, read as facts."""

import re
from collections.abc import Iterator
from typing import Any

from parasift.text.mapped import Piece
from parasift.text.span import Span
from parasift.text.structure.blocks import Block
from parasift.text.structure.inline import one_line
from parasift.text.structure.records import Token, facts, scalar

# Much prose is valid YAML too, but it has no field in lower case within another.
_NESTED = re.compile(r"^ *+(?:- )?[a-z][\w.-]*+: *+\n(?: ++(?:- )?|- )[a-z][\w.-]*+:\s", re.M)
_COMMENT = re.compile(r"#+ *([^\r\n]*)")
# What may stand before a value: an anchor, a tag, and the sign that lines of text follow.
_PROPERTIES = re.compile(r"(?:[&!]\S*\s*)*(?:[|>][-+\d]*)?\s*")
_DEEPEST = 50


def yaml_blocks(text: str, span: Span) -> list[Block] | None:
    """None if the text is no record."""
    if not _NESTED.search(span.of(text).replace("\r\n", "\n").replace("\r", "\n")):
        return None
    from yaml import YAMLError

    try:
        return list(facts(_tokens(text, span)))
    except (YAMLError, ValueError):
        return None


def _tokens(text: str, span: Span) -> Iterator[Token]:
    """As JSON would have them. A comment is a field with no name."""
    import yaml

    # For each open collection, the count of its keys and values so far, or None for a list.
    counts: list[int | None] = []
    comments: list[list[Piece]] = []
    at = span.start
    events: Iterator[Any] = yaml.parse(span.of(text), yaml.SafeLoader)
    for event in events:
        own = Span(event.start_mark.index, event.end_mark.index).shifted(span.start)
        found = _COMMENT.finditer(text, at, max(at, own.start))
        comments += [one_line(text, Span(*each.span(1))) for each in found]
        at = max(at, own.end)
        if counts and counts[-1] is not None and counts[-1] % 2 == 0:
            yield from (token for each in comments for token in list[Token](([], each, ",")))
            comments = []
        if isinstance(event, yaml.CollectionStartEvent):
            if len(counts) > _DEEPEST or (counts and counts[-1] is not None and not counts[-1] % 2):
                raise ValueError("It is too deep, or a key is no name.")
            is_object = isinstance(event, yaml.MappingStartEvent)
            counts.append(0 if is_object else None)
            yield "{" if is_object else "["
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            counts.pop()
            yield "}"
        elif not isinstance(event, yaml.NodeEvent):
            continue
        elif counts:
            yield _value(text, own)
        elif own.of(text):
            raise ValueError("Prose follows it.")
        if counts and counts[-1] is not None:
            counts[-1] += 1
            yield ":" if counts[-1] % 2 else ","
    yield from list[Token](("[", *comments, "]"))


def _value(text: str, span: Span) -> list[Piece]:
    before = _PROPERTIES.match(text, *span)
    span = Span(before.end() if before else span.start, span.end)
    if span.of(text) in ("", "~"):
        return [Piece("unknown", span)]
    is_word = len(span.of(text).split()) == 1 and not span.of(text)[-1].isspace()
    is_quoted = text[span.start] == text[span.end - 1] and text[span.start] in "\"'"
    return scalar(text, span) if is_quoted or is_word else one_line(text, span)
