"""A job as a peer sees it. Whatever a peer does outside `best_time` is free."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

SHORTEST_SAMPLE_SECONDS = 1e-4  # Quicker calls are timed in groups, to hide the clock's cost.
NO_REPEAT_SECONDS = 0.5  # A call this slow gains little from warm caches.


class UnsupportedError(Exception):
    """The library has no way to do this job."""


class Job(dict[str, str]):
    def count(self, name: str) -> int:
        return int(self[name])

    def best_time(self, call: Callable[[], T]) -> tuple[float, T]:
        """The seconds of the fastest call, and what the last one returned."""
        deadline = time.perf_counter() + float(self["budget"])
        times: list[float] = []
        calls = 1
        while True:
            start = time.perf_counter()
            for _ in range(calls):
                result = call()
            end = time.perf_counter()
            times.append((end - start) / calls)
            if end > deadline and (len(times) > 1 or times[0] > NO_REPEAT_SECONDS):
                return min(times), result
            if end - start < SHORTEST_SAMPLE_SECONDS:
                calls *= 2

    def columns(self, dtype: str | None = None) -> Any:
        """The table as a [features, rows] array."""
        values = np.fromfile(self["values"], self["dtype"]).astype(dtype or self["dtype"])
        return values.reshape(self.count("features"), self.count("rows"))

    def sparse_matrix(self) -> Any:
        from scipy.sparse import csr_matrix

        values = np.fromfile(self["values"], np.float32)
        indices, offsets = (np.fromfile(self[name], np.int32) for name in ("indices", "offsets"))
        return csr_matrix((values, indices, offsets), (self.count("rows"), self.count("features")))

    def weights(self) -> Any:
        if self["weights"]:
            return np.fromfile(self["weights"], np.float32)
        return np.ones(self.count("rows"), np.float32)

    def batches(self, shard: int = 0, shards: int = 1) -> list[slice]:
        """The rows of each call, within one of `shards` equal parts of the table."""
        rows, step = self.count("rows"), self.count("batch_rows")
        begin, end = rows * shard // shards, rows * (shard + 1) // shards
        return [slice(row, min(row + step, end)) for row in range(begin, end, step)]

    def boundaries(self, dtype: str | None = None) -> list[Any]:
        padded = np.fromfile(self["boundaries"]).reshape(-1, self.count("buckets"))
        lists = padded[: self.count("features")]
        return [edges[~np.isnan(edges)].astype(dtype or self["dtype"]) for edges in lists]

    def categories(self) -> list[str]:
        return Path(self["categories"]).read_text().split("\0")[:-1]

    def fractions(self) -> Any:
        return np.arange(1, self.count("buckets")) / self.count("buckets")

    def write_quantiles(self, quantiles: Sequence[Any]) -> None:
        """A list that merged ties has left short is padded; the driver does not score it."""
        padded = [np.resize(values, self.count("buckets") - 1) for values in quantiles]
        np.array(padded, np.float64).tofile(Path(self["out"], "quantiles"))
