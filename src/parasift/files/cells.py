"""What a cell holds, and how that is spelled in formats that have no such type."""

import base64
import datetime
import json
import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, Self

_encode = json.JSONEncoder(ensure_ascii=False).encode


class SpelledNumber(float):
    """A JSON number that remembers its spelling, so that `1.50` and `1e3` go out as they came."""

    __slots__ = ("spelling",)
    spelling: str

    def __new__(cls, spelling: str) -> Self:
        number = super().__new__(cls, spelling)
        number.spelling = spelling
        return number


class ArrowText(str):
    """A Parquet value that Python can't hold, such as a time in nanoseconds, spelled out."""

    scalar: Any

    def __new__(cls, text: str, scalar: Any = None) -> Self:
        spelled = super().__new__(cls, text)
        spelled.scalar = scalar
        return spelled


class Codes(list[str]):
    """Short codes: a list in formats that have lists, and joined by `|` elsewhere."""


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def as_text(value: Any) -> str:
    """A cell as a text format holds it. Null is empty; lists and objects are JSON."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, SpelledNumber):
        return value.spelling
    if isinstance(value, Codes):
        return "|".join(value)
    if isinstance(value, bool | list | tuple | Mapping):
        return as_json(value)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return base64.b64encode(value).decode("ascii")
    return str(value)


def as_json(value: Any) -> str:
    """A cell or row as JSON on one line. Unlike `json.dumps`, it keeps numbers' spellings."""
    if value is None or isinstance(value, str | bool):
        return _encode(value)
    if isinstance(value, SpelledNumber):
        return value.spelling
    if isinstance(value, int | Decimal):
        return str(value)
    if isinstance(value, float):
        return str(value) if math.isfinite(value) else "null"
    if isinstance(value, Mapping):
        members = (f"{_encode(as_text(key))}: {as_json(item)}" for key, item in value.items())
        return "{" + ", ".join(members) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(as_json, value)) + "]"
    return _encode(as_text(value))


def as_utf8(text: str) -> bytes:
    """JSON can hold half a surrogate pair, and UTF-8 can't: such a half stays an escape."""
    return text.encode("utf-8", "backslashreplace")
