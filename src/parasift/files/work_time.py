"""The time that a writer took, where a table has it."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from parasift.files.cells import as_text
from parasift.files.columns import fold

_NAME = re.compile("work(?:time)?(?:in)?(?:seconds|secs|s)|worktime|timetaken|seconds")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


def find_work_seconds(columns: Iterable[str]) -> str | None:
    return next((name for name in columns if _NAME.fullmatch(fold(name))), None)


def as_seconds(value: Any) -> float | None:
    """A cell as seconds, however its digits are grouped, or None if it holds no such number."""
    text = unicodedata.normalize("NFKC", as_text(value)).strip()
    grouped = _GROUPED.fullmatch(text)
    if grouped and not re.fullmatch(r"\d+\.\d+", text):  # 1.250 counts milliseconds
        text = text.replace(grouped[1], "")
    try:
        seconds = float(text.replace(",", "."))
    except ValueError:
        return None
    return seconds if 0 <= seconds < math.inf else None
