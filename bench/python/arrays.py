"""The jobs that every binding does, on NumPy's arrays."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from gbtkit import Bucketizer, QuantileResource, Variable

from peers.assignment import parse_index
from peers.job import Job

SHARDS = 16


def best_time[T](job: Job, call: Callable[[], T]) -> tuple[float, T]:
    """Each repeat first frees what the last one made, as in the other runners."""
    made: list[T] = []

    def repeat() -> None:
        made.clear()
        made.append(call())

    repeat()  # Job times a slow call only once, but C's runner has the best of two.
    return job.best_time(repeat)[0], made[0]


class Table:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.buckets, self.threads = job.count("buckets"), job.count("threads")
        shape = job.count("rows"), job.count("features")
        order: Any = "C" if job["layout"] == "rows" else "F"
        self.values: Any = np.fromfile(job["values"], job["dtype"]).reshape(shape, order=order)
        self.ids = np.zeros(shape, job["ids_dtype"], order)
        self.weights = job.weights() if job["weights"] else None
        if job["layout"] == "arrow":
            import pyarrow as pa

            columns = [pa.array(column, from_pandas=True) for column in self.values.T]
            self.values = pa.record_batch(columns, list(map(str, range(shape[1]))))

    def empty(self, *, exact: bool = False) -> QuantileResource:
        epsilon = float(self.job["epsilon"]) or None
        features = self.ids.shape[1]
        return QuantileResource(features, epsilon=epsilon, exact=exact, max_threads=self.threads)

    def added(self, rows: slice | None = None) -> QuantileResource:
        resource = self.empty()
        resource.add(self.values if rows is None else self.values[rows], self.weights)
        return resource

    def fitted(self) -> QuantileResource:
        resource = self.added()
        resource.flush(self.buckets)
        return resource

    def bucketized(self, resource: QuantileResource) -> QuantileResource:
        resource.bucketize(self.values, out=self.ids)
        return resource

    def time(self, call: Callable[[], QuantileResource]) -> float:
        seconds, resource = best_time(self.job, call)
        self.write(resource)
        return seconds

    def write(self, resource: QuantileResource) -> None:
        if not resource.is_ready:
            resource.flush(self.buckets)
        write_boundaries(self.job, resource.bucketizer())
        self.ids.ravel("K").tofile(Path(self.job["out"], "ids"))
        features, fractions = range(self.ids.shape[1]), self.job.fractions()
        self.job.write_quantiles([resource.quantiles(feature, fractions) for feature in features])


def write_boundaries(job: Job, bucketizer: Bucketizer) -> None:
    padded = np.full((bucketizer.num_features, job.count("buckets")), np.nan)
    for feature, row in enumerate(padded):
        boundaries = bucketizer.feature(feature).boundaries
        row[: len(boundaries)] = boundaries
    padded.tofile(Path(job["out"], "boundaries"))


def sketch(job: Job) -> float:
    table = Table(job)
    return table.time(table.fitted)


def fit_bucketize(job: Job) -> float:
    table = Table(job)
    return table.time(lambda: table.bucketized(table.fitted()))


def bucketize(job: Job) -> float:
    table = Table(job)
    resource = table.fitted()
    if job.count("batch_rows") > 1:
        return table.time(lambda: table.bucketized(resource))
    serve, rows = resource.bucketizer().bucketize_row, table.values.tolist()
    seconds, table.ids[:] = job.best_time(lambda: list(map(serve, rows)))
    table.write(resource)
    return seconds


def exact(job: Job) -> float:
    table = Table(job)
    seconds, bucketizer = best_time(
        job, lambda: table.empty(exact=True).fit(table.values, table.buckets, mode="quantiles")
    )
    write_boundaries(job, bucketizer)
    return seconds


def merge(job: Job) -> float:
    table = Table(job)
    shards = [table.added(*job.batches(shard, SHARDS)) for shard in range(SHARDS)]

    def merged() -> QuantileResource:
        resource = table.empty()
        for shard in shards:
            resource.merge(shard)
        return resource

    return table.time(merged)


def save(job: Job) -> float:
    table = Table(job)
    seconds, saved = job.best_time(table.added().save)
    table.write(QuantileResource.load(saved))
    return seconds


def load(job: Job) -> float:
    table = Table(job)
    saved = table.added().save()
    return table.time(lambda: QuantileResource.load(saved))


def fit_bucketize_sparse(job: Job) -> float:
    matrix, threads = job.sparse_matrix(), job.count("threads")

    def fit_and_bucketize() -> tuple[Bucketizer, Any, Any]:
        resource = QuantileResource(max_threads=threads)
        resource.add(matrix)
        resource.flush(job.count("buckets"))
        bucketizer = resource.bucketizer()
        return bucketizer, *bucketizer.bucketize_sparse(matrix, dtype="uint8", max_threads=threads)

    seconds, (bucketizer, stored, absent) = best_time(job, fit_and_bucketize)
    write_boundaries(job, bucketizer)
    stored.data.tofile(Path(job["out"], "stored_ids"))
    absent.tofile(Path(job["out"], "absent_ids"))
    return seconds


def assign(job: Job) -> float:
    tensor, value = (np.fromfile(job[name], job["dtype"]) for name in ("tensor", "value"))
    tensor, index = tensor.reshape(*map(int, job["shape"].split())), parse_index(job["index"])
    variable = Variable.wrap(tensor, max_threads=job.count("threads"))
    value = value.reshape(tensor[index].shape)
    seconds, _ = job.best_time(lambda: variable.assign(index, value))
    tensor.tofile(Path(job["out"], "result"))
    return seconds
