"""Which columns hold the source, the candidate and the question, by their usual names."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from parasift.errors import InputError
from parasift.files.chats import PromptRole, Role
from parasift.files.columns import Column, find_column, fold, leaf_columns, listed, match_column
from parasift.files.table import Table
from parasift.files.text_columns import TextColumns

Sample = Sequence[Mapping[str, Any]]

_UNIT = "(?:text|sentence|sent|question|string|passage|paragraph|utterance|content)"
_SOURCE = re.compile(
    f"(?:input)?(?:source|src|original|orig|input|before|premise|document|doc|article|complex"
    f"|reference|ref|prompt|seed){_UNIT}?|{_UNIT}[1a]?|1string|[sq]1"
)
_CANDIDATE = re.compile(
    f"(?:answer)?(?:candidate|cand|paraphrased?|rewrite|rewritten|reworded|rephrased?|revised"
    f"|revision|output|after|hypothesis|hyp|summary|summaries|summ|simplification|simplified"
    f"|simple|target|tgt|prediction|generated|generation|completion|response)s?(?:{_UNIT}s?)?"
    f"|{_UNIT}[2b]|2string|[sq]2"
)
# Answers over retrieved passages, as Ragas, DeepEval and LangChain name them. Likeliest first.
_CONTEXTS = [
    re.compile("retriev(?:ed|al)(?:context|doc|document|passage|chunk)s?"),
    re.compile("contexts|(?:source|input)?(?:docs|documents)|passages|chunks"),
    re.compile("context"),
    re.compile("sources?|document|passage|article|knowledge|record"),
]
_ANSWERS = [
    re.compile("actualoutput|(?:generated|predicted|model|llm)(?:answer|response|output)"),
    re.compile("response|output|outputtext|prediction|completion|generation"),
    re.compile("answer|result"),
]
_QUESTION = re.compile("(?:user)?(?:question|query)|userinput")
_PROMPT = re.compile("input|prompt|instruction")
_ONE_QUESTION = re.compile(r"(?:(?![.!?]\s)[^\n。！？]){1,300}[?？]")
_WORD = re.compile(r"[^\W\d]")
_PROSE = re.compile(r"[^\W\d][^\w\s]*\s\W*\w|[\u0e00-\u0e7f\u3040-\u9fff]{6}")


@dataclass(frozen=True, slots=True)
class Wanted:
    """The names that the user gave for the text columns, if any."""

    source: str | None = None
    candidate: str | None = None
    question: str | None = None

    def are_among(self, names: Sequence[str]) -> bool:
        """Whether these names, as a header, would have both a source and a candidate."""
        folded = set(map(fold, set(names)))
        return all(
            match_column(wanted, names) is not None
            if wanted and not wanted.isdecimal()
            else any(pattern.fullmatch(name) for pattern in usual for name in folded)
            for wanted, usual in (
                (self.source, [_SOURCE, *_CONTEXTS[:3]]),
                (self.candidate, [_CANDIDATE, *_ANSWERS]),
            )
        )


def is_usual_name(word: str) -> bool:
    usual = (_SOURCE, _CANDIDATE, _QUESTION, *_CONTEXTS, *_ANSWERS)
    return any(pattern.fullmatch(fold(word)) for pattern in usual)


def find_texts(table: Table, sample: Sample, wanted: Wanted) -> TextColumns:
    """The columns to judge. Where more than one could be meant, it is an error."""
    leaves = leaf_columns(table.columns, sample)
    options = {f"--{role}": getattr(wanted, role) for role in ("source", "candidate", "question")}
    named: dict[Column, str] = {}
    for option, name in options.items():
        if name is not None:
            column = find_column(name, table.columns, sample, table.name, option)
            if named.setdefault(column, option) != option:
                raise InputError(
                    f"{table.name}: {named[column]} and {option} both name {column}.\n"
                    f"Name two columns (found: {listed(leaves)})."
                )
    source, candidate, question = ([c for c in named if named[c] == each] for each in options)
    finder = _Finder(table, sample, leaves, list(named))
    answered = None if source else finder.answer_over_contexts(candidate, bool(question))
    texts = answered or finder.pair(source, candidate)
    if not candidate and "custom_id" in table.columns and texts[1].steps[0] == "body":
        raise _half_a_batch(table.name)  # Any reply in a request is an example.
    has_contexts = bool(answered) or _matches(texts[0], *_CONTEXTS[:3])
    question = question or finder.questions(texts, or_prompts=has_contexts)
    is_answer = bool(question) or isinstance(texts[1].steps[-1], Role)
    if not source and is_answer and _name(texts[0]) == "reference":
        raise InputError(
            f"{table.name}: has questions and reference answers, but no retrieved passages.\n"
            f"Add a column `contexts`, or compare the two answers with --source {texts[0]}"
        )
    judged, is_user = _before(texts[1], texts[0]), _is_said_by(texts[0], "user")
    is_prompt = is_user or _matches(judged, _PROMPT)
    return TextColumns(
        judged,
        texts[1],
        question=_before(texts[1], question[0]) if question else None,
        found_contexts=bool(answered),
        found_questions=not source and is_prompt and _holds_questions(judged, sample),
        is_prompt=is_user or (is_prompt and "custom_id" in table.columns),
        joins_with_bars=has_contexts and _name(texts[1]) == "actualoutput",
        has_guards=table.format in ("csv", "tsv"),
    )


def _before(candidate: Column, column: Column) -> Column:
    """A conversation that doesn't hold the candidate is its prompt, and is read to the end."""
    *path, last = column.steps
    if isinstance(last, Role) and candidate.steps[: len(path)] != tuple(path):
        return Column((*path, PromptRole(last)))
    return column


def _is_said_by(column: Column, role: str) -> bool:
    return isinstance(column.steps[-1], Role) and column.steps[-1] == role


def _holds_questions(column: Column, sample: Sample) -> bool:
    texts = [text.strip() for text in _strings(list(map(column.get, sample)))]
    return sum(bool(_ONE_QUESTION.fullmatch(text)) for text in texts) > len(texts) / 2


def usual_question(names: Iterable[str]) -> Column | None:
    return next((Column((name,)) for name in names if _QUESTION.fullmatch(fold(name))), None)


class _Finder:
    """Looks among the columns that the user has not named."""

    def __init__(
        self, table: Table, sample: Sample, leaves: list[Column], named: list[Column]
    ) -> None:
        self._table = table
        self._sample = sample
        self._leaves = leaves
        self._free = _outside(leaves, named)
        # A list of passages or a record is one source, though it has columns inside it.
        paths = (leaf.steps[:end] for leaf in self._free for end in range(1, len(leaf.steps) + 1))
        self._wholes = list(map(Column, dict.fromkeys(paths)))

    def answer_over_contexts(
        self, candidate: list[Column], has_question: bool
    ) -> tuple[Column, Column] | None:
        if {"source", "candidate"} <= set(map(fold, self._table.columns)):
            return None
        is_asked = has_question or bool(self.questions([], or_prompts=False))
        prompts, named = self.questions([], or_prompts=True), self._wholes_named(*_CONTEXTS[:3])
        others = _outside(self._usual(_SOURCE), prompts + named)
        others = [each for each in others if _name(each) != "reference"]
        # A `context` beside an `original` and its rewrite is no source.
        kinds = 4 if is_asked and not candidate else 1 if others else 3
        contexts = self._wholes_named(*_CONTEXTS[:kinds])
        filled = [each for each in contexts if self._holds(_PROSE, each) or self._has_parts(each)]
        tools = [] if others else self._spoken_by("tool")
        empty = [c for c in contexts if _matches(c, *_CONTEXTS[:2]) or self._holds_empty_list(c)]
        source = filled or empty or tools
        if not source:
            return None
        free = _outside(self._free, contexts)
        found = ([each for each in free if _matches(each, kind)] for kind in _ANSWERS)
        answers = candidate or next(filter(None, found), self._replies())
        if not (answers or others):
            is_sure = not prompts or _matches(source[0], *_CONTEXTS[:2])
            answers = [c for c in self._usual(_CANDIDATE) if is_sure or _name(c) == "candidate"]
        if len(answers) > 1 and list(map(_name, answers)).count("result") == 1:
            answers = self._answer_or_result(answers, source[0])
        if len(answers) > 1:
            raise self._ambiguity(source, answers)
        return (source[0], answers[0]) if answers else None

    def pair(self, source: list[Column], candidate: list[Column]) -> tuple[Column, Column]:
        if self._table.headerless:
            unnamed = self._prose(self._free) if len(self._leaves) > 2 else self._free
            if len(unnamed) + len(source + candidate) == 2:
                return (source or unnamed)[0], (candidate or unnamed)[-1]
        sources = source or self._sources()
        if not source and (not sources or "custom_id" in self._table.columns):
            prompts = sources or self._spoken_by("user")
            sources = prompts and self._varied_system() + prompts
        candidates = candidate or self._usual(_CANDIDATE) or self._replies()
        if len(sources) == len(candidates) == 1:
            return sources[0], candidates[0]
        own_source = source or [leaf for leaf in sources if _name(leaf) == "source"]
        own_candidate = candidate or [leaf for leaf in candidates if _name(leaf) == "candidate"]
        if len(own_source) == len(own_candidate) == 1:
            return own_source[0], own_candidate[0]
        raise self._ambiguity(sources, candidates)

    def questions(self, texts: Sequence[Column], *, or_prompts: bool) -> list[Column]:
        free = _outside(self._free, texts)
        found = [each for each in free if _matches(each, _QUESTION)]
        if or_prompts:
            found += [each for each in free if _matches(each, _PROMPT)]
            found += _outside(self._spoken_by("user"), texts)
        return [
            each
            for each in found
            if all(isinstance(each.get(cells), str | None) for cells in self._sample)
        ]

    def _sources(self) -> list[Column]:
        """An object of a source's name is a record, unless each row has the text right in it."""
        leaves = self._usual(_SOURCE)
        for whole in self._wholes:
            if _name(whole) in ("source", "record") and self._has_parts(whole):
                inside = [leaf for leaf in leaves if leaf.steps[:-1] == whole.steps]
                rows = [cells for cells in self._sample if whole.get(cells)]
                if not any(all(isinstance(each.get(row), str) for row in rows) for each in inside):
                    leaves = [whole, *_outside(leaves, [whole])]
        return leaves

    def _wholes_named(self, *names: re.Pattern[str]) -> list[Column]:
        return [each for name in names for each in self._wholes if _matches(each, name)]

    def _usual(self, names: re.Pattern[str]) -> list[Column]:
        """A `source` that holds "wikipedia", or a `paraphrase` that holds 1, gives way to text."""
        named = [column for column in self._free if _matches(column, names)]
        return self._prose(named) or named

    def _spoken_by(self, role: str) -> list[Column]:
        return [each for each in self._free if _is_said_by(each, role)]

    def _replies(self) -> list[Column]:
        """Those in a `prompt` are examples or earlier turns, where another column has replies."""
        replies = self._spoken_by("assistant")
        return [each for each in replies if not _PROMPT.fullmatch(str(each.steps[0]))] or replies

    def _answer_or_result(self, both: list[Column], source: Column) -> list[Column]:
        """LangChain's RetrievalQA adds its `result` beside the reference `answer` that it got.

        Elsewhere a `result` is a grade, unless it holds sentences.
        """
        results = [each for each in both if _name(each) == "result"]
        if not self._prose(results):
            return _outside(both, results)
        return results if _name(source) == "sourcedocuments" else both

    def _varied_system(self) -> list[Column]:
        """A system message that differs from row to row may be what holds the source."""
        systems = [each for each in self._free if _name(each) == "system"]
        return [
            each
            for each in systems
            if len({each.get(cells) or None for cells in self._sample} - {None}) > 1
        ]

    def _prose(self, columns: list[Column]) -> list[Column]:
        return [column for column in columns if self._holds(_PROSE, column)]

    def _holds(self, pattern: re.Pattern[str], column: Column) -> bool:
        texts = _strings([column.get(cells) for cells in self._sample])
        return any(pattern.search(text[:1000]) for text in texts)

    def _holds_empty_list(self, column: Column) -> bool:
        return any(column.get(cells) in ([], "[]") for cells in self._sample)

    def _has_parts(self, column: Column) -> bool:
        values = map(column.get, self._sample)
        return any(isinstance(value, dict | list) and value for value in values)

    def _ambiguity(self, sources: list[Column], candidates: list[Column]) -> InputError:
        name, leaves = self._table.name, self._leaves
        if "custom_id" in self._table.columns and not (sources and candidates):
            return _half_a_batch(name)
        if len(leaves) < 2:
            found = f"only one column ({listed(leaves)})" if leaves else "no columns"
            return InputError(
                f"{name}: has {found}, and a pair needs two.\n"
                "Give a table with a source and a candidate in each row, or two line-aligned files."
            )
        prose = self._prose(self._free) or [c for c in self._free if self._holds(_WORD, c)]
        source = [leaf for leaf in sources + prose if leaf not in candidates[:1]][:1]
        candidate = [leaf for leaf in candidates + prose if leaf not in source][:1]
        return InputError(
            f"{name}: can't tell which columns hold the texts (found: {listed(leaves)}).\n"
            f"Name them: --source {shlex.quote(listed(source) or 'COL')} "
            f"--candidate {shlex.quote(listed(candidate) or 'COL')}"
        )


def _half_a_batch(name: str) -> InputError:
    return InputError(
        f"{name}: is one half of a batch, and a pair needs the other too.\n"
        "Give both files: parasift filter requests.jsonl results.jsonl"
    )


def _name(column: Column) -> str:
    """The step that says what a path holds: `rewrite` in both `data.rewrite` and `rewrite.text`."""
    names = [fold(getattr(step, "heading", "") or str(step)) for step in column.steps]
    if names[-3:] == ["choices", "message", "content"]:
        return "response"
    if names[-2:] == ["answer", "content"]:
        return "answer"
    if len(names) > 1 and re.fullmatch(_UNIT, names[-1]) and _CANDIDATE.fullmatch(names[-2]):
        return names[-2]
    return names[-1]


def _matches(column: Column, *names: re.Pattern[str]) -> bool:
    name = _name(column)
    return any(pattern.fullmatch(name) for pattern in names)


def _outside(columns: Iterable[Column], taken: Sequence[Column]) -> list[Column]:
    """Those that are none of `taken`, and lie in none."""
    paths = {each.steps for each in taken}
    return [
        each
        for each in columns
        if not any(each.steps[: end + 1] in paths for end in range(len(each.steps)))
    ]


def _strings(values: list[Any]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        elif isinstance(value, list):
            yield from _strings(value)
