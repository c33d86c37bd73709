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
_DEEPEST, _KEY_SPACES = 50, 3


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
    comments: list[Span] = []
    at, documents = span.start, 0
    events: Iterator[Any] = yaml.parse(span.of(text), yaml.SafeLoader)
    for event in events:
        own = Span(event.start_mark.index, event.end_mark.index).shifted(span.start)
        comments += (
            Span(*each.span(1)) for each in _COMMENT.finditer(text, at, max(at, own.start))
        )
        opened, at = text[at - 1 : own.start] in ("[", "{"), max(at, own.end)
        is_end = isinstance(event, yaml.CollectionEndEvent)
        is_key = bool(counts) and counts[-1] is not None and counts[-1] % 2 == 0
        if is_key or (counts and counts[-1] is None):
            # One on a line of its own is about what follows it.
            due = [each for each in comments if not (is_end and _starts_line(text, each))]
            comments = comments[len(due) :]
            for comment in due:
                yield from _unnamed(one_line(text, comment), in_object=is_key)
        if isinstance(event, yaml.CollectionStartEvent):
            is_object = isinstance(event, yaml.MappingStartEvent)
            documents += not counts
            if is_key or len(counts) > _DEEPEST or (not (counts or is_object) and documents > 1):
                raise ValueError(
                    "It is too deep, a key is no name, or a list follows front matter."
                )
            counts.append(0 if is_object else None)
            yield "{" if is_object else "["
            continue
        if is_end:
            yield from _unnamed([Piece("none", own)], in_object=is_key) if opened else ()
            counts.pop()
            yield "}"
        elif not isinstance(event, yaml.NodeEvent):
            continue
        elif own.of(text) and (not counts or (is_key and own.of(text).count(" ") > _KEY_SPACES)):
            raise ValueError("It has prose.")
        else:
            yield _value(text, own)
        if counts and counts[-1] is not None:
            counts[-1] += 1
            yield ":" if counts[-1] % 2 else ","
    yield from list[Token](("[", *(one_line(text, each) for each in comments), "]"))


def _unnamed(value: list[Piece], *, in_object: bool) -> list[Token]:
    return [[], value, ","] if in_object else [value]


def _starts_line(text: str, comment: Span) -> bool:
    before = text[max(0, comment.start - 200) : comment.start]
    return not before.splitlines()[-1].strip(" #")


def _value(text: str, span: Span) -> list[Piece]:
    before = _PROPERTIES.match(text, *span)
    span = Span(before.end() if before else span.start, span.end)
    written = span.of(text)
    if written in ("", "~"):
        return [Piece("unknown", span)]
    if written[0] == written[-1] == "'":
        return one_line(text, Span(span.start + 1, span.end - 1))
    is_like_json = written[0] == written[-1] == '"' or written in ("true", "false", "null")
    return scalar(text, span) if is_like_json else one_line(text, span)
