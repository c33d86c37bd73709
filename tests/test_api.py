import pandas as pd
import pyarrow as pa
import pytest

import parasift
from parasift.errors import InputError


def rewrite(number, told):
    source = f"The driver took {number} lamps to the school on Monday."
    return source, f"On Monday the school received {told} lamps by road.", int(number == told)


ROWS = [rewrite(number, number + (number % 4 == 0)) for number in range(100, 180)]
FRAME = pd.DataFrame(ROWS, columns=["source", "candidate", "label"])


def test_evaluate_gives_the_same_figures_for_each_way_to_hold_rows(tmp_path):
    judge = parasift.Judge.load("lexical")
    FRAME.to_csv(tmp_path / "rows.csv", index=False)
    ways = [tmp_path / "rows.csv", iter(ROWS), FRAME, pa.table(FRAME), FRAME.to_dict("list")]
    for rows in [*ways, FRAME.to_dict("records")]:
        result = parasift.evaluate(rows, judge)
        assert (result.auc, result.precision, result.to_dict()["rows"]) == (1, 1, 80)


def test_evaluate_takes_columns_and_settings_and_skips_a_missing_label():
    frame = FRAME.set_axis(["a", "b", "ok"], axis=1).astype({"ok": "Int64"})
    frame.loc[0, "ok"] = None
    names = {"source": "a", "candidate": "b", "label": "ok"}
    result = parasift.evaluate(frame, "lexical", **names, allow="number")
    assert (len(result.rows.labels), result.rows.unlabelled) == (79, 1)
    assert "allow:number" in result.to_dict()["signature"]


def test_calibrate_gives_a_judge_and_saves_it(tmp_path):
    promise = parasift.calibrate(ROWS, "lexical", precision=0.9, output=tmp_path / "model")
    assert "at least 90%" in str(promise)
    assert (promise.recall, parasift.evaluate(ROWS, promise.judge).accuracy) == (1, 1)
    assert parasift.Judge.load(tmp_path / "model").signature == promise.judge.signature


def test_calibrate_warns_and_refuses_as_the_command_does():
    with pytest.warns(UserWarning, match="repeat an earlier pair"):
        parasift.calibrate(ROWS * 2, "lexical", precision=0.9)
    with pytest.raises(InputError, match="80 labels can't support"):
        parasift.calibrate(ROWS, "lexical", precision=0.99)
    with pytest.raises(InputError, match="name or folder, not a Judge"):
        parasift.calibrate(ROWS, parasift.Judge.load("lexical"), precision=0.9)
    with pytest.raises(InputError, match="under 1"):
        parasift.calibrate(ROWS, "lexical", precision=95)
    with pytest.raises(InputError, match=r"row 1: is \('a', 'b'\)"):
        parasift.evaluate([("a", "b")], "lexical")
