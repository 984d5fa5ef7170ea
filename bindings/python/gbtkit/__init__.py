"""Any real table in, the same bucket ids out, in every language, trainer and database.

    bucketizer = gbtkit.Bucketizer.fit(table, num_buckets=255)
    ids = bucketizer.bucketize(table)

A refused call changes nothing, and raises a built-in exception. Where a value or a column is at
fault, the exception's `row` and `feature` are their indices, or None.
"""

from gbtkit._bucketizer import Bucket, Bucketizer, FeatureBuckets
from gbtkit._features import FeatureSpec
from gbtkit._native import simd_target, version
from gbtkit._resource import FeatureStats, QuantileResource, Summary, Transaction
from gbtkit._values import Time, Unit

__version__ = version()

__all__ = [
    "Bucket",
    "Bucketizer",
    "FeatureBuckets",
    "FeatureSpec",
    "FeatureStats",
    "QuantileResource",
    "Summary",
    "Time",
    "Transaction",
    "Unit",
    "simd_target",
]

# Pickles then name the package, and outlast any change to its private modules.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
