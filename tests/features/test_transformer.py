import numpy as np
import pyarrow as pa
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from parasift import Pair
from parasift.errors import InputError
from parasift.features.sets import feature_names
from parasift.features.transformer import PairFeatures

ROWS = [("a b c d", "a b c x"), ("a b c d", "w x y z"), ("a b", None)]


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [list(row) for row in ROWS],
        [Pair(source, candidate or "") for source, candidate in ROWS],
        np.array([*ROWS[:2], ("a b", np.nan)], dtype=object),
        np.array([*ROWS[:2], ("a b", "")]),
        pa.table(list(zip(*ROWS, strict=True)), names=["before", "after"]),
    ],
    ids=["tuples", "lists", "pairs", "objects", "strings", "frame"],
)
def test_each_kind_of_input(rows):
    assert PairFeatures(["edit_similarity"]).fit_transform(rows).tolist() == [[0.75], [0], [0]]


def test_clone_keeps_the_settings():
    copy = clone(PairFeatures(["bleu", "sumo"]))
    assert copy.get_params() == {"features": ["bleu", "sumo"]}
    assert copy.get_feature_names_out().tolist() == ["bleu", "sumo"]


def test_in_a_pipeline_and_a_search():
    rows = [(f"a b c {n}", f"a b {end}") for n in range(6) for end in (f"c {n}", "x y")]
    pipeline = make_pipeline(PairFeatures(), StandardScaler(), LogisticRegression())
    grid = {"pairfeatures__features": [["length_ratio"], "burrows2013"]}
    search = GridSearchCV(pipeline, grid, cv=3).fit(rows, [1, 0] * 6)
    assert search.cv_results_["mean_test_score"].tolist() == [0.5, 1]
    names = search.best_estimator_[:-1].get_feature_names_out()
    assert names.tolist() == feature_names("burrows2013")


@pytest.mark.parametrize("rows", [["ab"], [("a", "b", "c")], [("a", 1)], [None]])
def test_what_is_no_pair_is_refused(rows):
    with pytest.raises(InputError, match="Row 0"):
        PairFeatures().transform(rows)


def test_fit_refuses_an_unknown_set():
    with pytest.raises(InputError, match="no feature set"):
        PairFeatures("wan").fit(ROWS)
