"""A promptfoo assertion. Import `get_assert` in the file that a `python` assertion names."""

from typing import Any

from parasift.errors import InputError
from parasift.files.cells import as_text
from parasift.judge.judge import check
from parasift.text.sources import is_structured


def get_assert(output: Any, context: dict[str, Any]) -> dict[str, Any]:
    """Passes if the output is accepted.

    The assertion's `config` takes the options of `parasift.check`. Its `source` and `question`
    name the test's variables that hold those, which by default are `context` and `query`.
    """
    options, variables = dict(context.get("config") or {}), context["vars"]
    source, question = options.pop("source", "context"), options.pop("question", "query")
    if source not in variables:
        raise InputError(
            f"The test has no variable {source!r} (found: {', '.join(variables) or 'none'}).\n"
            "Name the one that holds the source in the assertion's config, as in source: document"
        )
    options.setdefault("task", "faithful")
    # promptfoo parses a model's JSON, and YAML makes a number of a variable such as 2024.
    given = variables[source] if is_structured(variables[source]) else as_text(variables[source])
    verdict = check(given, as_text(output), question=as_text(variables.get(question)), **options)
    reason = verdict.feedback or "Every claim holds."
    return {"pass": bool(verdict), "score": verdict.score, "reason": reason}
