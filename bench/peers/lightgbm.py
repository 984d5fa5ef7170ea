"""Dataset construction, which bins by a sample of 200,000 rows."""

import lightgbm
import numpy as np

from peers.job import Job

VERSION = lightgbm.__version__


def fit_bucketize(job: Job) -> float:
    table = np.ascontiguousarray(job.columns("float32").T)
    params = {
        "max_bin": job.count("buckets"),
        "num_threads": job.count("threads"),
        "enable_bundle": False,  # Bundling features is no part of this job.
        "verbose": -1,
    }
    return job.best_time(lambda: lightgbm.Dataset(table, params=params).construct())[0]
