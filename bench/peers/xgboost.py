"""QuantileDMatrix, which sketches every row and keeps only the bin indices."""

import numpy as np
import xgboost

from peers.job import Job

VERSION = xgboost.__version__


def fit_bucketize(job: Job) -> float:
    table = np.ascontiguousarray(job.columns("float32").T)
    options = {"max_bin": job.count("buckets"), "nthread": job.count("threads")}
    seconds, matrix = job.best_time(lambda: xgboost.QuantileDMatrix(table, **options))
    # Each feature's cuts start below its minimum and end above its maximum.
    offsets, cuts = matrix.get_quantile_cut()
    job.write_quantiles([own[1:-1] for own in np.split(cuts, offsets[1:-1].astype(int))])
    return seconds


def fit_bucketize_sparse(job: Job) -> float:
    table = job.sparse_matrix()
    options = {"max_bin": job.count("buckets"), "nthread": job.count("threads")}
    return job.best_time(lambda: xgboost.QuantileDMatrix(table, **options))[0]
