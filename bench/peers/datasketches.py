"""KLL, fed whole columns. It holds the GIL, so more threads mean processes and a merge."""

import multiprocessing
from collections.abc import Callable
from importlib import metadata
from typing import Any

import datasketches

from peers.job import Job

VERSION = metadata.version("datasketches")
MERGED_SHARDS = 16

# Forked workers inherit the table through this.
_sketch_shard: Callable[[int], list[Any]]


def _kind(job: Job) -> Any:
    is_narrow = job["dtype"] == "float32"
    return datasketches.kll_floats_sketch if is_narrow else datasketches.kll_doubles_sketch


def _empty(job: Job) -> list[Any]:
    k = round(1.5 / float(job["epsilon"]))  # Its observed rank error is then about epsilon.
    return [_kind(job)(k) for _ in range(job.count("features"))]


def _sketcher(job: Job, shards: int) -> Callable[[int], list[Any]]:
    columns = job.columns("float32" if job["dtype"] == "float32" else "float64")
    batches = [[list(columns[:, rows]) for rows in job.batches(i, shards)] for i in range(shards)]

    def sketch_shard(shard: int) -> list[Any]:
        sketches = _empty(job)
        for batch in batches[shard]:
            for one, values in zip(sketches, batch):
                one.update(values)
        return sketches

    return sketch_shard


def _save(sketches: list[Any]) -> list[bytes]:
    return [one.serialize() for one in sketches]


def _load(job: Job, saved: list[bytes]) -> list[Any]:
    return list(map(_kind(job).deserialize, saved))


def _merge(job: Job, shards: list[list[Any]]) -> list[Any]:
    merged = _empty(job)
    for shard in shards:
        for total, one in zip(merged, shard):
            total.merge(one)
    return merged


def _quantiles(job: Job, sketches: list[Any]) -> list[Any]:
    fractions = job.fractions().tolist()
    return [one.get_quantiles(fractions) for one in sketches]


def _saved_shard(shard: int) -> list[bytes]:
    return _save(_sketch_shard(shard))


def sketch(job: Job) -> float:
    global _sketch_shard
    workers = job.count("threads")
    _sketch_shard = _sketcher(job, workers)
    if workers == 1:
        seconds, quantiles = job.best_time(lambda: _quantiles(job, _sketch_shard(0)))
    else:
        with multiprocessing.get_context("fork").Pool(workers) as pool:

            def spread() -> list[Any]:
                shards = [_load(job, saved) for saved in pool.map(_saved_shard, range(workers), 1)]
                return _quantiles(job, _merge(job, shards))

            seconds, quantiles = job.best_time(spread)
    job.write_quantiles(quantiles)
    return seconds


def _time_sketches(job: Job, make: Callable[[], list[Any]]) -> float:
    seconds, sketches = job.best_time(make)
    job.write_quantiles(_quantiles(job, sketches))
    return seconds


def merge(job: Job) -> float:
    shards = list(map(_sketcher(job, MERGED_SHARDS), range(MERGED_SHARDS)))
    return _time_sketches(job, lambda: _merge(job, shards))


def save(job: Job) -> float:
    sketches = _sketcher(job, 1)(0)
    return job.best_time(lambda: _save(sketches))[0]


def load(job: Job) -> float:
    saved = _save(_sketcher(job, 1)(0))
    return _time_sketches(job, lambda: _load(job, saved))
