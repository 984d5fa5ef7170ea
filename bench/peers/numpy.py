"""NumPy has no threads of its own, but releases the GIL."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from peers.assignment import time_assignment
from peers.job import Job
from peers.update import numpy_spellings, time_update

VERSION = np.__version__


def bucketize(job: Job) -> float:
    columns, boundaries, threads = job.columns(), job.boundaries(), job.count("threads")
    ids = np.empty(columns.shape, job["ids_dtype"])
    shards = [job.batches(shard, threads) for shard in range(threads)]

    def search(batches: list[slice]) -> None:
        for rows in batches:
            for feature, edges in enumerate(boundaries):
                ids[feature, rows] = edges.searchsorted(columns[feature, rows])

    with ThreadPoolExecutor(threads) as pool:
        spread = pool.map if threads > 1 else map
        return job.best_time(lambda: list(spread(search, shards)))[0]


def sort(job: Job) -> float:
    """Exact quantiles, for a table that is all in memory and has no weights."""
    columns, fractions, threads = job.columns(), job.fractions(), job.count("threads")
    ranks = [(fractions * np.count_nonzero(~np.isnan(column))).astype(int) for column in columns]
    with ThreadPoolExecutor(threads) as pool:
        spread = pool.map if threads > 1 else map
        seconds, quantiles = job.best_time(
            lambda: list(spread(lambda column, own: np.sort(column)[own], columns, ranks))
        )
    job.write_quantiles(quantiles)
    return seconds


def assign(job: Job) -> float:
    return time_assignment(job, np.asarray)


def update(job: Job) -> float:
    return time_update(job, np.asarray, numpy_spellings)
