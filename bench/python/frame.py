"""A whole pandas frame to ids, by gbtkit or by scikit-learn."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
import sklearn
from gbtkit import Bucketizer
from sklearn.preprocessing import KBinsDiscretizer, OrdinalEncoder

from peers.job import Job


def times_as_numbers(table: Any) -> Any:
    times = table.select_dtypes(["datetime", "datetimetz"])
    return table.astype(dict.fromkeys(times, "int64"))


def frame(job: Job) -> dict[str, object]:
    table = pd.read_feather(job["file"])
    return _ours(job, table) if job["library"] == "gbtkit" else _scikit_learn(job, table)


def _ours(job: Job, table: Any) -> dict[str, object]:
    def fit_and_bucketize() -> tuple[Bucketizer, Any]:
        bucketizer = Bucketizer.fit(table, job.count("buckets"), max_threads=job.count("threads"))
        return bucketizer, bucketizer.bucketize(table, max_threads=job.count("threads"))

    seconds, (bucketizer, ids) = job.best_time(fit_and_bucketize)
    for index, (name, column) in enumerate(times_as_numbers(table).items()):
        feature, categories = bucketizer.feature(name), bucketizer.feature_spec(name).categories
        if categories:
            expected = pd.Index(categories).get_indexer(column) % feature.num_buckets
        else:
            expected = feature.boundaries[:-1].searchsorted(column)
        if (ids[:, index] != np.where(column.isna(), feature.missing_id, expected)).any():
            return {"error": f"the ids of {name} are wrong"}
    return {"seconds": seconds}


def _scikit_learn(job: Job, table: Any) -> dict[str, object]:
    """KBinsDiscretizer refuses NaN, so that is filled in before the clock starts."""
    numbers = np.asfortranarray(times_as_numbers(table).select_dtypes("number").fillna(0), float)
    text = table.select_dtypes("str").fillna("").to_numpy(object)
    warnings.filterwarnings("ignore", module="sklearn")  # It warns of each column with ties.
    discretizer = KBinsDiscretizer(job.count("buckets"), encode="ordinal", random_state=0)
    seconds, _ = job.best_time(
        lambda: (discretizer.fit_transform(numbers), OrdinalEncoder().fit_transform(text))
    )
    return {"seconds": seconds, "version": sklearn.__version__}
