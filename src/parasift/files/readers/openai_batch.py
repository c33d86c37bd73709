"""The requests of an OpenAI batch, each joined to its result by `custom_id`."""

from collections.abc import Iterator, Mapping
from typing import Any

from parasift.errors import InputError
from parasift.files.cells import as_text
from parasift.files.chats import PromptRole, said_by, text_of
from parasift.files.columns import Column
from parasift.files.table import Row, Table

_COLUMNS = ["custom_id", "system", "prompt", "response", "error"]
_NO_RESULT = "It has no result. The batch's error file may say why."


def _at(cells: Any, *steps: str) -> Any:
    return Column(steps).get(cells)


def read_batch(one: Table, other: Table) -> Table:
    """A row for each request, in order. Results come in any order, so their texts are held."""
    requests, results = (one, other) if "body" in one.columns else (other, one)
    if "body" not in requests.columns or not {"response", "error"} & set(results.columns):
        raise InputError(
            f"{one.name} and {other.name}: aren't the requests and the results of a batch.\n"
            "Give the file that you uploaded, and the output file that came back."
        )
    replies: dict[str, tuple[Any, str | None]] = {}
    for key, (cells, where) in _keyed(results):
        error = failure_of(cells)
        if key not in replies or replies[key][1]:  # A retry takes the place of a failure.
            replies[key] = (None if error else _reply(cells), error)
        elif not error:
            raise InputError(f"{where}: is a second result for {key!r}.\nRemove one of them.")

    def rows() -> Iterator[Row]:
        seen = set()
        for key, (cells, where) in _keyed(requests):
            if key in seen:
                raise InputError(f"{where}: is a second request {key!r}.\nRemove one of them.")
            seen.add(key)
            values = (key, *_asked(cells), *replies.get(key, (None, _NO_RESULT)))
            yield Row(dict(zip(_COLUMNS, values, strict=True)), where)
        if strays := replies.keys() - seen:
            raise InputError(
                f"{results.name}: has a result for {min(strays)!r}, which is no request in "
                f"{requests.name}.\nCheck that the two files are of the same batch."
            )

    return Table(f"{requests.name} and {results.name}", "batch", list(_COLUMNS), rows)


def failure_of(cells: Mapping[str, Any]) -> str | None:
    """Why a batch's request gave no text, if its result says."""
    error = cells.get("error") or _at(cells, "response", "body", "error")
    status = _at(cells, "response", "status_code")
    if error:
        return as_text(_at(error, "message") or _at(error, "code") or error)
    if status not in (None, 200):
        return f"The server's status was {as_text(status)}."
    ending = Column(("response", "body", "choices", 0, "finish_reason")).get(cells)
    ending = ending or _at(cells, "response", "body", "incomplete_details", "reason")
    if ending not in (None, "stop") and not _reply(cells):
        return f"It ended with no text (finish_reason: {as_text(ending)})."
    return None


def _keyed(table: Table) -> Iterator[tuple[str, Row]]:
    for row in table.rows():
        if row.cells:
            if not (key := as_text(row.cells.get("custom_id"))):
                raise InputError(f"{row.where}: has no custom_id.\nMend or remove that row.")
            yield key, row


def _asked(request: Mapping[str, Any]) -> tuple[Any, Any]:
    """The system's and the user's text, for chat completions, responses or plain completions."""
    fields = (_at(request, "body", key) for key in ("messages", "input", "prompt"))
    given = next(filter(None, fields), None)
    system = said_by(PromptRole("system"), given) or _at(request, "body", "instructions")
    return system, said_by(PromptRole("user"), given) or (given if isinstance(given, str) else None)


def _reply(result: Mapping[str, Any]) -> Any:
    """The text, or a list of them where the request asked for several."""
    choices = _at(result, "response", "body", "choices")
    if not isinstance(choices, list):
        return said_by("assistant", _at(result, "response", "body", "output"))
    texts = [
        text_of(message) if isinstance(message := _at(each, "message"), dict) else _at(each, "text")
        for each in choices
    ]
    return texts[0] if len(texts) == 1 else texts
