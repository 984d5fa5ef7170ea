"""Adding to slices, shifting them, and gathering and scattering rows, beside NumPy and PyTorch."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from harness import TURN_SECONDS, Bench
from peers.assignment import parse_index
from peers.update import Operands, numpy_spellings
from results import Row
from runners import Job
from slice_race import SliceRace, race_patterns

WORKLOAD = "slice-update"


@dataclass(frozen=True)
class Pattern:
    action: str  # See peers/update.py.
    dtype: str
    shape: tuple[int, ...]
    index: str = "..."
    source_index: str = ""  # If given, the value is this slice of the tensor itself.
    value_shape: tuple[int, ...] | None = None  # If given, the value is broadcast.
    transposed: bool = False
    indices: int = 0  # How many, drawn evenly from the rows.
    indices_dtype: str = "int64"


def _by_rows(tables: dict[str, tuple[str, tuple[int, ...], int, str]]) -> dict[str, Pattern]:
    return {
        f"{action}-{name}": Pattern(action, dtype, shape, indices=count, indices_dtype=index_type)
        for action in ("gather", "scatter", "scatter-add")
        for name, (dtype, shape, count, index_type) in tables.items()
    }


REFERENCE = {
    "add-whole-rows": Pattern("add", "float32", (4096, 1024), "1024:3072"),
    "add-block": Pattern("add", "float32", (1024, 1024), "100:900, 100:900"),
    "add-every-second": Pattern("add", "float32", (512, 512), ":, ::2"),
    "add-reversed": Pattern("add", "float32", (512, 512), ":, ::-1"),
    "add-three-columns": Pattern("add", "float32", (100_000, 8), ":, 2:5"),
    "add-one-column": Pattern("add", "float64", (100_000, 16), ":, 3"),
    "add-rgb-to-rgba": Pattern("add", "uint8", (1080, 1920, 4), "..., :3"),
    "add-half-block": Pattern("add", "float16", (1024, 1024), "100:900, 100:900"),
    "add-scalar": Pattern("add", "int32", (1024, 1024), "100:900, 100:900", value_shape=()),
    "add-bias": Pattern("add", "float32", (4096, 128), value_shape=(128,)),
    "add-column": Pattern("add", "float64", (10_000, 24), value_shape=(10_000, 1)),
    "add-transposed": Pattern("add", "float32", (1000, 1000), transposed=True),
} | _by_rows(
    {
        "1-small": ("float64", (256,), 200_000, "int64"),
        "1-large": ("float32", (4_000_000,), 200_000, "int32"),
        "4-small": ("int32", (4096, 4), 100_000, "int64"),
        "16-large": ("float32", (1_000_000, 16), 50_000, "int64"),
        "64-small": ("float32", (1000, 64), 8192, "int32"),
        "128-large": ("float16", (200_000, 128), 8192, "int64"),
        "512-large": ("float32", (30_000, 512), 2048, "int64"),
    }
)

VARIATIONS = {
    "shift-down": Pattern("assign", "float32", (1_000_000,), ":-1", "1:"),
    "shift-up": Pattern("assign", "float64", (30_000,), "1:", ":-1"),
    "shift-rows": Pattern("assign", "float32", (2000, 300), "1:", ":-1"),
    "shift-columns": Pattern("assign", "uint8", (1080, 1920), ":, 1:", ":, :-1"),
    "shift-windows": Pattern("assign", "float64", (50_000, 5), ":, :-1", ":, 1:"),
    "shift-every-second": Pattern("assign", "int16", (500_000,), ":-2:2", "2::2"),
    "add-shifted": Pattern("add", "int64", (300_000,), "1:", ":-1"),
    "add-in-cache": Pattern("add", "float32", (30_000,)),
    "add-bytes": Pattern("add", "int8", (1080, 1920)),
    "add-complex": Pattern("add", "complex64", (600, 500), "::2, 7:"),
    "add-rgb-bias": Pattern("add", "uint8", (1080, 1920, 3), value_shape=(3,)),
    "add-scalar-strided": Pattern("add", "int64", (300_000,), "::3", value_shape=()),
    "add-tiny": Pattern("add", "float32", (8, 8), "2:6, 2:6"),
    "scatter-zeros": Pattern("scatter", "float32", (10_000, 48), value_shape=(), indices=5000),
    "scatter-add-ones": Pattern("scatter-add", "int64", (1000,), value_shape=(), indices=200_000),
} | _by_rows(
    {
        "1-bytes": ("uint8", (50_000,), 200_000, "int32"),
        "3-bytes": ("uint8", (256, 3), 200_000, "int32"),
        "2-double": ("float64", (255, 2), 200_000, "int32"),
        "50-large": ("float32", (400_000, 50), 20_000, "int64"),
        "300-small": ("float32", (200, 300), 1000, "int64"),
        "images": ("uint8", (200, 224, 224, 3), 32, "int64"),
    }
)


def _prepare(bench: Bench, pattern: Pattern) -> SliceRace:
    if pattern.indices:
        num_rows = max(pattern.shape[0] // bench.options.shrink, 2)
        pattern = replace(pattern, shape=(num_rows, *pattern.shape[1:]))
    random = np.random.default_rng(bench.options.seed)
    part = np.broadcast_to(0, pattern.shape)[parse_index(pattern.index)].shape
    if pattern.indices:
        part = (pattern.indices, *part[1:])
    value_shape = part if pattern.value_shape is None else pattern.value_shape
    # Small whole numbers give every library the same sums.
    arrays = {
        "tensor": random.integers(0, 100, pattern.shape, np.uint8).astype(pattern.dtype),
        "value": random.integers(1, 9, value_shape, np.uint8).astype(pattern.dtype),
        "indices": random.integers(0, pattern.shape[0], pattern.indices, pattern.indices_dtype),
    }
    for name, array in arrays.items():
        array.tofile(bench.folder / name)
    job: Job = {
        "job": "update",
        "budget": TURN_SECONDS / bench.options.shrink,
        "action": pattern.action,
        "dtype": pattern.dtype,
        "shape": " ".join(map(str, pattern.shape)),
        "index": pattern.index,
        "source_index": pattern.source_index,
        "value_shape": " ".join(map(str, value_shape[:: -1 if pattern.transposed else 1])),
        "transposed": "yes" if pattern.transposed else "",
        "indices_dtype": pattern.indices_dtype,
        **{name: bench.folder / name for name in arrays},
    }
    operands = Operands.read(job)
    numpy_spellings(operands)[0]()
    peers = {"NumPy": ("numpy", job), "PyTorch": ("torch", job)}
    return SliceRace(bench, WORKLOAD, job, math.prod(part), operands.written(), peers)


def rows(bench: Bench) -> Iterator[Row]:
    return race_patterns(bench, WORKLOAD, _prepare, REFERENCE, VARIATIONS)
