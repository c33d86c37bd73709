import json
import os
import subprocess
import sys
from copy import deepcopy

import datasets
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from datasets.fingerprint import Hasher

from parasift import Judge
from parasift.batch.sifter import Sifter, _loaded, check_frame
from parasift.errors import InputError

ADDED = ["decision", "score", "meaning", "rewording", "reasons"]


@pytest.fixture(scope="module")
def rows(make_rows):
    """The first have no reasons."""
    judge, rows = Judge.load("lexical"), make_rows(25, every=1)
    verdicts = [judge.check(row["source"], row["candidate"]).to_dict() for row in rows]
    rows = [row | {name: v[name] for name in ADDED} for row, v in zip(rows, verdicts, strict=True)]
    rows.sort(key=lambda row: len(row["reasons"]))
    assert rows[2]["reasons"] == []
    return rows


@pytest.fixture(scope="module")
def given(rows):
    return [{name: row[name] for name in row if name not in ADDED} for row in rows]


def test_a_frame_keeps_its_index_and_columns(rows, given):
    frame = pd.DataFrame(given, index=pd.Index([7, 7, *range(23)], name="key"))
    frame["tag"] = pd.Categorical(["a"] * 25)
    before = frame.copy()
    judged = check_frame(frame, "lexical", jobs=2)
    pd.testing.assert_frame_equal(frame, before)
    pd.testing.assert_frame_equal(judged.drop(columns=ADDED), before)
    assert judged.drop(columns="tag").to_dict("records") == rows
    assert check_frame(frame[:0], "lexical").dtypes.equals(judged.dtypes)


@pytest.mark.parametrize("kind", [object, "str", "string", "category", pd.ArrowDtype(pa.string())])
def test_a_missing_text_is_empty(kind):
    texts = pd.Series([None, np.nan, pd.NA, "It rains."], dtype=object).astype(kind)
    judged = check_frame(pd.DataFrame({"Original": "It rains.", "Rewrite": texts}), "lexical")
    assert judged["reasons"].tolist() == [["empty"]] * 3 + [["copy"]]


def test_columns_are_found_and_named_as_by_filter():
    copy = ["It is raining."] * 2
    assert check_frame(pd.DataFrame([copy]), "lexical")["reasons"][0] == ["copy"]
    frame = pd.DataFrame([[*copy, 1, {"text": "It is raining."}]], columns=["a", "b", "Score", "c"])
    with pytest.raises(InputError, match=r"Name them: source='c.text' candidate='a'"):
        check_frame(frame, "lexical", prefix="p_")
    with pytest.raises(InputError, match=r"prefix='sift_', or drop the old with replace=True"):
        check_frame(frame, "lexical", source="a", candidate="b")
    judged = check_frame(
        frame, "lexical", source="a", candidate="c.text", replace=True, evidence=True
    )
    assert list(judged) == ["a", "b", "c", *ADDED, "evidence"]
    assert json.loads(judged["evidence"][0])[0]["reason"] == "copy"


def test_work_time_reaches_the_judge(given):
    frame = pd.DataFrame(given[:1] * 2).assign(WorkTimeInSeconds=[2, None])
    check = Judge.load("lexical", task="crowd").check
    texts = given[0]["source"], given[0]["candidate"]
    scores = [check(*texts, work_seconds=seconds).score for seconds in (2, None)]
    assert check_frame(frame, "lexical", task="crowd")["score"].tolist() == scores


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        ({"source": "It rains.", "candidate": ["It pours."]}, "holds a list"),
        ({"source": ["It rains."], "candidate": []}, "differ in length"),
        (["It rains.", "It pours."], "Give a pandas or Polars frame"),
    ],
)
def test_what_is_no_batch_is_refused(batch, message):
    with pytest.raises(InputError, match=message):
        Sifter("lexical")(batch)


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        (None, {}),
        (None, {"batched": True}),
        (None, {"num_proc": 2}),
        (None, {"batched": True, "num_proc": 2}),
        *((shape, {"batched": True}) for shape in ("arrow", "pandas", "numpy")),
    ],
)
def test_a_dataset_gets_one_schema_though_its_first_rows_have_no_reasons(
    shape, options, rows, given
):
    data = datasets.Dataset.from_list(given).with_format(shape)
    judged = data.map(Sifter("lexical"), batch_size=2, writer_batch_size=2, **options)
    assert judged.with_format(None).to_list() == rows
    assert judged.features["reasons"] == datasets.List(datasets.Value("string"))


@pytest.mark.parametrize("batched", [False, True])
def test_a_streamed_dataset_is_judged(batched, rows, given):
    stream = datasets.Dataset.from_list(given).to_iterable_dataset()
    assert list(stream.map(Sifter("lexical"), batched=batched)) == rows


def test_the_default_model_works_in_forked_processes(given):
    data, sifter = datasets.Dataset.from_list(given[:4]), Sifter()
    alone = data.map(sifter, batched=True)
    assert data.map(sifter, batched=True, num_proc=2).to_list() == alone.to_list()


def test_the_copies_that_reach_a_process_load_the_model_once(given):
    sifter, before = Sifter("lexical", min_rewording=0.123), _loaded.cache_info().misses
    assert [deepcopy(sifter)(row) for row in given[:3]] == list(map(sifter, given[:3]))
    assert _loaded.cache_info().misses == before + 1


def test_the_fingerprint_follows_the_settings_alone(given):
    sifter = Sifter("lexical", allow=["name", "number", "adds"])
    fingerprint = Hasher.hash(sifter)
    sifter(given[0])
    assert Hasher.hash(sifter) == fingerprint != Hasher.hash(Sifter("lexical"))
    code = (
        "from parasift import Sifter\n"
        "print(Sifter('lexical', allow='adds,number,name').__getstate__())"
    )
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed.strip() == sifter.__getstate__()


@pytest.mark.parametrize("count", [0, 2])
def test_polars_and_arrow_come_back_as_they_came(count):
    cells = {"n": [1, None], "source": ["It rains."] * 2, "candidate": ["It rains.", None]}
    table = pa.table(cells)[:count]
    frame = pl.from_arrow(table)
    expected = check_frame(table, "lexical")
    assert expected["reasons"].to_pylist() == [["copy"], ["empty"]][:count]
    for given in (frame, frame.lazy(), pa.record_batch(cells)[:count]):
        judged = check_frame(given, "lexical")
        assert type(judged) is type(given)
        judged = judged.collect() if isinstance(judged, pl.LazyFrame) else pl.DataFrame(judged)
        assert (judged.schema, judged.rows()) == (
            pl.from_arrow(expected).schema,
            pl.from_arrow(expected).rows(),
        )
