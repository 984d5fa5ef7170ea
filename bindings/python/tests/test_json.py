"""A reader of the exported JSON, who has only its documentation, can rebuild the model."""

import json
import math

import numpy as np
import pyarrow as pa
import pytest
from gbtkit import Bucketizer, FeatureSpec

RANDOM = np.random.default_rng(3)


def read(bucketizer):
    def refuse(word):
        raise AssertionError(f"{word} is not JSON")

    return json.loads(bucketizer.to_json(), parse_constant=refuse)


@pytest.mark.parametrize("dtype", ["float32", "float64", "int64", "uint64"])
@pytest.mark.parametrize("rule", ["upper_edge", "lower_edge"])
def test_any_bits_come_back(dtype, rule):
    values = np.frombuffer(RANDOM.bytes(4000), dtype)
    if dtype.startswith("float"):
        values = np.append(values[~np.isnan(values)], np.array([-np.inf, -0.0, np.inf], dtype))
    values = np.sort(values)
    model = read(Bucketizer([values], rule=rule, missing_id=-7))
    (feature,) = model["features"]
    assert (model["rule"], feature["dtype"], feature["missing_id"]) == (rule, dtype, -7)
    numbers = [float(x) if isinstance(x, str) else x for x in feature["boundaries"]]
    assert numbers == values.tolist()
    assert np.array(numbers, dtype).tobytes() == values.tobytes()
    assert (feature["name"], feature["min"], feature["shares"]) == (None, None, None)


def test_a_fitted_model_is_all_there():
    name = 'a "name"\\\n\t é'
    table = pa.table(
        {
            name: [0.5, 1.5, 2.5, 9.0, -999.0, None],
            "text": pa.array([b"\xff", b'\x00"', b'\x00"', "é".encode(), b"NA", b"NA"]),
            "when": pa.array([1, 2, 3, 4, 5, 6], pa.timestamp("ms", "UTC")),
        }
    )
    specs = {
        name: FeatureSpec(forced_cuts=[2.0], missing_values=[-999], min_bucket_weight=2),
        "text": FeatureSpec(missing_values=["NA"]),
    }
    numbers, texts, times = read(Bucketizer.fit(table, 4, specs=specs))["features"]
    assert numbers == {
        "name": name,
        "kind": "numeric",
        "num_buckets": 2,
        "missing_id": 2,
        "dtype": "float64",
        "rounding": "floats_to_float32",
        "min": 0.5,
        "max": 9.0,
        "boundaries": [2.0, 9.0],
        "missing_values": [{"value": -999, "dtype": "int64"}],
        "forced_cuts": [{"value": 2.0, "dtype": "float64"}],
        "min_bucket_weight": 2.0,
        "missing_share": 1 / 3,
        "shares": [0.5, 0.5],
    }
    assert texts["categories"] == ['\x00"', "é", {"hex": "ff"}]
    assert (texts["missing_values"], texts["takes_numbers"]) == (["NA"], False)
    assert texts["shares"] == [0.5, 0.25, 0.25, 0.0]
    assert (times["unit"], times["rounding"]) == ("timestamp[ms] with a time zone", "none")


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("mode", ["balanced", "observed"])
@pytest.mark.parametrize("dtype", ["int8", "int32", "uint64", "float32", "float64"])
def test_each_bucket_has_a_representative_in_the_fitted_range(dtype, mode, exact):
    values = np.frombuffer(RANDOM.bytes(8000), dtype)
    if dtype.startswith("float"):
        values = np.append(values[~np.isnan(values)], np.array([-math.inf, math.inf], dtype))
    bucketizer = Bucketizer.fit(values[:, None], 100, mode=mode, exact=exact)
    bucketizer = Bucketizer.load(bucketizer.save())
    assert bucketizer.fitted_range(0) == (values.min(), values.max())
    middles = np.array([bucket.representative for bucket in bucketizer.buckets(0)], dtype)
    assert values.min() <= middles[0] and middles[-1] <= values.max()
    assert bucketizer.bucketize(middles[:, None])[:, 0].tolist() == list(range(100))
