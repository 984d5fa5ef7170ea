"""What the `assign` job means, in NumPy's terms."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from peers.job import Job


def parse_index(text: str) -> tuple[Any, ...]:
    index: tuple[Any, ...] = eval(f"np.index_exp[{text}]")
    return index


def sides(action: str, part: Any, value: Any) -> tuple[Any, Any]:
    """The target and the source, given the tensor's slice and the flat value."""
    if action == "fill":
        return part, value.reshape(())
    if action == "transpose":
        return part, value.reshape(part.shape[::-1]).T
    value = value.reshape(part.shape)
    return (value, part) if action == "read" else (part, value)


def time_assignment(job: Job, wrap: Callable[[Any], Any]) -> float:
    """For a library whose tensors index as NumPy's do. `wrap` makes one over an array."""
    shape, index = tuple(map(int, job["shape"].split())), parse_index(job["index"])
    arrays = [np.fromfile(job[name], job["dtype"]) for name in ("tensor", "value")]
    tensor = wrap(arrays[0].reshape(shape))
    target, source = sides(job["action"], tensor[index], wrap(arrays[1]))

    def read() -> None:
        target[...] = tensor[index]

    def write() -> None:
        tensor[index] = source

    reads = job["action"] == "read"
    seconds = job.best_time(read if reads else write)[0]
    arrays[reads].tofile(Path(job["out"], "result"))
    return seconds
