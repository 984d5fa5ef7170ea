"""Frames, streams, scikit-learn and variables. It needs pandas, pyarrow and scikit-learn."""

import tempfile
from pathlib import Path

import gbtkit
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

random = np.random.default_rng(1)
frame = pd.DataFrame(
    {
        "origin": random.choice(["EWR", "JFK", "LGA"], 1000),
        "zip": random.integers(10001, 10009, 1000),
        "delay": random.normal(size=1000).round(1),
        "time": pd.date_range("2013-01-01", periods=1000, freq="h", tz="UTC"),
    }
)
is_late = frame["delay"] > 0

specs = {
    "zip": gbtkit.FeatureSpec(kind="categorical"),
    "delay": gbtkit.FeatureSpec(forced_cuts=[0], missing_values=[-999]),
}
bucketizer = gbtkit.Bucketizer.fit(frame, num_buckets=16, specs=specs)
print(bucketizer)

server = gbtkit.Bucketizer.load(bucketizer.save())
ids = server.bucketize(frame)  # Rows by features.
row_ids = server.bucketize_row({"origin": "SFO", "zip": 10001, "delay": -999})
assert ids.shape == (1000, 4)
assert [row_ids[0], *row_ids[2:]] == [3, 16, 16]  # "Other", and missing twice.

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "table.parquet")
    frame.to_parquet(path)

    resource = gbtkit.QuantileResource()
    resource.add(pq.ParquetFile(path).iter_batches(), progress=print)
    resource.flush(255)
    streamed = resource.bucketizer()

    exact = gbtkit.QuantileResource(exact=True)
    while exact.needs_pass:
        exact.add(pq.ParquetFile(path).iter_batches())
        exact.flush(255)
assert streamed.feature_names == tuple(frame)
assert exact.bucketizer() == gbtkit.Bucketizer.fit(frame[::-1], exact=True)

model = make_pipeline(gbtkit.Discretizer(16, specs=specs), OneHotEncoder(), LogisticRegression())
model.fit(frame, is_late)
assert model.score(frame, is_late) == 1

counts = gbtkit.Variable.zeros((3, 4), np.int64)
counts[0, ::2] = 7
counts[1:] += 1  # Atomic.
counts.scatter_add([2, 2], 10)
first = counts[0]  # A snapshot.
first += 1  # This leaves counts alone.
assert counts[:, 0].tolist() == [7, 1, 21]
