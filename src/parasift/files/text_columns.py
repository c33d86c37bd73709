"""The columns that are judged, and the pair that they make of a row."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from parasift.errors import InputError
from parasift.files.cells import as_json, as_text
from parasift.files.chats import without_instruction
from parasift.files.columns import Column
from parasift.files.formulas import unguarded
from parasift.files.passages import passages_in
from parasift.text.pair import Pair
from parasift.text.sources import flattened
from parasift.text.span import Span

_HALF_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class TextColumns:
    """A source that the user didn't name was found to hold retrieved passages, or only questions.

    The other flags say how cells are spelled: a source inside a prompt, passages joined with bars,
    and a formula with an apostrophe in front.
    """

    source: Column
    candidate: Column
    question: Column | None = None
    found_contexts: bool = False
    found_questions: bool = False
    is_prompt: bool = False
    joins_with_bars: bool = False
    has_guards: bool = False

    @property
    def by_role(self) -> dict[str, Column]:
        roles = {"source": self.source, "candidate": self.candidate}
        return roles | ({"question": self.question} if self.question else {})

    def __str__(self) -> str:
        return ", ".join(f"{role}: {column}" for role, column in self.by_role.items())

    def check_task(self, task: str, name: str) -> None:
        """An answer is no rewrite of its passages, and its question can't support it."""
        if self.found_questions and task == "faithful":
            raise InputError(
                f"{name}: {self.source} holds questions, which are no evidence for their answers.\n"
                "Name what the answers were written from with --source."
            )
        if self.found_contexts and task != "faithful":
            raise InputError(
                f"{name}: holds answers ({self.candidate}) and the passages that they were written "
                f"from ({self.source}).\nCheck them with --task faithful. For the task {task}, "
                "name the columns with --source and --candidate."
            )

    def pair(self, cells: Mapping[str, Any], where: str, work_seconds: float | None = None) -> Pair:
        source, candidate = self.source.get(cells), self.candidate.get(cells)
        is_plain = not (self.question or self.is_prompt or self.joins_with_bars)
        if is_plain and _is_ready(source) and _is_ready(candidate):
            return Pair(source, candidate, work_seconds=work_seconds)
        source, passages = self._source(source)
        source = without_instruction(source) if self.is_prompt else source
        candidate = self._text_in(self.candidate, cells, where, "--candidate")
        question = self.question and self._text_in(self.question, cells, where, "--question")
        return Pair(
            source,
            candidate,
            work_seconds=work_seconds,
            question=question if question and question.strip() else None,
            passages=passages,
        )

    def _source(self, value: Any) -> tuple[str, tuple[Span, ...]]:
        parts = value
        if isinstance(value, str):
            parts = passages_in(value, barred=self.joins_with_bars)
        if isinstance(parts, list):
            text, passages = flattened(list(map(_unwrapped, parts)))
            if passages or not parts:  # Else it is a list of records.
                return _whole(text), passages
        # A record keeps its numbers as they were spelled, here and in any output.
        return self._text(as_json(value) if isinstance(value, dict | list) else value), ()

    def _text_in(self, column: Column, cells: Mapping[str, Any], where: str, option: str) -> str:
        value = column.get(cells)
        if isinstance(value, list | dict):
            is_list = isinstance(value, list)
            kind, step = ("a list", 0) if is_list else ("an object", [*value, ""][0])
            raise InputError(
                f"{where}: {column} holds {kind}, not a text.\n"
                f"Name the text inside it, as in {option} {column}.{step}"
            )
        return self._text(value)

    def _text(self, value: Any) -> str:
        """A missing text is empty."""
        if isinstance(value, bytes):
            return value.decode("utf-8", "replace")
        if isinstance(value, float) and math.isnan(value):  # how pandas writes a missing text
            return ""
        text = _whole(as_text(value))
        return unguarded(text) if self.has_guards else text


def _is_ready(cell: Any) -> bool:
    """Whether it is a text that is surely no list, has no guard, and needs no mending."""
    return type(cell) is str and cell[:1].isalnum() and _whole(cell) is cell


def _whole(text: str) -> str:
    return text if text.isascii() else _HALF_SURROGATE.sub("\ufffd", text)


def _unwrapped(passage: Any) -> Any:
    """LangChain pairs a document with its score, and serialises its fields under `kwargs`."""
    match passage:
        case [{"page_content": _} | {"kwargs": _} as document, float() | int()]:
            passage = document
    return passage.get("kwargs", passage) if isinstance(passage, dict) else passage
