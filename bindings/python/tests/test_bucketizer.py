import collections
import copy
import datetime as dt
import json
import pickle

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from gbtkit import Bucketizer, FeatureSpec, Time, Unit
from numpy.testing import assert_array_equal
from oracle import expected_ids

VALUES = np.random.default_rng(1).normal(size=(20_000, 2))
TABLE = {
    "city": ["Oslo", "Lima", "Oslo", None],
    "delay": [-4, 3, 25, 90],
    "at": np.array([10, 20, 30, 40], "M8[s]"),
}


@pytest.mark.parametrize(("count", "dtype"), [(255, "uint8"), (256, "uint16"), (5000, "uint16")])
def test_buckets_are_even_and_ids_take_the_least_type(count, dtype):
    for table in VALUES, iter(np.split(VALUES, 4)):
        bucketizer = Bucketizer.fit(table, count)
        ids = bucketizer.bucketize(VALUES)
        assert ids.dtype == dtype
        assert_array_equal(ids[:, 1], expected_ids(bucketizer, 1, VALUES[:, 1], False))
        assert np.bincount(ids[:, 1]) == pytest.approx(len(VALUES) / count, rel=0.5)


def test_a_count_for_each_feature_and_a_missing_id():
    bucketizer = Bucketizer.fit(VALUES, np.array([2, 4]), missing_id=-1)
    assert bucketizer.bucketize([[9, 9], [np.nan, None]]).tolist() == [[1, 3], [-1, -1]]
    with pytest.raises(TypeError):
        bucketizer.bucketize(VALUES, dtype=np.uint8)


def test_given_boundaries_agree_with_numpy():
    edges = [-1.0, 0.0, 0.5]
    bucketizer = Bucketizer([edges, edges], rule="lower_edge")
    assert_array_equal(bucketizer.bucketize(VALUES.round(1)), np.digitize(VALUES.round(1), edges))
    assert bucketizer.thresholds(0, np.int8).tolist() == [-1, 0, 1]
    assert bucketizer.feature(1).boundaries.tolist() == edges


def test_out_is_filled_by_a_table_or_a_stream():
    bucketizer = Bucketizer.fit(VALUES)
    for table in VALUES, iter(np.split(VALUES, 4)):
        out = np.zeros((len(VALUES), 4), np.int32)
        bucketizer.bucketize(table, out=out[:, ::2])
        assert_array_equal(out[:, ::2], bucketizer.bucketize(VALUES))
        assert not out[:, 1::2].any()
    for out in np.broadcast_to(np.uint8(0), VALUES.shape), np.zeros(VALUES.shape, ">i4"):
        with pytest.raises(ValueError, match="out"):
            bucketizer.bucketize(VALUES, out=out)
    with pytest.raises(ValueError, match="20001 rows"):
        bucketizer.bucketize(iter([VALUES]), out=np.zeros((20_001, 2), np.uint8))


def test_no_rows_give_no_ids():
    bucketizer = Bucketizer.fit(TABLE)
    for table in [], pd.DataFrame(TABLE)[:0], pa.table(TABLE)[:0], {name: [] for name in TABLE}:
        assert bucketizer.bucketize(table).shape == (0, 3)


def test_a_row_in_every_form():
    bucketizer = Bucketizer.fit(TABLE)
    row = {"city": "Lima", "delay": 25, "at": dt.datetime(1970, 1, 1, 0, 0, 40)}
    backwards = dict(reversed(row.items()), extra=object())
    forms = [
        backwards,
        collections.ChainMap(backwards),
        pd.Series(backwards),
        next(pd.DataFrame([backwards]).itertuples()),
        list(row.values()),
        row.values(),
        np.array(list(row.values()), object),
        (b"Lima", np.float32(25), Time(40_000, Unit.LOCAL_MILLIS)),
    ]
    assert [bucketizer.bucketize_row(form) for form in forms] == [[1, 2, 3]] * len(forms)
    assert bucketizer.bucketize_row({"city": "unseen"}) == [2, 4, 4]
    for wrong, feature in ({"delay": "late"}, 1), ({"at": 40}, 2), ([None, [], None], 1):
        with pytest.raises(TypeError) as refusal:
            bucketizer.bucketize_row(wrong)
        assert refusal.value.feature == feature


def test_a_row_of_numbers_has_the_ids_of_its_batch():
    bucketizer = Bucketizer.fit(pd.DataFrame(VALUES))
    for row, ids in zip(VALUES[:50], bucketizer.bucketize(VALUES).tolist()):
        assert bucketizer.bucketize_row(row) == ids
        assert bucketizer.bucketize_row(dict(enumerate(row))) == ids
    with pytest.raises(ValueError, match="no names"):
        Bucketizer.fit(VALUES).bucketize_row({"x0": 1})


def test_a_row_of_float32_meets_float64_boundaries_in_float32():
    bucketizer, row = Bucketizer([[0.1, 1.0]]), np.float32([0.1])
    assert float(row[0]) > 0.1
    assert bucketizer.bucketize_row(row) == bucketizer.bucketize_row(list(row)) == [0]


def test_specs_for_some_columns():
    specs = {
        "delay": FeatureSpec(forced_cuts=[0], missing_values=[90]),
        "city": FeatureSpec(categories=["Lima", b"\xff"]),
    }
    bucketizer = Bucketizer.fit(TABLE, 2, specs=specs)
    assert bucketizer.bucketize(TABLE).T.tolist() == [[2, 0, 2, 3], [0, 1, 1, 2], [0, 0, 1, 1]]
    assert bucketizer.feature_spec("city").categories == ("Lima", b"\xff")
    assert bucketizer.feature_spec("delay").forced_cuts == (0,)
    with pytest.raises(ValueError, match="dealy"):
        Bucketizer.fit(TABLE, specs={"dealy": FeatureSpec()})
    with pytest.raises(TypeError, match="must be a list"):
        FeatureSpec(missing_values="NA")


def test_looking_inside():
    bucketizer = Bucketizer.fit(TABLE, 2)
    assert (bucketizer.find_feature("at"), bucketizer.find_feature("no")) == (2, None)
    assert [bucket.category for bucket in bucketizer.buckets("city")] == ["Oslo", None]
    assert bucketizer.feature("city").missing_share == 0.25
    upper = bucketizer.bucket("at", 0).upper
    assert (upper.unit, upper.to_numpy()) == (Unit.LOCAL_SECONDS, TABLE["at"][1])
    with pytest.raises(KeyError, match="no"):
        bucketizer.feature("no")
    with pytest.raises(IndexError):
        bucketizer.feature(3)


def test_the_fitted_range():
    bucketizer = Bucketizer.fit(TABLE, 2)
    assert bucketizer.fitted_range("delay") == (-4, 90)
    assert bucketizer.fitted_range("at")[1].to_python() == dt.datetime(1970, 1, 1, 0, 0, 40)


def test_duckdb_gives_the_same_ids():
    bucketizer, table = Bucketizer.fit(TABLE), pa.table(TABLE)
    renamed = ['a"b', "c d", "e"]
    for columns, given in (None, table), (renamed, table.rename_columns(renamed)):
        query = duckdb.from_arrow(given).select(", ".join(bucketizer.to_sql("duckdb", columns)))
        assert_array_equal(query.fetchall(), bucketizer.bucketize(TABLE))
    assert '"delay"' in bucketizer.to_sql("postgresql")[1]
    assert "`delay`" in bucketizer.to_sql("spark")[1]
    for arguments in ("oracle",), ("duckdb", ["a"]):
        with pytest.raises(ValueError):
            bucketizer.to_sql(*arguments)


def test_exports_hold_the_cuts():
    bucketizer = Bucketizer([[0.5, 2.5, 9.0]], feature_names=["größe"])
    (feature,) = json.loads(bucketizer.to_json())["features"]
    assert (feature["name"], feature["boundaries"]) == ("größe", [0.5, 2.5, 9])
    (bins,) = json.loads(bucketizer.to_lightgbm_bins())
    assert bins["bin_upper_bound"] == pytest.approx([0.5, 2.5])
    borders = np.loadtxt(bucketizer.to_catboost_borders().splitlines(), usecols=1)
    assert borders == pytest.approx([np.finfo(np.float32).min, 0.5, 2.5])


def test_it_pickles_copies_and_refuses_damaged_bytes():
    bucketizer = Bucketizer.fit(TABLE)
    saved = bucketizer.save()
    copies = [pickle.loads(pickle.dumps(bucketizer)), copy.deepcopy(bucketizer)]
    for other in [*copies, Bucketizer.load(bytearray(saved))]:
        assert other == bucketizer != Bucketizer.fit(TABLE, 2)
        assert_array_equal(other.bucketize(TABLE), bucketizer.bucketize(TABLE))
    assert b"gbtkit._" not in pickle.dumps(bucketizer)
    with pytest.raises(ValueError) as refusal:
        Bucketizer.load(saved[:-1])
    assert refusal.value.code == "GBT_CORRUPT_DATA"


def test_it_shows_itself_and_escapes_text():
    bucketizer = Bucketizer.fit({"<b>": ["<script>"], **{str(i): [i] for i in range(100)}})
    assert repr(bucketizer) == "<Bucketizer of 101 features ('<b>', '0', '1', '2', '3', ...)>"
    assert '"<script>"' in str(bucketizer)
    html = bucketizer._repr_html_()
    assert "&lt;script&gt;" in html and "&lt;b&gt;" in html and "41 more" in html
    assert "<script>" not in html and "<b>" not in html
