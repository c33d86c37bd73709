"""`parasift.evaluate` and `parasift.calibrate`: the two commands, for labelled rows in Python."""

import os
import re
import warnings
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

from parasift.errors import InputError
from parasift.files.inputs import PathLike
from parasift.files.memory import pairs_in_memory
from parasift.files.pairs import PairFile, open_pairs
from parasift.files.roles import Wanted
from parasift.judge.judge import Judge
from parasift.judge.options import ModelOptions
from parasift.judge.registry import LoadedModel, load_model
from parasift.judge.standard import GlossarySource, Standard
from parasift.judge.store.folders import check_destination
from parasift.learn.calibrate.promise import ScoredSample, uncalibrated
from parasift.learn.calibrate.random_rows import (
    checked_against_filter,
    random_rows_of,
    read_random_rows,
)
from parasift.learn.evaluate.evaluation import Evaluation, evaluate_judge
from parasift.learn.labels import read_labelled
from parasift.neural.compute import Compute
from parasift.reports import scorecard

Rows = PathLike | Iterable[Any]


class Promise:
    """What `calibrate` proved: a threshold, and a `judge` that accepts by it."""

    def __init__(
        self, sample: ScoredSample, model: LoadedModel, standard: Standard, precision: float
    ) -> None:
        """`model` and `standard` are those that scored the sample."""
        self.sample = sample
        self.calibration = sample.calibration(model, standard, precision)
        self.judge = Judge(replace(model, calibration=self.calibration), standard)
        self.precision, self.confidence = precision, sample.confidence
        self.threshold = self.calibration.threshold
        self.recall = self.calibration.sample.recall
        """The share of the sample's good rows that the threshold keeps."""
        origins = model.origin, model.second.model.origin if model.second else None
        self._wrapped, self._second = (each if isinstance(each, Path) else None for each in origins)

    def __str__(self) -> str:
        return self.calibration.promise

    def __repr__(self) -> str:
        return (
            f"Promise(precision={self.precision}, confidence={self.confidence}, "
            f"threshold={self.threshold}, recall={self.recall:.3f})"
        )

    @cached_property
    def page(self) -> str:
        """The report, in HTML."""
        from parasift.reports.calibration import calibration_page  # It imports Matplotlib.

        return calibration_page(self.calibration, self.sample, self.judge.signature)

    def save(self, folder: PathLike) -> None:
        """Write a model folder, which `Judge.load` and `--model` take."""
        self.calibration.save(Path(folder).expanduser(), self._wrapped, self.page, self._second)

    def to_dict(self) -> dict[str, Any]:
        return {
            "promise": str(self),
            "precision": self.precision,
            "confidence": self.confidence,
            "threshold": self.threshold,
            "recall": self.recall,
            "sample": asdict(self.calibration.sample),
            "warnings": list(self.sample.found.warnings),
            "signature": self.judge.signature,
        }


def evaluate(
    rows: Rows,
    model: PathLike | Judge = "default",
    *,
    label: str | None = None,
    group: str | None = None,
    precision: float = 0.95,
    source: str | None = None,
    candidate: str | None = None,
    question: str | None = None,
    **options: Any,
) -> Evaluation:
    """How well a judge, or the model that `Judge.load` gives for `options`, matches labels.

    `rows` is a file, a pandas, Polars or Arrow table, or rows that are each a mapping or
    `(source, candidate, label)`. `label` to `question` are as for `parasift evaluate`.
    """
    if not 0 < precision <= 1:
        raise InputError(f"The precision must be above 0 and at most 1, not {precision!r}.")
    if isinstance(model, Judge) and options:
        raise InputError(f"A judge has its settings already. Give {min(options)} to Judge.load.")
    with _opened(rows, source=source, candidate=candidate, question=question) as pairs:
        labelled = read_labelled(pairs, label=label, group=group)
    judge = model if isinstance(model, Judge) else Judge.load(model, **options)
    evaluation = evaluate_judge(judge, labelled, precision)
    for warning in scorecard.warnings(evaluation):
        warnings.warn(warning, stacklevel=2)
    if (usage := judge.usage) and usage.failures:  # Those rows count as not accepted.
        warnings.warn(str(usage), stacklevel=2)
    return evaluation


def calibrate(
    rows: Rows,
    model: PathLike = "default",
    *,
    precision: float,
    confidence: float = 0.95,
    output: PathLike | None = None,
    label: str | None = None,
    source: str | None = None,
    candidate: str | None = None,
    question: str | None = None,
    task: str | None = None,
    allow: str | Iterable[str] = (),
    min_rewording: float | None = None,
    max_copied_run: int | None = None,
    glossary: GlossarySource | None = None,
    protect: str | Iterable[str | re.Pattern[str]] = (),
    threads: int | None = None,
    device: str = "cpu",
    **options: Unpack[ModelOptions],
) -> Promise:
    """Promise a precision from a labelled random sample, and save the model to `output` if given.

    `rows` is as for `evaluate`, or a file that was labelled in `parasift review`. The options from
    `task` on are those of `Judge.load`. If the labels can't support the promise, an `InputError`
    says what they do support.
    """
    for name, share in (("precision", precision), ("confidence", confidence)):
        if not 0 < share < 1:
            raise InputError(f"The {name} must be above 0 and under 1, as 0.95 is, not {share!r}.")
    if not isinstance(model, str | os.PathLike):
        raise InputError(
            f"calibrate needs a model's name or folder, not a {type(model).__name__}.\n"
            "Give it what you gave to Judge.load."
        )
    if output is not None:
        check_destination(Path(output).expanduser())
    standard = Standard.checked(allow, min_rewording, max_copied_run, glossary, protect)
    loaded = load_model(model, task, Compute(threads, device), **options)
    loaded, standard = uncalibrated(loaded, standard)
    judge = Judge(loaded, standard)
    columns = {"source": source, "candidate": candidate, "question": question}
    if isinstance(rows, str | os.PathLike):
        found = read_random_rows(os.fspath(rows), label, only_kept=False, **columns)
        found = checked_against_filter(found, os.fspath(rows), judge, **columns)
    else:
        found = random_rows_of(pairs_in_memory(rows, Wanted(**columns)), label)
    sample = ScoredSample.of(found, judge, confidence)
    for warning in sample.found.warnings:
        warnings.warn(warning, stacklevel=2)
    promise = Promise(sample, loaded, standard, precision)
    if output is not None:
        promise.save(output)
    return promise


def _opened(rows: Rows, **columns: str | None) -> AbstractContextManager[PairFile]:
    if isinstance(rows, str | os.PathLike):
        return open_pairs(rows, **columns)
    return nullcontext(pairs_in_memory(rows, Wanted(**columns)))
