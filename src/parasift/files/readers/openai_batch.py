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
_CUT_OFF = ("length", "max_output_tokens", "content_filter")

# A text, and why it is missing or not whole.
_Reply = tuple[Any, str | None]


def _at(cells: Any, *steps: str) -> Any:
    return Column(steps).get(cells)


def read_batch(one: Table, other: Table) -> Table:
    """A row for each reply, in the requests' order. Results come in any order, so are held."""
    requests, results = (one, other) if "body" in one.columns else (other, one)
    if "body" not in requests.columns or not {"response", "error"} & set(results.columns):
        raise InputError(
            f"{one.name} and {other.name}: aren't the requests and the results of a batch.\n"
            "Give the file that you uploaded, and the output file that came back."
        )
    replies: dict[str, list[_Reply]] = {}
    for key, (cells, where) in _keyed(results):
        found = _replies(cells)
        if key not in replies or replies[key][0][1]:  # A retry takes the place of a failure.
            replies[key] = found
        elif not found[0][1]:
            raise InputError(f"{where}: is a second result for {key!r}.\nRemove one of them.")

    def rows() -> Iterator[Row]:
        seen = set()
        for key, (cells, where) in _keyed(requests):
            if key in seen:
                raise InputError(f"{where}: is a second request {key!r}.\nRemove one of them.")
            seen.add(key)
            for reply in replies.get(key, [(None, _NO_RESULT)]):
                yield Row(dict(zip(_COLUMNS, (key, *_asked(cells), *reply), strict=True)), where)
        if strays := replies.keys() - seen:
            raise InputError(
                f"{results.name}: has a result for {min(strays)!r}, which is no request in "
                f"{requests.name}.\nCheck that the two files are of the same batch."
            )

    return Table(f"{requests.name} and {results.name}", "batch", list(_COLUMNS), rows)


def failure_of(cells: Mapping[str, Any]) -> str | None:
    """Why a batch's request gave no whole text, if its result or its joined row says."""
    return _replies(cells)[0][1]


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


def _replies(result: Mapping[str, Any]) -> list[_Reply]:
    """One, or several where the request asked for several."""
    body, status = _at(result, "response", "body"), _at(result, "response", "status_code")
    if error := result.get("error") or _at(body, "error"):
        return [(None, as_text(_at(error, "message") or _at(error, "code") or error))]
    if status not in (None, 200):
        return [(None, f"The server's status was {as_text(status)}.")]
    if isinstance(choices := _at(body, "choices"), list) and choices:
        return [_reply(_text_of_choice(each), _at(each, "finish_reason")) for each in choices]
    ending = _at(body, "incomplete_details", "reason")
    return [_reply(said_by("assistant", _at(body, "output")), ending)]


def _text_of_choice(choice: Any) -> Any:
    message = _at(choice, "message")
    return text_of(message) if isinstance(message, dict) else _at(choice, "text")


def _reply(text: Any, ending: Any) -> _Reply:
    if not text and ending not in (None, "stop"):
        return None, f"It ended with no text (finish_reason: {as_text(ending)})."
    return text, f"Its text was cut off (finish_reason: {ending})." if ending in _CUT_OFF else None
