"""Polars, on its own string views. It has several ways to do each job, and the fastest counts."""

import polars as pl  # type: ignore[import-not-found]

from peers.job import Job
from peers.pyarrow import read_column

VERSION = pl.__version__


def count(job: Job) -> float:
    column = pl.from_arrow(read_column(job))
    return min(job.best_time(call)[0] for call in (column.value_counts, column.unique_counts))


def ids(job: Job) -> float:
    column, categories = pl.from_arrow(read_column(job)), job.categories()
    enum, old, new = pl.Enum(categories), pl.Series(categories), pl.Series(range(len(categories)))
    calls = [
        lambda: column.cast(enum, strict=False),
        lambda: column.replace_strict(old, new, default=len(categories)),
    ]
    return min(job.best_time(call)[0] for call in calls)
