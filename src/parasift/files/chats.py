"""A conversation in a cell, as OpenAI, Anthropic, ShareGPT, LangChain or DeepEval write one."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

from parasift.files.cells import as_text
from parasift.files.passages import passages_in

_ROLE_KEYS = ("role", "from", "type")
_CONTENT_KEYS = ("content", "value", "parts", "refusal", "output")
_ROLES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "gpt", "ai", "model"), "assistant"),
    **dict.fromkeys(("tool", "function", "function_call_output", "observation"), "tool"),
}

_REQUEST = (
    r"(?:(?:can|could|would) you )?(?:please )?"
    r"(?:paraphrase|rewrite|rephrase|reword|restate|summari[sz]e|simplify|shorten|translate"
    r"|(?:write|give|provide|generate) (?:[\w-]+ ){1,4}?(?:paraphrases?|rewrites?|summary))\b"
)
# A request points at the text, which tells it from one that starts "Simplify your life:".
_POINTS = (
    r"(?=\s*:|[^\n:.]{0,200}?\b(?:this|these|it|following|below|above|words"
    r"|(?:text|sentence|paragraph|passage|article|document|question)s?)\b)"
)
_REST = r'[^\n:.!?"“]{0,300}+'
_RULES = (
    r"(?:[.!?] +(?:keep|preserve|use|avoid|make sure|do not|don't|only|return|output|reply)\b"
    rf"{_REST})*+"
)
_INSTRUCTION = re.compile(
    rf"\A\s*{_REQUEST}{_POINTS}{_REST}(?:{_RULES}(?::(?!\d)|[.!?]? *\r?\n)|[.!?] )(?=\s*\S)"
    rf"|(?<=\n){_REQUEST}{_POINTS}{_REST}{_RULES}[.!?:]?\s*\Z",
    re.IGNORECASE,
)


class Role(str):
    """A step in a column's path that picks a message by who wrote it."""


class PromptRole(Role):
    """The same in a prompt, whose reply stands elsewhere. So any reply in it is an earlier one."""


def role_named(name: object) -> Role | None:
    role = _ROLES.get(name.lower()) if isinstance(name, str) else None
    return Role(role) if role else None


def roles_in(value: Any) -> list[Role]:
    """Who speaks in a conversation. Any other value has no roles."""
    return [role for role, _ in _messages(value) if role]


def said_by(role: str, conversation: Any) -> str | list[str] | None:
    """The role's last turn up to the reply. Tools give all of their messages, as passages.

    A turn is the messages in a row, as when a document and an instruction are sent apart.
    """
    messages = list(_messages(conversation))
    replies = [at for at, (by, _) in enumerate(messages) if by == "assistant"]
    if replies and not isinstance(role, PromptRole):
        messages = messages[: replies[-1] + 1]
    turns = [
        [text for _, text in turn] for by, turn in groupby(messages, itemgetter(0)) if by == role
    ]
    if role == "tool":
        return [text for turn in turns for text in turn]
    return "\n\n".join(filter(None, turns[-1])) if turns else None


def text_of(message: Mapping[str, Any]) -> str:
    """A message's content, which may come in parts. Pictures and calls of tools have no text."""
    texts = [
        part.get("text") or part.get("refusal") if isinstance(part, Mapping) else part
        for part in _parts(message)
    ]
    return "\n\n".join(text for text in texts if isinstance(text, str))


def without_instruction(prompt: str) -> str:
    """With spaces in place of a request to rewrite or summarise the rest, so that spans hold."""
    return _INSTRUCTION.sub(lambda found: " " * len(found[0]), prompt, count=1)


def _messages(value: Any) -> Iterator[tuple[Role | None, str]]:
    """Each message's writer and text. Passages inside a message come first, as a tool's."""
    value = passages_in(value) if isinstance(value, str) else value
    for each in value if isinstance(value, list) else ():
        message = _unwrapped(each) if isinstance(each, Mapping) else {}
        role = role_named(next(filter(None, map(message.get, _ROLE_KEYS)), None))
        if not role:
            yield None, ""
            continue
        parts = [part for part in _parts(message) if isinstance(part, Mapping)]
        results = [text_of(part) for part in parts if part.get("type") == "tool_result"]
        retrieved = message.get("retrieval_context")
        for passage in retrieved if isinstance(retrieved, list) else results:
            yield Role("tool"), as_text(passage)
        if (text := text_of(message)) or not results:
            yield role, text


def _parts(message: Mapping[str, Any]) -> list[Any]:
    content = next(filter(None, map(message.get, _CONTENT_KEYS)), "")
    return content if isinstance(content, list) else [content]


def _unwrapped(message: Mapping[str, Any]) -> Mapping[str, Any]:
    """LangChain's serialisers put a message's fields under `data` or `kwargs`."""
    inner = message.get("data") or message.get("kwargs")
    return {**message, **inner} if isinstance(inner, Mapping) and "content" in inner else message
