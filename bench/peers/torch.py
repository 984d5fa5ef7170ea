"""PyTorch, on tensors that are already allocated."""

import torch

from peers.assignment import parse_index, time_assignment
from peers.job import Job, UnsupportedError
from peers.update import Operands, Spelling, time_update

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


def _prepare_to_slice(job: Job) -> None:
    if any(isinstance(part, slice) and (part.step or 1) < 0 for part in parse_index(job["index"])):
        raise UnsupportedError("it has no negative strides")
    torch.set_num_threads(job.count("threads"))


def assign(job: Job) -> float:
    _prepare_to_slice(job)
    with torch.inference_mode():
        return time_assignment(job, torch.from_numpy)


def _spellings(o: Operands) -> list[Spelling]:
    if o.action == "add":
        return [lambda: o.tensor[o.index].add_(o.value)]
    # Some calls take only int64 indices, or one for each element. Those are made outside the clock.
    wide = o.indices.long()
    rows = o.value.expand(len(wide), *o.tensor.shape[1:])
    each = wide.view(-1, *[1] * (rows.ndim - 1)).expand_as(rows)
    spellings: dict[str, list[Spelling]] = {
        "gather": [
            lambda: torch.index_select(o.tensor, 0, o.indices, out=o.value),
            lambda: torch.gather(o.tensor, 0, each, out=o.value),
        ],
        "scatter": [
            lambda: o.tensor.index_copy_(0, wide, rows),
            lambda: o.tensor.index_put_((wide,), o.value),
            lambda: o.tensor.scatter_(0, each, rows),
        ],
        "scatter-add": [
            lambda: o.tensor.index_add_(0, o.indices, rows),
            lambda: o.tensor.scatter_add_(0, each, rows),
        ],
    }
    return spellings[o.action]


def update(job: Job) -> float:
    if job["source_index"]:
        raise UnsupportedError("it refuses a value that overlaps its destination")
    _prepare_to_slice(job)
    with torch.inference_mode():
        return time_update(job, torch.from_numpy, _spellings)
