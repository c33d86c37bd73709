import datetime
import gzip
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from parasift.errors import InputError
from parasift.files.cells import Codes
from parasift.files.formats import FORMATS
from parasift.files.pairs import open_pairs
from parasift.files.writing import open_writer

AWKWARD = st.text(
    st.sampled_from('",;|\t\r\n \\=_x0Aé\0\x0b\u2028\ufeff😀') | st.characters(codec="utf-8")
)


def convert(path, name):
    with (
        open_pairs(path) as pairs,
        open_writer(
            path.with_name(name), pairs.columns, types=pairs.types, metadata=pairs.metadata
        ) as write,
    ):
        for row in pairs:
            write(row.cells)
    return path.with_name(name)


@pytest.mark.parametrize("extension", [*FORMATS, "csv.gz", "xlsx.gz"])
@settings(max_examples=30)
@given(pairs=st.lists(st.tuples(AWKWARD, AWKWARD), min_size=1, max_size=4))
@example(pairs=[("_x000D_", " a\r\nb "), ('"a" b', '"'), ("a\tb\nc\td\ne", "\n")])
def test_any_text_comes_back_as_it_was_written(extension, pairs, tmp_path, texts):
    path = tmp_path / f"out.{extension}"
    with open_writer(path, ["id", "source", "candidate"]) as write:
        for source, candidate in pairs:
            write({"id": "007", "source": source, "candidate": candidate})
    assert texts(path) == pairs


@pytest.mark.parametrize("extension", FORMATS)
def test_a_table_of_no_rows_can_be_read(extension, tmp_path, texts):
    path = tmp_path / f"out.{extension}"
    with open_writer(path, ["source", "candidate"]):
        pass
    assert path.read_bytes() == b"" if extension == "jsonl" else texts(path) == []


def test_json_keeps_its_spellings_and_key_order(save):
    content = (
        '{"z": 1.50, "source": "é\\ud83d", "candidate": "b\\u2028", "n": [1e3, -0, {"a": NaN}]}\n'
        '{"candidate": "d", "source": "c", "big": 123456789012345678901234567890, "ok": true}\n'
    )
    path = save("rows.jsonl", content)
    assert convert(path, "out.jsonl").read_text("utf-8") == content
    assert convert(path, "out.csv").read_text("utf-8").split("\n")[:3] == [
        "z,source,candidate,n,big,ok",
        '1.50,é\\ud83d,b\u2028,"[1e3, -0, {""a"": NaN}]",,',
        ",c,d,,123456789012345678901234567890,true",
    ]


def test_repeated_and_blank_headings_go_out_as_they_came(save):
    content = ",note,source,note,candidate\n0,x,a,y,b\n"
    path = convert(save("rows.csv", content), "out.csv.gz")
    assert gzip.decompress(path.read_bytes()).decode() == content


def test_codes_are_a_list_or_are_joined(tmp_path):
    for name in ("out.tsv", "out.jsonl", "out.parquet"):
        with open_writer(tmp_path / name, ["reasons"], types={"reasons": Codes}) as write:
            write({"reasons": Codes(["number", "adds"])})
    assert (tmp_path / "out.tsv").read_text() == "reasons\nnumber|adds\n"
    assert (tmp_path / "out.jsonl").read_text() == '{"reasons": ["number", "adds"]}\n'
    assert pq.read_table(tmp_path / "out.parquet").to_pydict() == {"reasons": [["number", "adds"]]}


def test_parquet_keeps_its_types(tmp_path):
    nanoseconds = [1_700_000_000_123_456_789, None]
    table = pa.table(
        {
            "source": pa.array(["a", "b"], pa.large_string()),
            "candidate": pa.array(["c", None]).dictionary_encode(),
            "small": pa.array([1, None], pa.int8()),
            "huge": pa.array([2**64 - 1, 0], pa.uint64()),
            "single": pa.array([0.1, None], pa.float32()),
            "price": pa.array([Decimal("1.50"), None], pa.decimal128(5, 2)),
            "day": [datetime.date(2024, 3, 14), None],
            "at": pa.array(nanoseconds, pa.timestamp("ns", "UTC")),
            "took": pa.array(nanoseconds, pa.duration("ns")),
            "raw": [b"\xff", None],
            "times": pa.array([nanoseconds, []], pa.list_(pa.timestamp("ns"))),
            "nested": [{"tags": ["x"], "n": 1}, None],
            "map": pa.array([[("k", 1)], []], pa.map_(pa.string(), pa.int32())),
        }
    )
    path = tmp_path / "rows.parquet"
    pq.write_table(table, path)
    assert pq.read_table(convert(path, "out.parquet")).equals(pq.read_table(path))
    for name in ("out.csv", "out.jsonl"):
        assert "2023-11-14 22:13:20.123456789Z" in convert(path, name).read_text()
    convert(path, "out.xlsx")


def test_a_parquet_list_of_candidates_gives_a_row_each(tmp_path):
    path = tmp_path / "rows.parquet"
    pq.write_table(pa.table({"source": ["a", "b"], "candidates": [["c", "d"], []]}), path)
    assert pq.read_table(convert(path, "out.parquet")).to_pydict() == {
        "source": ["a", "a", "b"],
        "candidates": ["c", "d", None],
    }


@pytest.mark.parametrize(
    ("early", "late", "expected"),
    [
        (None, 3, [None, 3]),
        (1, 2.5, [1.0, 2.5]),
        (1, "x", ["1", "x"]),
        (True, 1, ["true", "1"]),
        (1, 2**70, ["1", str(2**70)]),
        (2**60 + 1, 0.5, [str(2**60 + 1), "0.5"]),
        ({"a": 1}, {"b": "x"}, [{"a": 1, "b": None}, {"a": None, "b": "x"}]),
        ([], ["x"], [[], ["x"]]),
        ({}, {}, ["{}", "{}"]),
        ([1], [1, "x"], ["[1]", '[1, "x"]']),
    ],
)
@pytest.mark.parametrize("rows_before", [1, 4096])
def test_a_parquet_column_fits_its_last_cell_too(early, late, expected, rows_before, tmp_path):
    with open_writer(tmp_path / "out.parquet", ["cell"]) as write:
        for cell in [early] * rows_before + [late]:
            write({"cell": cell})
    assert pq.read_table(tmp_path / "out.parquet")["cell"].to_pylist()[-2:] == expected


def test_a_file_that_is_not_parquet_is_refused(save, texts):
    with pytest.raises(InputError, match="isn't a whole Parquet file"):
        texts(save("rows.parquet", b"PAR1 and then nothing"))


def test_an_unknown_extension_is_refused(tmp_path):
    with (
        pytest.raises(InputError, match="can't tell the format"),
        open_writer(tmp_path / "o.xls", []),
    ):
        pass


def test_parquet_keeps_tensors_and_the_metadata_of_fields(tmp_path):
    tensors = pa.FixedShapeTensorArray.from_numpy_ndarray(np.arange(8.0).reshape(2, 2, 2))
    lists = pa.ListArray.from_arrays([0, 2, 2], tensors)
    table = pa.table({"source": ["a", "b"], "candidate": ["c", "d"], "one": tensors, "all": lists})
    table = table.append_column(pa.field("n", pa.int64(), metadata={"unit": "kg"}), [[1, None]])
    pq.write_table(table, tmp_path / "in.parquet")
    written = pq.read_table(convert(tmp_path / "in.parquet", "out.parquet"))
    assert written.equals(pq.read_table(tmp_path / "in.parquet"), check_metadata=True)


def test_parquet_keeps_the_order_of_categories_and_flags_of_one_byte(tmp_path):
    grades = pa.DictionaryArray.from_arrays([2, 0], ["low", "fair", "high"], ordered=True)
    flags = pa.array([1, 0], pa.int8()).cast(pa.bool8())
    table = pa.table({"source": ["a", "b"], "candidate": ["c", "d"], "grade": grades, "ok": flags})
    pq.write_table(table, tmp_path / "in.parquet")
    assert pq.read_table(convert(tmp_path / "in.parquet", "out.parquet")).equals(table)
