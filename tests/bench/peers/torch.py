"""torch.bucketize on each contiguous column, into int32 that is already allocated."""

import torch

from peers.job import Job

VERSION = torch.__version__.partition("+")[0]


def bucketize(job: Job) -> float:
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
