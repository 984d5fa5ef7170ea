"""Every form of a table gives the ids that its values should have."""

import datetime as dt
import subprocess
import sys
import tracemalloc
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from gbtkit import Bucketizer, QuantileResource, Time, Unit
from numpy.testing import assert_array_equal
from scipy import sparse

MATRIX = np.random.default_rng(1).integers(0, 40, (500, 3)).astype(np.float64)
# With room for every distinct value, its id is its rank among them.
RANKS = np.column_stack([np.unique(column, return_inverse=True)[1] for column in MATRIX.T])
COLUMNS = dict(zip("abc", MATRIX.T))


def ids_of(table, **options):
    return Bucketizer.fit(table, **options).bucketize(table)


def misaligned(array):
    shifted = np.ndarray(array.shape, array.dtype, bytearray(array.nbytes + 1), offset=1)
    shifted[...] = array
    return shifted


def read_only(array):
    return np.frombuffer(array.tobytes()).reshape(array.shape)


class OnlyDlpack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


class OnlyStream:
    def __init__(self, table):
        self.__arrow_c_stream__ = table.__arrow_c_stream__


def chunked(values, *cuts):
    return pa.chunked_array(np.split(values, cuts))


FORMS = {
    "row-major": MATRIX,
    "column-major": np.asfortranarray(MATRIX),
    "reversed strides": MATRIX[::-1, ::-1].copy()[::-1, ::-1],
    "big-endian": MATRIX.astype(">f4"),
    "misaligned": misaligned(MATRIX),
    "read-only": read_only(MATRIX),
    "float16": MATRIX.astype(np.float16),
    "uint8": MATRIX.astype(np.uint8),
    "objects": MATRIX.astype(object),
    "times": MATRIX.astype(int).astype("M8[h]"),
    "unmasked": np.ma.array(MATRIX),
    "packed records": np.array(list(map(tuple, MATRIX)), [("a", "i1"), ("b", ">f8"), ("c", "u4")]),
    "records of objects": np.array(list(map(tuple, MATRIX)), "i1,O,O")[::-1].copy()[::-1],
    "lists": MATRIX.tolist(),
    "list of arrays": list(MATRIX),
    "list of dicts": [dict(zip("abc", row)) for row in MATRIX],
    "dict": COLUMNS,
    "dict of libraries": {
        "a": pl.Series(MATRIX[:, 0]),
        "b": MATRIX[:, 1].astype(">i2"),
        "c": OnlyDlpack(MATRIX[:, 2]),
    },
    "dict of unlike chunks": {
        "a": chunked(MATRIX[:, 0], 3, 3, 100),
        "b": MATRIX[:, 1].tolist(),
        "c": chunked(MATRIX[:, 2], 77, 499),
    },
    "pandas": pd.DataFrame(COLUMNS, index=np.arange(500)[::-1] * 2),
    "pandas through Arrow": pa.table(pd.DataFrame(COLUMNS, index=np.arange(500) ** 2)),
    "pandas with numbers for names": pd.DataFrame(MATRIX, copy=False),
    "pandas categories": pd.DataFrame(COLUMNS).astype("category"),
    "pandas on Arrow": pd.DataFrame(COLUMNS).astype("double[pyarrow]"),
    "pandas sparse": pd.DataFrame(COLUMNS).astype(pd.SparseDtype(float, 0)),
    "polars": pl.DataFrame(COLUMNS),
    "record batch": pa.record_batch(COLUMNS),
    "stream": OnlyStream(pa.Table.from_batches(pa.table(COLUMNS).to_batches(99))),
    "dlpack": OnlyDlpack(MATRIX),
    **{name: sparse.coo_array(MATRIX).asformat(name) for name in ("csr", "csc", "coo", "dok")},
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("exact", [False, True])
def test_a_form_gives_the_ranks(form, exact):
    assert_array_equal(ids_of(FORMS[form], exact=exact), RANKS)


@pytest.mark.parametrize("form", FORMS)
def test_weights_follow_their_rows(form):
    weights = np.arange(500) % 7
    resource = QuantileResource()
    resource.add(FORMS[form], weights)
    shares = [bucket.share for bucket in resource.fit(FORMS[form], weights=weights).buckets(2)]
    assert shares == pytest.approx(np.bincount(RANKS[:, 2], weights) / weights.sum())
    saved = resource.save()
    for wrong in weights[1:], np.append(weights, 1):
        with pytest.raises(ValueError, match="weights"):
            resource.add(FORMS[form], wrong)
    assert resource.save() == saved


GAP = [False, True, False, False]
DAYS = np.array(["2013-01-03", "NaT", "1969-01-01", "2013-01-03"], "M8[D]")
TEXTS = ["a", None, "ü", "ü"]
ZONED = pd.Series(DAYS.astype("M8[us]")).dt.tz_localize("Asia/Tokyo")

# In each, the first row has the id 1, the second is missing and the third has the id 0.
GAPS = {
    "nan": np.array([2, np.nan, 1, 2]),
    "masked": np.ma.array([2, 0, 1, 2], mask=GAP),
    "masked text": np.ma.array(["a", "a", "ü", "ü"], mask=GAP),
    "masked times": np.ma.array(np.array([2, 0, 1, 2], "m8[s]"), mask=GAP),
    "none": [2, None, 1.5, 2],
    "beyond float64": [2**53 + 1, float("nan"), 2**53, 2**53 + 1],
    "unsigned": [2**64 - 1, pd.NA, 1, 2**64 - 1],
    "decimals": [Decimal(2), Decimal("NaN"), Decimal("1.5"), 2],
    "numpy scalars": [np.float32(2), np.ma.masked, np.True_, np.int8(2)],
    "days": DAYS,
    "months": DAYS.astype("M8[M]"),
    "big-endian nanos": DAYS.astype(">M8[ns]"),
    "durations": DAYS - np.datetime64("2000-01-01"),
    "dates": DAYS.tolist(),
    "mixed ticks": [
        np.datetime64(2, "s"),
        pd.NaT,
        pd.Timestamp(1999999999),
        dt.datetime(1970, 1, 1, 0, 0, 2),
    ],
    "times of day": [dt.time(2), None, dt.time(1), dt.time(2)],
    "seconds of day": [
        Time(2, Unit.TIME_OF_DAY_SECONDS),
        None,
        Time(1, Unit.TIME_OF_DAY_SECONDS),
        Time(2, Unit.TIME_OF_DAY_SECONDS),
    ],
    "zoned": ZONED,
    "zoned objects": ZONED.astype(object),
    "nullable": pd.Series([2, None, 1, 2], dtype="UInt8"),
    "nullable bool": pd.array([True, None, False, True]),
    "text": TEXTS,
    "text with nan": np.array(["a", np.nan, "ü", "ü".encode()], object),
    "StringDType": np.array(TEXTS, np.dtypes.StringDType(na_object=None)),
    "pandas text": pd.Series(TEXTS),
    "pandas Python text": pd.Series(TEXTS, dtype="string[python]"),
    "pandas categories": pd.Categorical(TEXTS, ["unused", "a", "ü"]),
    "polars categories": pl.Series(TEXTS, dtype=pl.Categorical),
}


@pytest.mark.parametrize("name", GAPS)
@pytest.mark.parametrize(
    "beside", [np.zeros(4), pa.chunked_array([[0], [0, 0, 0]])], ids=["numpy", "arrow"]
)
def test_a_gap_is_missing(name, beside):
    table = {"x": GAPS[name], "beside": beside}
    bucketizer = Bucketizer.fit(table)
    is_text = bucketizer.feature_spec("x").kind == "categorical"
    expected = [1, 3, 0, 0] if is_text else [1, 2, 0, 1]
    assert bucketizer.bucketize(table)[:, 0].tolist() == expected
    assert [bucketizer.bucketize_row({"x": value})[0] for value in GAPS[name]] == expected


@pytest.mark.parametrize("dtype", ["U", "S", "T", "O"])
def test_a_matrix_of_text(dtype):
    table = np.array([["b", ""], ["a", "x"], ["b", "x"]], dtype)
    assert ids_of(table).tolist() == [[0, 1], [1, 0], [0, 0]]
    assert Bucketizer.fit(table).feature_names is None


def test_a_masked_matrix():
    ids = ids_of(np.ma.masked_equal(MATRIX, 39))
    assert_array_equal(ids, RANKS)  # The missing id takes the place of the greatest value's.
    assert Bucketizer.fit(np.ma.masked_equal(MATRIX, 39)).feature(0).num_buckets == 39


@pytest.mark.parametrize(
    "column",
    [np.array([3, 1]), [3, 1], pd.Series([3, 1]), pa.array([3, 1]), pl.Series("n", [3, 1])],
)
def test_one_dimension_is_one_feature_with_no_name(column):
    assert ids_of(column).tolist() == [[1], [0]]
    assert Bucketizer.fit(column).feature_names is None


def test_lists_keep_each_columns_type():
    bucketizer = Bucketizer.fit([[2**53 + 1, 0.5, "7"], [2**53, 1.5, "8"]])
    assert [bucketizer.feature_spec(i).dtype for i in range(2)] == [np.int64, np.float64]
    assert bucketizer.feature_spec(2).categories == ("7", "8")


def test_a_column_of_none_suits_any_feature_and_names_none():
    resource = QuantileResource()
    resource.add([[None, None, 1]])
    resource.add([["a", dt.date(2013, 1, 1), 1]])
    resource.flush()
    assert resource.feature_names is None
    assert resource.bucketize([[None, None, None]]).tolist() == [[2, 1, 1]]


def test_pandas_gives_a_column_of_nan_where_text_or_times_are_all_missing():
    bucketizer = Bucketizer.fit({"city": ["a"], "day": DAYS[:1]})
    assert bucketizer.bucketize(pd.DataFrame({"city": [np.nan], "day": [np.nan]})).tolist() == [
        [2, 1]
    ]


def text_in_chunks(codes, chunk_rows):
    """The text of each code from 0 to 9, which is missing for 0."""
    text = pa.array([None, *"abcdefghi"], pa.large_string()).take(codes)
    chunks = [text[row : row + chunk_rows] for row in range(0, len(codes), chunk_rows)]
    return pa.chunked_array(chunks).to_pandas()


def test_text_in_small_chunks_is_read_as_if_it_were_whole():
    random, rows = np.random.default_rng(2), 2**20 + 777
    numbers, codes = random.normal(size=rows), random.integers(0, 10, rows)
    whole, chunked = (
        pd.DataFrame({"x": numbers, "a": text_in_chunks(codes, a), "b": text_in_chunks(codes, b)})
        for a, b in [(rows, rows), (10_000, 7_001)]
    )
    assert pa.chunked_array(chunked["a"]).num_chunks == 105
    done = []
    bucketizer = Bucketizer.fit(chunked, progress=done.append)
    assert done == [2**20, rows]
    assert bucketizer == Bucketizer.fit(whole)
    feature, categories = bucketizer.feature("b"), bucketizer.feature_spec("b").categories
    id_of_code = np.array([feature.missing_id, *map(categories.index, "abcdefghi")])
    assert_array_equal(bucketizer.bucketize(chunked)[:, 2], id_of_code[codes])
    assert_array_equal(bucketizer.bucketize(chunked[5:]), bucketizer.bucketize(whole)[5:])


def test_long_text_is_not_copied_to_join_its_chunks():
    chunks = pa.chunked_array([[letter * 1000] for letter in "abc"], pa.large_string())
    done = []
    Bucketizer.fit(chunks.to_pandas(), progress=done.append)
    assert done == [1, 2, 3]


def test_pandas_categories_may_be_in_chunks():
    categories = pd.Index(text_in_chunks(np.arange(1, 10), 4))
    column = pd.Categorical.from_codes([8, 8, 8, 0, 0, 4], categories)
    assert Bucketizer.fit(column).feature_spec(0).categories == ("i", "a", "e")


def test_a_feature_that_was_all_gaps_serves_numbers():
    bucketizer = Bucketizer.fit(pd.DataFrame({"x": [np.nan]}))
    assert bucketizer.bucketize({"x": [1.5, None]}).tolist() == [[0], [1]]


def test_a_zone_changes_no_id_and_a_local_time_is_refused():
    bucketizer = Bucketizer.fit({"t": ZONED})
    assert bucketizer.bucketize({"t": ZONED.dt.tz_convert("America/Lima")}).T.tolist() == [
        [1, 2, 0, 1]
    ]
    with pytest.raises(TypeError):
        bucketizer.bucketize({"t": ZONED.dt.tz_localize(None)})


def test_features_pick_their_columns_and_others_are_not_read():
    bucketizer = Bucketizer.fit(COLUMNS)
    frame = pd.DataFrame({"junk": [{}] * 500, **COLUMNS}).iloc[:, ::-1]
    assert_array_equal(bucketizer.bucketize(frame), RANKS)
    with pytest.raises(ValueError, match='lacks the feature "b"') as refusal:
        bucketizer.bucketize(frame.drop(columns="b"))
    assert refusal.value.feature == 1
    ids = bucketizer.bucketize({"z": [1, 2]}, absent_features_are_missing=True)
    assert ids.tolist() == [[40] * 3] * 2


def test_a_weight_column_and_units():
    table = {"n": [3, 1], "day": [10, 20]}
    bucketizer = Bucketizer.fit(table, weight_column="n", units=[Unit.DATE_DAYS])
    assert bucketizer.feature_names == ("day",)
    assert [bucket.share for bucket in bucketizer.buckets("day")] == [0.75, 0.25]
    assert bucketizer.bucketize_row([dt.date(1970, 1, 21)]) == [1]


def test_repeated_sparse_entries_are_summed_in_a_copy():
    matrix = sparse.csr_array(([1.0, 2.0, 2.5], [0, 0, 0], [0, 2, 3]), (2, 1))
    assert ids_of(matrix).tolist() == [[1], [0]]
    assert matrix.data.tolist() == [1, 2, 2.5]


@pytest.mark.parametrize(
    ("table", "exception", "message", "row"),
    [
        ({"x": [1, None, "a"]}, TypeError, "column 'x': row 2 has 'a'", 2),
        ({"x": [0.5, 2**53 + 1]}, ValueError, "exactly", 1),
        ({"x": [2**63, -1]}, ValueError, "exactly", 1),
        ({"x": [1, {}]}, TypeError, "dict", 1),
        ({"x": [1, dt.date.min]}, TypeError, "cannot share", 1),
        ({"x": [dt.datetime(2000, 1, 1), ZONED[0]]}, TypeError, "cannot share", 1),
        ({"x": ["a", "\ud800"]}, ValueError, "surrogate", 1),
        ({"x": np.array([1], "M8[ps]")}, ValueError, "exactly", None),
        ({"x": np.array([2**62], "M8[h]")}, ValueError, "Overflow", None),
        ({"x": np.array([1], "m8[M]")}, TypeError, "no fixed length", None),
        ({"x": [1, 2], "y": [1]}, ValueError, "'y': it has 1 rows", None),
        ({"x": np.zeros((2, 2))}, ValueError, "one dimension", None),
        ({"x\0y": [1]}, ValueError, "NUL", None),
        ({1: [1], "1": [2]}, ValueError, "repeated", None),
        ({}, ValueError, "no columns", None),
        (np.empty((0, 2)), ValueError, "no rows", None),
        ([], ValueError, "no rows", None),
        ([[1, 2], [3]], ValueError, "row 1", None),
        (np.zeros((2, 2), complex), TypeError, "complex", None),
        (np.zeros((2, 2, 2)), ValueError, "shape", None),
        (iter([(1, 2)]), TypeError, "yields rows", None),
        ("flights.csv", TypeError, "str is not a table", None),
        (pl.LazyFrame({"x": [1]}), TypeError, "LazyFrame is not a table", None),
    ],
)
def test_bad_input_is_refused_with_its_cause(table, exception, message, row):
    with pytest.raises(exception, match=message) as refusal:
        Bucketizer.fit(table)
    assert getattr(refusal.value, "row", None) == row


def test_large_columns_are_not_copied():
    values = np.arange(1_000_000.0)
    frame = pd.DataFrame({"x": values, "t": pd.to_datetime(values, utc=True)})
    mixed = frame.assign(text=pd.Series(pa.repeat("a", len(values)), dtype="str"))
    for table in frame, mixed, values.reshape(-1, 4)[::-1, 1:], pl.DataFrame({"x": values}):
        tracemalloc.start()
        QuantileResource().add(table)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert peak < values.nbytes / 16


def test_pandas_needs_no_pyarrow_and_gbtkit_imports_only_numpy():
    subprocess.run([sys.executable, Path(__file__).with_name("without_pyarrow.py")], check=True)
