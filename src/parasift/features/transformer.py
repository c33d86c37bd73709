"""The features as a scikit-learn step."""

import math
from collections.abc import Iterable, Iterator, Sequence
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from parasift.errors import InputError
from parasift.features.sets import compute, feature_names
from parasift.text.pair import Pair


class PairFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn pairs of texts into the columns of a named set, or of a list of features.

    A row is a `Pair`, or a source and a candidate: in a tuple, or in an array or data frame of two
    columns. A missing text (None or NaN) is an empty one. There is nothing to learn, so `fit` only
    checks the set's name.
    """

    def __init__(self, features: str | Sequence[str] = "burrows2013") -> None:
        self.features = features

    def fit(self, X: Iterable[Any], y: object = None) -> Self:
        compute(self._names(), [])
        return self

    def transform(self, X: Iterable[Any]) -> NDArray[np.float64]:
        return compute(self._names(), _pairs(X))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        return np.array(self._names(), dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = True
        return tags

    def _names(self) -> list[str]:
        if isinstance(self.features, str):
            return feature_names(self.features)
        return list(self.features)


def _pairs(rows: Iterable[Any]) -> Iterator[Pair]:
    if hasattr(rows, "columns"):  # iterating over a data frame doesn't give its rows
        rows = np.asarray(rows, dtype=object)
    for number, row in enumerate(rows):
        if isinstance(row, Pair):
            yield row
        elif isinstance(row, Sequence | np.ndarray) and not isinstance(row, str) and len(row) == 2:
            yield Pair(_text(row[0], number), _text(row[1], number))
        else:
            raise InputError(
                f"Row {number} is no pair of texts: {repr(row)[:80]}\n"
                "Give Pairs, (source, candidate) tuples, or an array or frame of two columns."
            )


def _text(value: object, number: int) -> str:
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, Real) and math.isnan(value)):
        return ""
    raise InputError(
        f"Row {number} holds {repr(value)[:80]}, which is no text.\n"
        "Give the source and candidate columns only, as strings."
    )
