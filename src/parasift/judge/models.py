"""Finding a model by its name or folder."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from parasift.errors import InputError, ModelError
from parasift.judge.checks.slots import check_slots
from parasift.judge.claims import assess_claims
from parasift.judge.comparison import Comparison
from parasift.judge.findings import Assessment, Finding
from parasift.judge.folders import SHIPPED, TrainedModel
from parasift.judge.overlap import Overlap
from parasift.judge.standard import Standard
from parasift.judge.support import SupportModel
from parasift.judge.tasks import Task, find_task
from parasift.neural.published import FILES, NLI_XSMALL, FolderModel

MODEL_NAMES = ("default", "lexical", *SHIPPED)
ADAPTER = Path(__file__).parent / "shipped" / "default" / "paraphrase.safetensors"


@dataclass(frozen=True)
class LoadedModel:
    name: str
    """As the user gave it."""
    task: Task
    answerer: SupportModel | TrainedModel

    @property
    def label(self) -> str:
        """For a signature: the same wherever a folder lies."""
        return f"{self.name if self.name in MODEL_NAMES else 'folder'}@{self.answerer.digest[:12]}"

    @property
    def trained(self) -> TrainedModel | None:
        return self.answerer if isinstance(self.answerer, TrainedModel) else None

    @property
    def caveat(self) -> str | None:
        return None if isinstance(self.answerer, TrainedModel) else self.answerer.caveat

    def assess(self, comparisons: Sequence[Comparison], standard: Standard) -> list[Assessment]:
        if not isinstance(self.answerer, TrainedModel):
            return assess_claims(comparisons, self.answerer, self.task, standard.allow)
        scores = self.answerer.probabilities([each.pair for each in comparisons]).tolist()
        return [
            _classified(comparison, score, self.answerer.threshold, self.task, standard)
            for comparison, score in zip(comparisons, scores, strict=True)
        ]


def _classified(
    comparison: Comparison, score: float, threshold: float, task: Task, standard: Standard
) -> Assessment:
    """A classifier gives a probability and no cause, so all its rejections are `uncertain`."""
    findings = []
    if score < threshold:
        message = f"The trained model gives {score:.2f}, under its threshold of {threshold:g}."
        findings.append(Finding("uncertain", message=message))
    if standard.protect:
        source, candidate = (reading.whole for reading in comparison.readings)
        findings += check_slots(source, candidate, may_omit=not task.both_ways)
    return Assessment(
        score, score, [each for each in findings if each.reason not in standard.allow]
    )


def load_model(model: str | os.PathLike[str], task: str | None) -> LoadedModel:
    """A string is a name first, so write `./default` for a folder that is called so."""
    name = os.fspath(model)
    named = isinstance(model, str) and name in MODEL_NAMES
    folder = SHIPPED.get(name) if named else Path(name).expanduser()
    asked = find_task(task) if task else None
    if folder and not (name and folder.is_dir()):
        raise ModelError(
            f"There is no model called {name!r}, and no such folder.\n"
            f"Give one of {', '.join(MODEL_NAMES)}, or a model folder."
        )

    if folder and not any((folder / each).exists() for each in FILES):
        trained = TrainedModel.load(folder)
        if asked and asked.name != trained.task:
            raise InputError(
                f"The model {name} was trained for the task {trained.task}, not {asked.name}.\n"
                "Leave out --task, or choose another model."
            )
        return LoadedModel(name, find_task(trained.task), trained)

    asked = asked or find_task("paraphrase")
    base = FolderModel(folder) if folder else {"default": NLI_XSMALL}.get(name)
    # A folder with the very weights that the adapter was trained on stands in for `default`.
    adaptable = base is not None and base.digest == NLI_XSMALL.digest
    tasks = ["paraphrase", "faithful", *(["gist"] if adaptable else [])]
    if asked.name not in tasks:
        raise InputError(
            f"The model {name} answers the tasks {', '.join(tasks)}; not {asked.name}.\n"
            "For gist use --model default, and for crowd --model burrows2013, or train your own."
        )
    if base is None:
        return LoadedModel(name, asked, Overlap())
    from parasift.judge.entailment import Entailment

    adapter = ADAPTER if adaptable and asked.both_ways else None
    return LoadedModel(name, asked, Entailment(base, adapter))
