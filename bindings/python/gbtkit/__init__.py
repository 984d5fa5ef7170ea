"""Any real table in, the same bucket ids out, in every language, trainer and database.

    bucketizer = gbtkit.Bucketizer.fit(table, num_buckets=255)
    ids = bucketizer.bucketize(table)

A refused call changes nothing, and raises a built-in exception. Where a value or a column is at
fault, the exception's `row` and `feature` are their indices, or None.
"""

from typing import TYPE_CHECKING

from gbtkit._bucketizer import Bucket, Bucketizer, FeatureBuckets
from gbtkit._features import FeatureSpec
from gbtkit._native import Slice, simd_target, version
from gbtkit._resource import (
    BucketWeights,
    Drift,
    FeatureStats,
    QuantileResource,
    Summary,
    Transaction,
    make_quantile_summaries,
)
from gbtkit._slices import add, gather, scatter, scatter_add
from gbtkit._values import Time, Unit
from gbtkit._variable import Variable

if TYPE_CHECKING:
    from gbtkit._discretizer import Discretizer as Discretizer
else:

    def __getattr__(name: str) -> object:
        if name != "Discretizer":
            raise AttributeError(f"module 'gbtkit' has no attribute {name!r}")
        from gbtkit._discretizer import Discretizer  # Only this needs scikit-learn.

        return Discretizer


__version__ = version()

__all__ = [
    "Bucket",
    "BucketWeights",
    "Bucketizer",
    "Drift",
    "FeatureBuckets",
    "FeatureSpec",
    "FeatureStats",
    "QuantileResource",
    "Slice",
    "Summary",
    "Time",
    "Transaction",
    "Unit",
    "Variable",
    "add",
    "gather",
    "make_quantile_summaries",
    "scatter",
    "scatter_add",
    "simd_target",
]

# Pickles then name the package, and outlast any change to its private modules.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
