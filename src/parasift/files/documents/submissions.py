"""The files that a course's software writes around a student's work. Their wording is nobody's."""

import re

from parasift.errors import InputError

_RECEIPT = re.compile(r"_attempt_\d{4}(?:-\d\d){5}\.txt$")
_CANVAS_PAGE = re.compile(r"_\d+_(text|link)\.html$")
_FIELD_LABEL = re.compile(r"\r?\n\r?\n[^\r\n:：<]{1,40}[:：] *\r?\n")
# Blackboard fills an empty field with a sentence in the course's language. Answers come as HTML.
_PLACEHOLDER = re.compile(r"[^<\n]{0,100}")
_TITLE = re.compile(r"<h1>[^<]*</h1>")
_REDIRECT = re.compile(r"""http-equiv=["']refresh""", re.IGNORECASE)


class EmptyReceiptError(InputError):
    """The student typed nothing, and handed in only files."""


def is_receipt(name: str) -> bool:
    """Blackboard writes one for each attempt."""
    return bool(_RECEIPT.search(name))


def typed_in_receipt(name: str, text: str) -> str | None:
    """As HTML, the answer and comments between its header and its list of files, if it has such."""
    if len(fields := _FIELD_LABEL.split(text)[1:-1]) < 2:
        return None
    if not (typed := [field for field in fields if not _PLACEHOLDER.fullmatch(field.strip())]):
        raise EmptyReceiptError(f"{name}: is a receipt with no answer in it.\nName the essay.")
    return "".join(f"<div>{field}</div>" for field in typed)


def typed_in_page(name: str, html: str) -> str:
    """Less the assignment's title, where Canvas made the page. Any other is left as it is."""
    if not (kind := _CANVAS_PAGE.search(name)):
        return html
    if kind[1] == "link" and _REDIRECT.search(html):
        raise InputError(
            f"{name}: is only a link to the work.\nOpen it, and save the work as docx."
        )
    return _TITLE.sub("", html, count=1)
