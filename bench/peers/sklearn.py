"""The bin mapper of HistGradientBoosting, on its own float64. It follows OMP_NUM_THREADS."""

from typing import Any

import sklearn
from sklearn.ensemble._hist_gradient_boosting.binning import _BinMapper

from peers.job import Job, UnsupportedError

VERSION = sklearn.__version__


def _mapper(job: Job) -> Any:
    if job.count("buckets") > 255:
        raise UnsupportedError("it has at most 255 bins")
    return _BinMapper(job.count("buckets") + 1, random_state=0)


def _time_fit(job: Job, method: str) -> float:
    # Sampling the rows of a column-major table would copy all of it first.
    mapper, table = _mapper(job), job.columns("float64").T.copy(order="C")
    seconds, _ = job.best_time(lambda: getattr(mapper, method)(table))
    job.write_quantiles(mapper.bin_thresholds_)
    return seconds


def sketch(job: Job) -> float:
    return _time_fit(job, "fit")


def fit_bucketize(job: Job) -> float:
    return _time_fit(job, "fit_transform")


def bucketize(job: Job) -> float:
    mapper, table = _mapper(job), job.columns("float64").T
    mapper.fit(table[:1000])
    mapper.bin_thresholds_ = [edges[:-1] for edges in job.boundaries("float64")]
    batches = [table[rows].copy(order="F") for rows in job.batches()]
    return job.best_time(lambda: [mapper.transform(batch) for batch in batches])[0]
