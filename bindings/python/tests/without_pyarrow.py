"""A pandas frame of every type, in a process that cannot import pyarrow."""

import importlib
import sys

import gbtkit

assert not {"pandas", "polars", "pyarrow", "scipy", "sklearn"} & sys.modules.keys()
sys.modules["pyarrow"] = None
pd = importlib.import_module("pandas")

frame = pd.DataFrame(
    {
        "text": ["a", None, "b", "b"],
        "category": pd.Categorical(["a", None, "b", "b"]),
        "count": pd.array([2, None, 1, 1]),
        "time": pd.to_datetime([2, None, 1, 1], utc=True),
    },
    index=list("wxyz"),
)
assert frame["text"].dtype.storage == "python"
ids = gbtkit.Bucketizer.fit(frame).bucketize(frame)
assert ids.tolist() == [[1, 1, 1, 1], [3, 3, 2, 2], [0] * 4, [0] * 4], ids
