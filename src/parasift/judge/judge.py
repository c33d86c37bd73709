"""The judge: a model, a task and a standard, applied to pairs."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import starmap
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from parasift import __version__
from parasift.errors import ModelError
from parasift.judge.calibration.renewal import in_force
from parasift.judge.options import ModelOptions
from parasift.judge.pipeline.decide import Outcome, decide, decide_skipped, held_to
from parasift.judge.pipeline.explain import claims_of, explain
from parasift.judge.pipeline.prepare import PreparedPair, SkippedPair, prepare_many
from parasift.judge.registry import LoadedModel, is_named, load_model
from parasift.judge.standard import GlossarySource, Standard
from parasift.judge.store.trained import pair_hashes
from parasift.judge.verdict import Verdict
from parasift.neural.chat.server import named_url
from parasift.neural.chat.usage import Usage
from parasift.neural.compute import Compute
from parasift.text.pair import Pair, as_pair, in_chunks
from parasift.text.sources import Source

# How far `check_many` reads ahead, to have texts of like length to batch.
_CHUNK_PAIRS = 128


class Judge:
    """Judges pairs. Get one from `Judge.load`, and keep it: loading takes about a second."""

    def __init__(
        self, model: LoadedModel, standard: Standard, threshold: float | None = None
    ) -> None:
        """With a `threshold`, or a calibrated model's own, the score alone decides what passes."""
        self._model = model
        self._standard = standard
        self._threshold = threshold
        self.calibration = model.calibration
        """A calibrated model's, as it holds for this parasift's scores."""
        if model.calibration:
            self._standard = model.calibration.standard_for(standard, model.name)
            plain = Judge(replace(model, calibration=None), self._standard)
            self.calibration = in_force(model.calibration, model, plain)
            self._threshold = self.calibration.threshold
        self.model = model.name
        self.task = model.task.name
        self.caveat = model.assessor.caveat
        """What this model can't see, where users should be told."""
        parts = {"parasift": __version__, "model": model.label, "task": self.task}
        if second := model.second:
            parts |= {"second-opinion": second.model.label, "doubt": repr(second.doubt)}
        parts |= self._standard.settings()
        if model.compute.device != "cpu":  # Its arithmetic gives slightly other scores.
            parts["device"] = model.compute.device
        if self._threshold is not None:
            parts["threshold"] = repr(self._threshold)
        self.signature = "|".join(f"{name}:{value}" for name, value in parts.items())
        self.promise = self.calibration.promise if self.calibration else None
        """A calibrated model's promise, in a sentence."""

    @classmethod
    def load(
        cls,
        model: str | os.PathLike[str] = "default",
        *,
        task: str | None = None,
        allow: str | Iterable[str] = (),
        min_rewording: float | None = None,
        max_copied_run: int | None = None,
        glossary: GlossarySource | None = None,
        protect: str | Iterable[str | re.Pattern[str]] = (),
        threads: int | None = None,
        device: str = "cpu",
        **options: Unpack[ModelOptions],
    ) -> "Judge":
        """Load a model by name or from a folder. `task` is `paraphrase`, or a trained model's own.

        `allow` names reasons that are no fault. Less rewording than `min_rewording`, or a copied
        run of more than `max_copied_run` words, is a `near_copy`. `glossary` is a file, or groups
        of terms that mean the same. Whatever `protect`'s patterns match must survive the rewrite.
        An encoder runs on `threads` cores (all that the process may use), or on `device="cuda"`.

        `second_opinion` is a model that decides the claims whose probability lies within `doubt`
        of 0.5. `llm:NAME` is asked at `llm_url`, within the limits `llm_concurrency`,
        `llm_timeout` and `llm_max_calls`.
        """
        standard = Standard.checked(allow, min_rewording, max_copied_run, glossary, protect)
        return cls(load_model(model, task, Compute(threads, device), **options), standard)

    @property
    def usage(self) -> Usage | None:
        """The calls and tokens so far, if it asks a chat model."""
        return self._model.server.meter.read() if self._model.server else None

    def check(
        self,
        source: Source,
        candidate: str,
        *,
        question: str | None = None,
        work_seconds: float | None = None,
    ) -> Verdict:
        """`source` is a text, a list of passages or a record. `question` is never evidence."""
        pair = Pair(source, candidate, question=question, work_seconds=work_seconds)
        return next(self.check_many([pair]))

    def check_many(self, pairs: Iterable[Pair | Sequence[Any]]) -> Iterator[Verdict]:
        """A verdict for each pair, lazily and in order."""
        return starmap(self._verdict, self._outcomes(pairs))

    def check_answered(self, pairs: Iterable[Pair | Sequence[Any]]) -> Iterator[Verdict]:
        """As `check_many`, for scores that a threshold is to rest on: a failed call is an error."""
        for pair, outcome in self._outcomes(pairs):
            failure = next((each for each in outcome.findings if each.is_failure), None)
            if failure and self.usage and self.usage.failures:
                raise ModelError(
                    f'At "{pair.outlines[1].text[:60]}": {failure.message}\nA promise of precision '
                    "needs all of its answers. Mend that or take the row out, and run again: the "
                    "answers so far are in the cache."
                )
            yield self._verdict(pair, outcome)

    def _outcomes(
        self, pairs: Iterable[Pair | Sequence[Any]]
    ) -> Iterator[tuple[PreparedPair | SkippedPair, Outcome]]:
        checked = (as_pair(given, number) for number, given in enumerate(pairs, 1))
        for chunk in in_chunks(checked, _CHUNK_PAIRS):
            assessor, task, standard = self._model.assessor, self._model.task, self._standard
            prepared = prepare_many(chunk, task, standard, assessor.languages)
            ready = [each for each in prepared if isinstance(each, PreparedPair)]
            with self._model.compute.limited():
                assessments = iter(assessor.assess(ready, task, standard) if ready else ())
            for each in prepared:
                if isinstance(each, SkippedPair):
                    yield each, decide_skipped(each, standard, self._threshold)
                else:
                    yield each, decide(each, next(assessments), task, standard)

    def has_seen(self, pairs: Sequence[Pair]) -> NDArray[np.bool_]:
        """Which of the pairs the model is known to have been trained on."""
        return np.isin(pair_hashes(pairs), self._model.assessor.hashes)

    def _verdict(self, pair: PreparedPair | SkippedPair, outcome: Outcome) -> Verdict:
        if self._threshold is not None:
            outcome = held_to(self._threshold, outcome)
        called = "rewrite" if self._model.task.both_ways else "candidate"
        evidence = explain(outcome.findings, *pair.outlines, called=called)
        return Verdict(
            outcome.decision,
            outcome.score,
            outcome.meaning,
            pair.rewording,
            [each.reason for each in evidence],
            evidence,
            self.signature,
            claims_of(outcome.claims, outcome.ruled),
        )


def check(
    source: Source,
    candidate: str,
    *,
    question: str | None = None,
    model: str | os.PathLike[str] = "default",
    task: str | None = None,
    allow: str | Iterable[str] = (),
    min_rewording: float | None = None,
    max_copied_run: int | None = None,
    glossary: GlossarySource | None = None,
    protect: str | Iterable[str | re.Pattern[str]] = (),
    **options: Unpack[ModelOptions],
) -> Verdict:
    """Judge one pair, with the options of `Judge.load`. A named model stays loaded for the next."""
    standard = Standard.checked(allow, min_rewording, max_copied_run, glossary, protect)
    named = is_named(model) and is_named(options.get("second_opinion") or model)
    options["llm_url"] = named_url(options.get("llm_url"))  # The environment's may have changed.
    loaded = (_kept_model if named else load_model)(model, task, **options)
    return Judge(loaded, standard).check(source, candidate, question=question)


_kept_model: Callable[..., LoadedModel] = lru_cache(maxsize=4)(load_model)
