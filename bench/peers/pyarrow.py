"""Arrow's hash kernels, on its string type. They use one thread."""

import pyarrow as pa
import pyarrow.compute as pc

from peers.job import Job

VERSION = pa.__version__


def read_column(job: Job) -> pa.StringArray:
    return pa.ipc.open_file(job["file"]).get_batch(0).column(0).cast(pa.string())


def count(job: Job) -> float:
    column = read_column(job)
    return job.best_time(lambda: pc.value_counts(column))[0]


def ids(job: Job) -> float:
    column, categories = read_column(job), pa.array(job.categories(), pa.string())
    return job.best_time(lambda: pc.index_in(column, categories))[0]
