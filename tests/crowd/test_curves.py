import pytest

from parasift.crowd.cost import OperatingPoint
from parasift.crowd.curves import read_curve
from parasift.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "curve.csv").write_text(text, encoding="utf-8")
        return read_curve(tmp_path / "curve.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "precision,recall\n1,0\n0.98,0.5\n0.96,0.6\n0.9,0.8\n",
        "Recall;Precision\n0,8;0,9\n0,6;0,96\n0,5;0,98\n",
        "precision\trecall\tthreshold\n98%\t50%\tinf\n96 %\t60 %\t\n",
        '[{"precision": 0.96, "recall": 0.6}]',
    ],
)
def test_the_point_of_most_recall_at_the_precision(read, text):
    assert read(text).at_precision(0.95, good_share=0.5) == OperatingPoint(0.96, 0.6)


def test_poorer_work_needs_a_higher_threshold(read):
    curve = read("threshold,precision,recall,good_share\n0.9,0.99,0.3,0.5\n0.7,0.96,0.6,0.5\n")
    assert curve.at_precision(0.95, good_share=0.5).threshold == 0.7
    assert curve.at_precision(0.95, good_share=0.2).threshold == 0.9


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p,r\n0.9,0.5\n", "no column 'precision'.*\nGive a table with the columns precision"),
        ("precision,recall\n", "has no rows"),
        ("precision,recall\n0.9,0.5\n95,0.4\n", "line 3: the precision '95' is not a share"),
        ("precision,recall\n0.9,\n", "line 2: lacks its precision or recall"),
        ("precision,recall\n0.9,0.5\n", "no threshold reaches precision 0.95; the best is 0.9"),
    ],
)
def test_a_curve_that_cannot_serve_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text).at_precision(0.95, good_share=0.5)
