"""A conversation in a cell: a list of messages, as OpenAI, ShareGPT or LangChain write them."""

from collections.abc import Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

_ROLE_KEYS = ("role", "from", "type")
_CONTENT_KEYS = ("content", "value", "parts", "refusal", "output")
_ROLES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "gpt", "ai", "model"), "assistant"),
    **dict.fromkeys(("tool", "function", "function_call_output"), "tool"),
}


class Role(str):
    """A step in a column's path that picks a message by who wrote it."""


class PromptRole(Role):
    """The same in a prompt, whose reply stands elsewhere. So any reply in it is an earlier one."""


def role_named(name: object) -> Role | None:
    role = _ROLES.get(name.lower()) if isinstance(name, str) else None
    return Role(role) if role else None


def roles_in(value: Any) -> list[Role]:
    """Who speaks in a conversation. Any other value has no roles."""
    return list(filter(None, map(_role_of, value))) if isinstance(value, list) else []


def said_by(role: str, messages: Any) -> str | list[str] | None:
    """The role's last turn up to the reply. Tools give all of their messages, as passages.

    A turn is the messages in a row, as when a document and an instruction are sent apart.
    """
    if not isinstance(messages, list):
        return None
    roles: list[str | None] = list(map(_role_of, messages))
    if "assistant" in roles and not isinstance(role, PromptRole):
        roles = roles[: len(roles) - roles[::-1].index("assistant")]
    turns = [
        [text_of(message) for _, message in turn]
        for by, turn in groupby(zip(roles, messages, strict=False), itemgetter(0))
        if by == role
    ]
    if role == "tool":
        return [text for turn in turns for text in turn]
    return "\n\n".join(filter(None, turns[-1])) if turns else None


def text_of(message: Mapping[str, Any]) -> str:
    """A message's content, which may come in parts. Pictures and calls of tools have no text."""
    content = next(filter(None, map(_unwrapped(message).get, _CONTENT_KEYS)), "")
    texts = [
        part.get("text") or part.get("refusal") if isinstance(part, Mapping) else part
        for part in (content if isinstance(content, list) else [content])
    ]
    return "\n\n".join(text for text in texts if isinstance(text, str))


def _role_of(message: Any) -> Role | None:
    if not isinstance(message, Mapping):
        return None
    return role_named(next(filter(None, map(_unwrapped(message).get, _ROLE_KEYS)), None))


def _unwrapped(message: Mapping[str, Any]) -> Mapping[str, Any]:
    """LangChain's serialisers put a message's fields under `data` or `kwargs`."""
    inner = message.get("data") or message.get("kwargs")
    return {**message, **inner} if isinstance(inner, Mapping) and "content" in inner else message
