"""What a cell holds, and how that is spelled in formats that have no such type."""

import base64
import datetime
import math
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import lru_cache
from json.encoder import encode_basestring
from typing import Any, Self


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
    if type(value) in (float, int):
        return repr(value)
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
    return _SPELLERS.get(type(value), _other_json)(value)


def _other_json(value: Any) -> str:
    for kind, spell in _SPELLERS.items():
        if isinstance(value, kind):
            return spell(value)
    return encode_basestring(as_text(value))


def _object_json(members: Mapping[Any, Any]) -> str:
    spelled = [
        _key_json(key) + _SPELLERS.get(type(item), _other_json)(item)
        for key, item in members.items()
    ]
    return "{" + ", ".join(spelled) + "}"


@lru_cache(maxsize=1024, typed=True)
def _key_json(key: Any) -> str:
    return f"{encode_basestring(as_text(key))}: "


def _array_json(items: Iterable[Any]) -> str:
    return "[" + ", ".join(map(as_json, items)) + "]"


# A subclass comes before its base.
_SPELLERS: dict[type, Callable[[Any], str]] = {
    type(None): lambda _: "null",
    str: encode_basestring,
    bool: lambda value: "true" if value else "false",
    SpelledNumber: lambda value: value.spelling,
    float: lambda value: str(value) if math.isfinite(value) else "null",
    **dict.fromkeys((int, Decimal), str),
    **dict.fromkeys((dict, Mapping), _object_json),
    **dict.fromkeys((Codes, list, tuple), _array_json),
}


def as_utf8(text: str) -> bytes:
    """JSON can hold half a surrogate pair, and UTF-8 can't: such a half stays an escape."""
    return text.encode("utf-8", "backslashreplace")
