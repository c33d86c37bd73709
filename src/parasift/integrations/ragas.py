"""A Ragas metric."""

import asyncio
import math
from dataclasses import dataclass, field
from typing import Any

from ragas.dataset_schema import SingleTurnSample
from ragas.metrics.base import MetricType, SingleTurnMetric

from parasift.judge.judge import Judge


@dataclass
class ParasiftSupport(SingleTurnMetric):  # type: ignore[misc]
    """The share of the response's claims that hold, as Ragas's own faithfulness is.

    For `faithful`, they are held against `retrieved_contexts`, and `user_input` is the question.
    For the other tasks, they are held against `reference`. A response with no claim that could be
    judged, such as a refusal, gets NaN, which Ragas leaves out of its mean.
    """

    name: str = "parasift_support"
    judge: Judge = field(default_factory=lambda: Judge.load(task="faithful"))

    def __post_init__(self) -> None:
        self._source = "retrieved_contexts" if self.judge.task == "faithful" else "reference"
        self._required_columns = {MetricType.SINGLE_TURN: {"response", self._source}}
        if self.judge.task == "faithful":
            self._required_columns[MetricType.SINGLE_TURN].add("user_input:optional")

    def init(self, run_config: Any) -> None:
        """Ragas calls this to set up a metric's language model, and there is none."""

    async def _single_turn_ascore(self, sample: SingleTurnSample, callbacks: Any) -> float:
        source, response = getattr(sample, self._source) or "", sample.response or ""
        verdict = await asyncio.to_thread(
            self.judge.check, source, response, question=sample.user_input
        )
        is_unjudged = verdict.decision == "review" and not verdict.claims
        return math.nan if is_unjudged else verdict.supported
