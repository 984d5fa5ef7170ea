"""LightGBM and CatBoost on raw values, with the files of cuts that a bucketizer exports."""

import catboost
import lightgbm
import numpy as np
import pandas as pd
import pytest
from gbtkit import Bucketizer

ROWS = 1500
BUCKETS = {"city": 9, "price": 8, "count": 6, "change": 5, "lone": 1}


@pytest.fixture
def fitted():
    """The rows then gain the values on and beside each cut. The category shifts every index."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "city": pd.Categorical(random.choice([*"abcdefgh"], ROWS)),
            "price": np.where(random.random(ROWS) < 0.1, np.nan, random.lognormal(size=ROWS)),
            "count": random.integers(1, 50, ROWS),
            "change": random.integers(-9, 9, ROWS).astype(np.float32) / 10,
            "lone": random.random(ROWS),
        }
    )
    bucketizer = Bucketizer.fit(table, BUCKETS.values())
    for name in "price", "change":
        cuts = bucketizer.feature(name).boundaries[:-1]
        rounded = cuts.astype(np.float32)
        near = [np.nextafter(at, to) for at in (cuts, rounded) for to in (-np.inf, at, np.inf)]
        table.loc[: 6 * len(cuts) - 1, name] = np.concatenate(near)
    return table, bucketizer


def varying(table, name):
    """The table with every other column held still, and a label that tells its values apart."""
    still = table.iloc[[-1] * ROWS].reset_index(drop=True)
    return still.assign(**{name: table[name]}), table[name].rank(pct=True).fillna(-1)


def assert_same_groups(left, right):
    pairs = set(zip(left, right))
    assert len(pairs) == len(set(left)) == len(set(right))


@pytest.mark.parametrize("name", ["price", "count", "change"])
def test_lightgbm_cuts_where_the_bucketizer_does_and_at_zero(fitted, name, tmp_path):
    table, bucketizer = fitted
    rows, label = varying(table, name)
    path = tmp_path / "bins.json"
    path.write_text(bucketizer.to_lightgbm_bins())
    # A bin for each bucket, one for NaN, and one for each sign that the values have.
    extra = {"price": 2, "count": 1, "change": 2}
    params = {
        "forcedbins_filename": str(path),
        "max_bin_by_feature": [max(2, n + extra.get(name, 0)) for name, n in BUCKETS.items()],
        "min_data_in_leaf": 1,
        "num_threads": 1,
        "verbose": -1,
    }
    model = lightgbm.train(params, lightgbm.Dataset(table, label), 30)
    ids = bucketizer.bucketize(rows)[:, bucketizer.find_feature(name)]
    assert_same_groups(model.predict(rows), list(zip(ids, np.sign(rows[name].fillna(1)))))


def test_lightgbm_adds_no_cuts_if_a_bin_needs_every_row(fitted, tmp_path):
    table = fitted[0][["count", "price"]]
    bucketizer = Bucketizer.fit(table, 8)
    rows, label = varying(table, "price")
    path = tmp_path / "bins.json"
    path.write_text(bucketizer.to_lightgbm_bins())
    params = {"forcedbins_filename": str(path), "max_bin": 8 + 3, "min_data_in_bin": len(table)}
    model = lightgbm.train(params | {"verbose": -1}, lightgbm.Dataset(table, label), 30)
    assert_same_groups(model.predict(rows), bucketizer.bucketize(rows)[:, 1])


@pytest.mark.parametrize(("max_bin", "is_enough"), [(255, False), (257, False), (258, True)])
def test_lightgbm_needs_three_more_bins_than_buckets(max_bin, is_enough, tmp_path):
    x = np.r_[np.nan, np.arange(-1000, 1550) + 0.25][:, None]
    bucketizer = Bucketizer.fit(x, 255)
    path = tmp_path / "bins.json"
    path.write_text(bucketizer.to_lightgbm_bins())
    params = {"forcedbins_filename": str(path), "max_bin": max_bin, "min_data_in_leaf": 1}
    label = bucketizer.bucketize(x)[:, 0] == 254
    model = lightgbm.train(params | {"eta": 1, "verbose": -1}, lightgbm.Dataset(x, label), 1)
    assert np.allclose(model.predict(x), label, atol=1e-3) == is_enough


@pytest.mark.parametrize("name", ["price", "count", "change", "lone"])
def test_catboost_cuts_where_the_bucketizer_does(fitted, name, tmp_path):
    table, bucketizer = fitted
    table = table.astype({"price": np.float32})
    rows, label = varying(table, name)
    path = tmp_path / "borders.tsv"
    path.write_text(bucketizer.to_catboost_borders())
    model = catboost.CatBoostRegressor(
        60, 0.3, input_borders=str(path), thread_count=1, allow_writing_files=False
    )
    model.fit(table, label, cat_features=["city"], verbose=False)
    ids = bucketizer.bucketize(rows)[:, bucketizer.find_feature(name)]
    assert_same_groups(model.predict(rows), ids)
