"""From a fitted scikit-learn pipeline to the plain arrays that a model folder stores."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import logit
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC, OneClassSVM
from sklearn.tree import DecisionTreeClassifier

from parasift.judge.predictors import WEIGHTINGS, Floats, Predictor


def export(
    pipeline: Pipeline, features: Floats, labels: NDArray[np.bool_], *, weighting: str
) -> Predictor:
    """The predictor that decides as `pipeline` does, given the rows that it was fitted on."""
    imputer, scaler, model = (step for _, step in pipeline.steps)
    formula, arrays = _formula(model, pipeline[:-1].transform(features), labels, weighting)
    arrays |= {"fill": imputer.statistics_, "scale": scaler.scale_, "shift": scaler.min_}
    return Predictor(formula, {name: np.ascontiguousarray(value) for name, value in arrays.items()})


def _formula(
    model: Any, scaled: Floats, labels: NDArray[np.bool_], weighting: str
) -> tuple[str, dict[str, Any]]:
    match model:
        case DummyClassifier():
            return "linear", {"weights": np.zeros(scaled.shape[1]), "bias": logit(labels.mean())}
        case LogisticRegression():
            return "linear", {"weights": model.coef_[0], "bias": model.intercept_}
        case LinearSVC():
            slope = _slope(model.decision_function(scaled), labels)
            return "linear", {"weights": slope * model.coef_[0], "bias": slope * model.intercept_}
        case GaussianNB():
            return "gaussians", {
                "means": model.theta_,
                "variances": np.maximum(model.var_, 1e-12),  # 0 if no feature varies
                "priors": model.class_prior_,
            }
        case DecisionTreeClassifier():
            return "tree", _joined([model.tree_]) | {"value": model.tree_.value[:, 0, 1]}
        case GradientBoostingClassifier():
            trees = [stage.tree_ for stage in model.estimators_[:, 0]]
            values = np.concatenate([tree.value[:, 0, 0] for tree in trees])
            return "boosted-trees", _joined(trees) | {
                "value": model.learning_rate * values,
                "bias": logit(labels.mean()),
            }
        case KNeighborsClassifier():
            return "neighbours", {
                "points": scaled.T.astype(np.float32),
                "good": labels,
                "k": model.n_neighbors,
                "weighting": list(WEIGHTINGS).index(weighting),
            }
        case OneClassSVM():
            slope = _slope(model.decision_function(scaled), labels)
            spread = scaled.shape[1] * scaled[labels].var()
            return "kernel", {
                "points": model.support_vectors_.T,
                "gamma": 1 / spread if spread else 1.0,  # scikit-learn's gamma="scale"
                "weights": slope * model.dual_coef_[0],
                "bias": slope * model.intercept_,
            }
    raise TypeError(f"no formula for {type(model).__name__}")


def _slope(margins: Floats, labels: NDArray[np.bool_]) -> float:
    """Platt's scaling with no intercept, so that a margin of 0 stays the cut, at 0.5."""
    good, bad = labels.sum(), (~labels).sum()
    targets = np.where(labels, (good + 1) / (good + 2), 1 / (bad + 2))
    unit = float(np.abs(margins).mean()) or 1.0

    def loss(slope: float) -> float:
        logits = slope * margins / unit
        return float((np.logaddexp(0, logits) - targets * logits).sum())

    return float(minimize_scalar(loss, bounds=(0.01, 50), method="bounded").x) / unit


def _joined(trees: list[Any]) -> dict[str, Any]:
    """The trees' nodes in one table, in which a leaf is its own child."""
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])], dtype=np.int32)
    nodes: dict[str, list[NDArray[Any]]] = {"left": [], "right": [], "feature": [], "cut": []}
    for root, tree in zip(roots, trees, strict=True):
        leaf, own = tree.children_left < 0, np.arange(tree.node_count)
        nodes["left"].append((root + np.where(leaf, own, tree.children_left)).astype(np.int32))
        nodes["right"].append((root + np.where(leaf, own, tree.children_right)).astype(np.int32))
        nodes["feature"].append(np.where(leaf, 0, tree.feature).astype(np.int32))
        nodes["cut"].append(tree.threshold)
    table = {name: np.concatenate(parts) for name, parts in nodes.items()}
    return {**table, "roots": roots, "depth": max(tree.max_depth for tree in trees)}
