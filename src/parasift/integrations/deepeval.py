"""A DeepEval metric."""

import asyncio
from typing import Any

from deepeval.metrics import BaseMetric
from deepeval.test_case import LLMTestCase

from parasift.errors import InputError
from parasift.judge.judge import Judge


class ParasiftMetric(BaseMetric):  # type: ignore[misc]
    """A test case passes if it is accepted, and its score is at least `threshold`.

    For `faithful`, the source is the case's `retrieval_context`, or `context` if that is not set,
    and `input` is the question. For the other tasks, `input` is the source.
    """

    def __init__(self, judge: Judge | None = None, threshold: float = 0.0) -> None:
        # DeepEval copies a metric for each case, from the attributes named as these arguments are.
        self.judge = judge or Judge.load(task="faithful")
        self.threshold = threshold
        self.evaluation_model = self.judge.signature

    @property
    def __name__(self) -> str:
        return f"parasift {self.judge.task}"

    def measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float:
        source, question = test_case.input, None
        if self.judge.task == "faithful":
            source, question = _passages(test_case), test_case.input
        verdict = self.judge.check(source, test_case.actual_output or "", question=question)
        self.score, self.reason = verdict.score, verdict.feedback or "Every claim holds."
        self.success = bool(verdict) and verdict.score >= self.threshold
        return verdict.score

    async def a_measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float:
        return await asyncio.to_thread(self.measure, test_case)

    def is_successful(self) -> bool:
        return self.error is None and bool(self.success)


def _passages(case: LLMTestCase) -> list[str]:
    """Where the retriever found nothing, the ideal `context` must not stand in for it."""
    passages = case.context if case.retrieval_context is None else case.retrieval_context
    if passages is None:
        raise InputError("The test case has no source.\nGive it a retrieval_context.")
    return [each if isinstance(each, str) else each.context for each in passages]
