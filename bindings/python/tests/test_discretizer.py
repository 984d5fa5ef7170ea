import datetime as dt
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from gbtkit import Bucketizer, Discretizer, FeatureSpec
from numpy.testing import assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import estimator_checks

VALUES = np.random.default_rng(1).normal(size=(3000, 2))
FRAME = pd.DataFrame(
    {
        "city": ["Oslo", "Lima", None, "Oslo"],
        "delay": [1.5, np.nan, -2, 40],
        "id": pd.array([2**60, 2**60 + 1, 2**60 + 2, None]),
        "at": pd.to_datetime([10**9 + 1, 3 * 10**9, None, 5 * 10**9], utc=True),
        "day": [dt.date(2013, 1, 1), None, dt.date(2013, 1, 9), dt.date(2014, 1, 1)],
        "clock": [dt.time(5), dt.time(7), dt.time(23, 59), None],
        "wait": pd.to_timedelta([1, 5, None, 3], unit="s"),
    },
    index=list("wxyz"),
)


def test_scikit_learns_checks_all_pass(monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # One check is skipped without it.
    results = estimator_checks.check_estimator(Discretizer())
    assert {result["status"] for result in results} == {"passed"}


@pytest.mark.filterwarnings("ignore:X (does not have valid|has) feature names")
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_global_output_transform_pandas,
        estimator_checks.check_set_output_transform_polars,
    ],
)
def test_its_further_checks_of_frames(check):
    check("Discretizer", Discretizer())


def test_a_whole_frame_keeps_its_names_and_index():
    discretizer = Discretizer().set_output(transform="pandas")
    ids = discretizer.fit_transform(FRAME)
    assert ids.index.equals(FRAME.index) and ids.columns.equals(FRAME.columns)
    assert ids[["city", "delay", "at"]].T.values.tolist() == [
        [0, 1, 3, 0],
        [1, 3, 0, 2],
        [0, 1, 3, 2],
    ]
    assert discretizer.bucketizer_ == Bucketizer.fit(FRAME)
    assert pickle.loads(pickle.dumps(discretizer)).transform(FRAME).equals(ids)


@pytest.mark.parametrize("make", [dict, pl.DataFrame, lambda t: pd.DataFrame(t).to_dict("records")])
def test_other_tables_name_the_features(make):
    table = make({"city": ["b", "a", "b"], "n": [2, None, 1]})
    discretizer = Discretizer().fit(table)
    assert discretizer.transform(table).tolist() == [[0, 1], [1, 2], [0, 0]]
    assert discretizer.get_feature_names_out().tolist() == ["city", "n"]


def test_inverse_transform_gives_values_that_have_their_ids():
    discretizer = Discretizer().fit(FRAME)
    ids = discretizer.transform(FRAME)
    values = discretizer.inverse_transform(ids)
    assert_array_equal(discretizer.bucketizer_.bucketize(values), ids)
    assert_array_equal(pd.isna(values), FRAME.isna())
    assert (values[0, 0], values[0, 4], values[0, 5]) == ("Oslo", dt.date(2013, 1, 1), dt.time(5))
    with pytest.raises(ValueError, match="feature 0 has no id 9"):
        discretizer.inverse_transform(ids + 9)


def test_inverse_transform_of_numbers_is_float():
    discretizer = Discretizer(2, missing_id=-1).fit([[0.0], [1.0], [3.0], [4.0]])
    values = discretizer.inverse_transform([[0], [1], [-1]])
    np.testing.assert_allclose(values, np.array([[1], [3], [np.nan]]), 1e-6, strict=True)


def test_partial_fit_carries_on_through_a_pickle_and_a_refusal():
    values, weights = VALUES.round(1), np.arange(3000) % 3
    discretizer = Discretizer(8).fit(values[:1000], sample_weight=weights[:1000])
    for part in slice(1000, 2000), slice(2000, None):
        discretizer = pickle.loads(pickle.dumps(discretizer))
        with pytest.raises(ValueError, match="weight"):
            discretizer.partial_fit(values[part], sample_weight=-weights[part])
        discretizer.partial_fit(values[part], sample_weight=weights[part])
    repeated = Discretizer(8).fit(values.repeat(weights, axis=0))
    assert_array_equal(discretizer.transform(VALUES), repeated.transform(VALUES))
    with pytest.raises(ValueError, match="needs fit"):
        Discretizer(exact=True).partial_fit(values)


def test_partial_fit_has_room_for_many_buckets():
    assert Discretizer(2500).partial_fit(VALUES).bucketizer_.feature(0).num_buckets == 2500


def test_what_would_lose_rows_or_mislabel_columns_is_refused():
    with pytest.raises(TypeError, match="only once"):
        Discretizer().fit_transform(pa.table({"x": [1]}).to_reader())
    with pytest.raises(ValueError, match="must be a dict"):
        Discretizer(specs=[FeatureSpec("delay")]).fit(FRAME)


def test_in_a_pipeline_with_rules():
    specs = {"delay": FeatureSpec(forced_cuts=[0])}
    columns = make_column_transformer((Discretizer(2, specs=specs), ["delay", "city"]))
    model = make_pipeline(columns, DecisionTreeClassifier()).fit(FRAME, FRAME["delay"] > 0)
    assert model.predict(FRAME.assign(delay=0.001, city="Oslo")).all()
