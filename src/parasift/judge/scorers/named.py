"""Which adapter reads which kind of pair, for each of our models."""

from collections.abc import Mapping
from functools import cache

from parasift.judge.scorers.adapters import ADAPTERS
from parasift.judge.scorers.cascade import Cascade, Router
from parasift.judge.scorers.encoded import EncoderScorer
from parasift.judge.scorers.scorer import Scorer
from parasift.judge.tasks import Task
from parasift.neural import published
from parasift.neural.compute import Compute
from parasift.neural.published import FolderModel

Routes = Mapping[str, tuple[str, ...]]


def _routes(
    sentences: str, passages: str, faithful: str, gist: str, others: str | None = None
) -> Routes:
    """Where two adapters are named, the second reads the claims that the first is unsure of."""
    named = {"sentences": sentences, "passages": passages, "faithful": faithful, "gist": gist}
    return {
        kind: tuple(names.split()) for kind, names in (named | {"others": others or ""}).items()
    }


ROUTES = {
    "default": _routes("small", "base", "base", "small-gist", "multilingual"),
    "fast": _routes("small", "small", "small", "small-gist"),
    "accurate": _routes(
        "small large", "base large", "base large", "small-gist base-gist", "multilingual"
    ),
    "multilingual": _routes(*["multilingual"] * 5),
}
# What a user's copy of a published model gets, if we have adapters or combiners for it.
_OF_COPIES = {
    published.NLI_XSMALL: ROUTES["fast"],
    published.NLI_BASE: _routes(*["base-gist"] * 4),
    published.ZEROSHOT_BASE: _routes(*["base"] * 4),
    published.NLI_LARGE: _routes(*["large"] * 4),
    published.NLI_MULTILINGUAL: ROUTES["multilingual"],
}
# A second adapter reads the claims whose log-odds lie nearer to 0 than this, and has this say.
_DOUBT, _SAY = 3.0, 0.7


def routes_of_copy(copy: FolderModel) -> Routes | None:
    return next((each for base, each in _OF_COPIES.items() if base.digest == copy.digest), None)


def kinds_of(task: Task) -> list[str]:
    """The kinds of pair that the task has, the commonest first."""
    if not task.strict:
        return ["gist"]
    return ["sentences", "passages"] if task.both_ways else ["faithful"]


def routed(routes: Routes, task: Task, compute: Compute, copy: FolderModel | None = None) -> Scorer:
    """The first encoder is loaded at once, so that a missing download stops a run at its start."""

    @cache
    def named(name: str) -> EncoderScorer:
        return ADAPTERS[name].scorer(compute, copy)

    def scorer(first: str, second: str | None = None) -> Scorer:
        return (
            Cascade(named(first), named(second), doubt=_DOUBT, say=_SAY) if second else named(first)
        )

    english = {kind: scorer(*routes[kind]) for kind in kinds_of(task)}
    named(routes[kinds_of(task)[0]][0]).encoder  # noqa: B018
    return Router(english, scorer(*routes["others"]) if routes["others"] else None)
