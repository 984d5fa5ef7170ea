"""PyTorch, on tensors that are already allocated."""

import torch

from peers.assignment import parse_index, time_assignment
from peers.job import Job, UnsupportedError

VERSION = torch.__version__.partition("+")[0]


def bucketize(job: Job) -> float:
    """torch.bucketize on each contiguous column, into int32."""
    torch.set_num_threads(job.count("threads"))
    columns = torch.from_numpy(job.columns())
    boundaries = [torch.from_numpy(edges) for edges in job.boundaries()]
    ids = torch.zeros(columns.shape, dtype=torch.int32)
    calls = [
        (columns[feature, rows], edges, ids[feature, rows])
        for rows in job.batches()
        for feature, edges in enumerate(boundaries)
    ]

    def search() -> None:
        for values, edges, out in calls:
            torch.bucketize(values, edges, out_int32=True, out=out)

    with torch.inference_mode():
        return job.best_time(search)[0]


def assign(job: Job) -> float:
    if any(isinstance(part, slice) and (part.step or 1) < 0 for part in parse_index(job["index"])):
        raise UnsupportedError("it has no negative strides")
    torch.set_num_threads(job.count("threads"))
    with torch.inference_mode():
        return time_assignment(job, torch.from_numpy)
