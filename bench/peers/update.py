"""What the `update` job means, in NumPy's terms."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from peers.assignment import parse_index
from peers.job import Job

Spelling = Callable[[], object]


@dataclass
class Operands:
    action: str
    tensor: Any
    value: Any  # Or the updates, or the result of a gather.
    indices: Any
    index: tuple[Any, ...]
    source_index: tuple[Any, ...] | None

    @classmethod
    def read(cls, job: Mapping[str, Any], wrap: Callable[[Any], Any] = np.asarray) -> Self:
        """`wrap` makes a library's tensor over an array."""

        def array(name: str, shape: str) -> Any:
            return np.fromfile(job[name], job["dtype"]).reshape([*map(int, job[shape].split())])

        value = array("value", "value_shape")
        return cls(
            job["action"],
            wrap(array("tensor", "shape")),
            wrap(value.T if job["transposed"] else value),
            wrap(np.fromfile(job["indices"], job["indices_dtype"])),
            parse_index(job["index"]),
            parse_index(job["source_index"]) if job["source_index"] else None,
        )

    def source(self) -> Any:
        return self.value if self.source_index is None else self.tensor[self.source_index]

    def written(self) -> bytes:
        return np.asarray(self.value if self.action == "gather" else self.tensor).tobytes()


def numpy_spellings(o: Operands) -> Sequence[Spelling]:
    """The first is the plainest."""

    def add() -> None:
        part = o.tensor[o.index]
        part += o.source()

    spellings: dict[str, list[Spelling]] = {
        "add": [add],
        "assign": [lambda: o.tensor.__setitem__(o.index, o.source())],
        # Unless it may skip the check of the indices, take() goes through a buffer.
        "gather": [lambda: o.tensor.take(o.indices, 0, o.value, "clip")],
        "scatter": [lambda: o.tensor.__setitem__(o.indices, o.value)],
        "scatter-add": [lambda: np.add.at(o.tensor, o.indices, o.value)],
    }
    if o.tensor.ndim == 1:
        spellings["scatter"].append(lambda: o.tensor.put(o.indices, o.value, "clip"))
    return spellings[o.action]


def time_update(
    job: Job, wrap: Callable[[Any], Any], spell: Callable[[Operands], Sequence[Spelling]]
) -> float:
    """The time of the fastest spelling. The result is that of its first call."""
    timed = []
    with np.errstate(all="ignore"):  # Sums that are repeated overflow.
        for choice in range(len(spell(Operands.read(job, wrap)))):
            operands = Operands.read(job, wrap)
            call = spell(operands)[choice]
            call()
            written = operands.written()
            timed.append((job.best_time(call)[0], written))
    seconds, written = min(timed)
    Path(job["out"], "result").write_bytes(written)
    return seconds
