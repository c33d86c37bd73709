"""The named sets of features, and computing any list of features for many pairs."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from parasift.errors import InputError
from parasift.features import aids, burrows, wan
from parasift.text.pair import Pair
from parasift.text.parses import parse

_WAN = wan.Features._fields
_METRICS = burrows.Metrics._fields
_AIDS = aids.Aids._fields
_PAIRS_AT_ONCE = 256

FEATURE_SETS: dict[str, tuple[str, ...]] = {
    "wan2006": _WAN,
    "wan2006-best": wan.numbered(1, 2, *range(5, 18)),
    "burrows2013": _METRICS,
    "aids": _AIDS,
    "burrows2013+aids": _METRICS + _AIDS,
    "all": _WAN + _METRICS + _AIDS,
}


def feature_names(feature_set: str) -> list[str]:
    if feature_set not in FEATURE_SETS:
        raise InputError(
            f"There is no feature set '{feature_set}'.\nChoose from: {', '.join(FEATURE_SETS)}"
        )
    return list(FEATURE_SETS[feature_set])


def compute(names: Sequence[str], pairs: Iterable[Pair]) -> NDArray[np.float64]:
    """A row for each pair and a column for each name. Only a missing work time gives NaN.

    Texts are parsed only for Wan's features, which need the `syntax` extra.
    """
    if unknown := [name for name in names if name not in FEATURE_SETS["all"]]:
        raise InputError(
            f"There is no feature '{unknown[0]}'.\nChoose from: {', '.join(FEATURE_SETS['all'])}"
        )
    blocks = [np.empty((0, len(names)))]
    remaining = iter(pairs)
    while batch := list(islice(remaining, _PAIRS_AT_ONCE)):
        blocks.append(_compute_batch(names, batch))
    return np.concatenate(blocks)


def _compute_batch(names: Sequence[str], pairs: list[Pair]) -> NDArray[np.float64]:
    wanted = set(names)
    fields: list[str] = []
    families: list[Sequence[tuple[float, ...]]] = [[()] * len(pairs)]
    if not wanted.isdisjoint(_WAN):
        parses = parse([text for pair in pairs for text in (pair.source, pair.candidate)])
        fields += _WAN
        families.append(list(map(wan.features, parses[::2], parses[1::2])))
    if not wanted.isdisjoint(_METRICS + _AIDS):
        sources = [burrows.words(pair.source) for pair in pairs]
        candidates = [burrows.words(pair.candidate) for pair in pairs]
        if not wanted.isdisjoint(_METRICS):
            fields += _METRICS
            families.append(list(map(burrows.metrics, sources, candidates)))
        if not wanted.isdisjoint(_AIDS):
            times = [pair.work_seconds for pair in pairs]
            fields += _AIDS
            families.append(list(map(aids.aids, sources, candidates, times)))
    table = np.hstack(families, dtype=np.float64)
    return table[:, [fields.index(name) for name in names]]
