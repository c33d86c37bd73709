"""Assertions for pytest or unittest, whose failures show the claims."""

from typing import Any

from parasift.errors import InputError
from parasift.judge.judge import Judge, check
from parasift.judge.verdict import Verdict
from parasift.text.pair import Pair
from parasift.text.sources import Source

__all__ = ["assert_faithful", "assert_paraphrase"]

_MOST_SHOWN = 20


def assert_paraphrase(
    source: str, candidate: str, *, judge: Judge | None = None, **options: Any
) -> Verdict:
    """Fails unless the candidate keeps the source's meaning in other words. `review` fails too.

    Give a `judge` that you have loaded, or the options of `parasift.check`.
    """
    __tracebackhide__ = True
    return _assert("paraphrase", source, candidate, None, judge, options)


def assert_faithful(
    source: Source,
    candidate: str,
    *,
    question: str | None = None,
    judge: Judge | None = None,
    **options: Any,
) -> Verdict:
    """Fails unless the source supports all that the candidate says. `review` fails too.

    Give a `judge` that you have loaded, or the options of `parasift.check`.
    """
    __tracebackhide__ = True
    return _assert("faithful", source, candidate, question, judge, options)


def _assert(
    task: str,
    source: Source,
    candidate: str,
    question: str | None,
    judge: Judge | None,
    options: dict[str, Any],
) -> Verdict:
    __tracebackhide__ = True
    if judge and options:
        raise InputError(f"A judge has its settings already. Give {min(options)} to Judge.load.")
    asked = judge.task if judge else options.setdefault("task", task)
    if (asked == "faithful") != (task == "faithful"):
        raise InputError(f"assert_{task} can't use a judge for {asked}.\nGive task={task!r}.")
    if judge:
        verdict = judge.check(source, candidate, question=question)
    else:
        verdict = check(source, candidate, question=question, **options)
    if not verdict:
        raise AssertionError(_described(verdict, Pair(source, candidate)))
    return verdict


def _described(verdict: Verdict, pair: Pair) -> str:
    lines = [f"The verdict is {verdict.decision}, with a score of {verdict.score:.2f}."]
    lines += [f"{each.reason}: {each.message}" for each in verdict.evidence]
    failing = [claim for claim in verdict.claims if claim.reason]
    shown = verdict.claims if len(verdict.claims) <= _MOST_SHOWN else failing[:_MOST_SHOWN]
    if verdict.claims:
        lines += ["", f"{len(failing)} of {len(verdict.claims)} claims fail:"]
    texts = {"source": pair.source, "candidate": pair.candidate}
    for claim in shown:
        text = " ".join(claim.span.of(texts[claim.side]).split())
        lines.append(
            f"  {claim.reason or 'holds':<13} {claim.probability:.2f}  {claim.side}: {text}"
        )
    return "\n".join([*lines, "", f"Signature: {verdict.signature}"])
