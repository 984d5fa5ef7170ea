"""Pool.quantize on column-major float32, which a Pool takes without a copy."""

import catboost

from peers.job import Job, UnsupportedError

VERSION = catboost.__version__


def fit_bucketize(job: Job) -> float:
    table, threads = job.columns("float32").T, job.count("threads")
    if (table == table[0]).all():
        raise UnsupportedError("it refuses a table whose features are all constant")
    params = {"border_count": job.count("buckets") - 1, "thread_count": threads}

    def quantize() -> None:
        # The public `quantize` only wraps this, and cannot be held to a thread count.
        catboost.Pool(table, thread_count=threads)._quantize(params)

    return job.best_time(quantize)[0]
