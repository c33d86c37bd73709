"""Teaching one of our neural models a user's standard, from their labelled rows."""

import hashlib
import random
import shutil
from collections import Counter
from dataclasses import asdict, dataclass, replace
from importlib import import_module
from pathlib import Path

import numpy as np

from parasift import __version__
from parasift.assets import cache_root
from parasift.errors import InputError, MissingExtraError
from parasift.judge.pipeline.combine import shipped_combiners
from parasift.judge.pipeline.prepare import PreparedPair, prepare
from parasift.judge.pipeline.score import ClaimAssessor
from parasift.judge.scorers.adapters import ADAPTERS, Adapter, seen_by_adapters
from parasift.judge.scorers.named import kinds_of
from parasift.judge.scorers.scorer import kind_of_pair
from parasift.judge.scorers.trees.crowd_features import CrowdFeatures
from parasift.judge.store.finetuned import FinetunedModel
from parasift.judge.store.trained import pair_hashes
from parasift.judge.tasks import Task
from parasift.learn.classifiers.cross_validation import assign_folds
from parasift.learn.classifiers.crowd import crowd_model, crowd_rows
from parasift.learn.classifiers.training import check_learnable
from parasift.learn.finetune.examples import Example, in_turns
from parasift.learn.finetune.examples_from_labels import examples_of, wrong_spans
from parasift.learn.labels import Labelled
from parasift.learn.progress import Watch
from parasift.neural.compute import ALL_CORES, Compute

_LEARNING_RATE = 4e-4
_BATCH = 8
_LOWEST_LAYER = 6
_STARTS = ("default", "fast", "accurate")


def hold_out(rows: Labelled, folds: int, seed: int) -> tuple[Labelled, Labelled]:
    """The rows to learn from, and one fold to measure on. With no groups, each source is one."""
    sources = [" ".join(pair.source.casefold().split()) for pair in rows.pairs]
    groups = rows.groups or (sources if len(set(sources)) >= 2 * folds else None)
    try:
        held = assign_folds(rows.labels, folds, groups=groups, seed=seed) == 0
    except InputError as error:
        raise InputError(f"{rows.name}: {error}") from error
    return rows.where(~held), rows.where(held)


@dataclass(frozen=True)
class Tuning:
    """`start` is the named model to begin from."""

    start: str
    task: Task
    epochs: float
    seed: int
    compute: Compute = ALL_CORES

    def __post_init__(self) -> None:
        if self.start not in _STARTS:
            raise InputError(
                f"--finetune can't start from {self.start}.\n"
                f"Give --model one of {', '.join(_STARTS)}."
            )
        if self.task.name != "crowd":
            try:
                import_module("torch")
            except ImportError as error:
                raise MissingExtraError("train --finetune", "finetune") from error

    def write(self, rows: Labelled, folder: Path, track: Watch) -> None:
        """Learn from all the rows. Stopped and run again, it carries on from its checkpoint."""
        check_learnable(rows)
        if self.task.name == "crowd":
            self._write_trees(rows, folder, track)
            return
        place = hashlib.sha256(bytes(folder.resolve())).hexdigest()[:16]
        checkpoints = cache_root() / "checkpoints" / place
        self._adapted(rows, checkpoints, track).save(folder)
        shutil.rmtree(checkpoints, ignore_errors=True)

    def _adapted(self, rows: Labelled, checkpoints: Path, track: Watch) -> FinetunedModel:
        from parasift.learn.finetune.trainer import Finetuning, Schedule

        task = self.task
        prepared = [prepare(pair, task) for pair in rows.pairs]
        ready = {at: pair for at, pair in enumerate(prepared) if isinstance(pair, PreparedPair)}
        if not ready:
            raise _nothing_to_learn(rows)
        adapter = self._adapter(list(ready.values()))
        start = ClaimAssessor(adapter.scorer(self.compute))
        examples: list[Example] = []
        for at, pair in track(ready.items(), "Reading", len(ready)):
            wrong = wrong_spans(rows.spans and rows.spans[at], pair.pair.candidate, rows.places[at])
            examples += examples_of(pair, bool(rows.labels[at]), wrong, task, start)
        if not examples:
            raise _nothing_to_learn(rows)
        turns = in_turns(examples, self.epochs, random.Random(self.seed), lambda _: task.both_ways)
        schedule = Schedule(_BATCH, _LEARNING_RATE, seed=self.seed, lowest_layer=_LOWEST_LAYER)
        run = Finetuning(adapter.base, adapter.weights(), turns, schedule, checkpoints)
        label = f"Fine-tuning on the {run.device_name}"
        if run.done:
            label += f", resumed after step {run.done:,} of {run.steps:,}"
        for _ in track(run.train(), label, run.steps - run.done):
            pass
        record = {
            "file": Path(rows.name).name,
            "rows": len(rows.labels),
            "good_rows": int(rows.labels.sum()),
            "start": self.start,
            "epochs": self.epochs,
            "seed": self.seed,
            "parasift": __version__,
        }
        shipped = shipped_combiners(adapter.name)
        combiners = {kind: asdict(shipped[kind]) for kind in kinds_of(task)}
        hashes = np.union1d(pair_hashes(rows.pairs), seen_by_adapters())
        return FinetunedModel(task.name, adapter.base, run.adapter(), record, hashes, combiners)

    def _adapter(self, pairs: list[PreparedPair]) -> Adapter:
        """That of the size which the starting model would use for most of the pairs."""
        [(kind, _)] = Counter(kind_of_pair(pair, self.task) for pair in pairs).most_common(1)
        is_small = self.start == "fast" or (
            self.start == "default" and kind in ("sentences", "gist")
        )
        return ADAPTERS["small" if is_small else "base"]

    def _write_trees(self, rows: Labelled, folder: Path, track: Watch) -> None:
        features = CrowdFeatures()
        matrix, asked = crowd_rows(features, track(rows.pairs, "Reading", len(rows.pairs)))
        labels = rows.labels[asked]
        if len(set(labels)) < 2:
            raise _nothing_to_learn(rows)
        model = crowd_model(features, matrix[asked], labels, rows.pairs, Path(rows.name).name)
        replace(model, strict=self.start).save(folder)


def _nothing_to_learn(rows: Labelled) -> InputError:
    return InputError(
        f"{rows.name}: leaves too little to learn from, as fixed rules settle its rows: blanks, "
        "copies and other languages.\nLabel rewrites whose meaning is in question."
    )
