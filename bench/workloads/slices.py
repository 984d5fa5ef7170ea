"""Assigning to slices, and reading them, beside NumPy, PyTorch and Eigen."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from harness import TURN_SECONDS, Bench
from peers.assignment import parse_index, sides
from results import Row
from runners import Job
from slice_race import TURNS, SliceRace, race_patterns
from workloads import bindings


@dataclass(frozen=True)
class Pattern:
    dtype: str
    shape: tuple[int, ...]
    index: str
    action: str = "write"  # Or read, fill or transpose; see peers/assignment.py.


REFERENCE = {
    "whole-rows": Pattern("float32", (4096, 4096), "1024:3072"),
    "block": Pattern("float32", (1024, 1024), "100:900, 100:900"),
    "every-second": Pattern("float32", (512, 512), ":, ::2"),
    "reversed": Pattern("float32", (512, 512), ":, ::-1"),
    "three-columns": Pattern("float32", (100_000, 8), ":, 2:5"),
    "one-column": Pattern("float32", (100_000, 16), ":, 3"),
    "rgb-to-bgr": Pattern("uint8", (1080, 1920, 3), "..., ::-1"),
    "rgb-into-rgba": Pattern("uint8", (1080, 1920, 4), "..., :3"),
    "one-channel": Pattern("uint8", (1080, 1920, 3), "..., 1"),
    "mirror": Pattern("uint8", (1080, 1920, 3), ":, ::-1"),
    "cache-step": Pattern("float16", (8, 32, 512, 128), ":, :, 77:78"),
    "tiny": Pattern("float32", (8, 8), "2:6, 2:6"),
}

THROUGH_BINDINGS = "whole-rows", "block", "mirror"

VARIATIONS = {
    "5-reversed-int16": Pattern("int16", (720, 1280, 5), "..., ::-1"),
    "3-reversed-double": Pattern("float64", (100_000, 3), ":, ::-1"),
    "7-of-9-bytes": Pattern("uint8", (500_000, 9), ":, 1:8"),
    "21-of-50-floats": Pattern("float32", (30_000, 50), ":, 9:30"),
    "mirror-6-int16": Pattern("int16", (600, 800, 6), ":, ::-1"),
    "short-reversed": Pattern("uint8", (20_000, 40), ":, ::-1"),
    "every-third-int16": Pattern("int16", (512, 1536), ":, ::3"),
    "every-7th-double": Pattern("float64", (300, 2100), "::-1, ::-7"),
    "read-channel": Pattern("uint8", (1080, 1920, 3), "..., 1", "read"),
    "read-half-size": Pattern("uint8", (1080, 1920, 3), "::2, ::2", "read"),
    "read-column": Pattern("float64", (100_000, 11), ":, 3", "read"),
    "fill-block": Pattern("float32", (1024, 1024), "100:900, 100:900", "fill"),
    "fill-bytes": Pattern("uint8", (1080, 1920), "...", "fill"),
    "fill-channel": Pattern("uint8", (1080, 1920, 4), "..., 3", "fill"),
    "transpose": Pattern("float32", (1000, 1000), "...", "transpose"),
    "transpose-2048": Pattern("float64", (2048, 2048), "...", "transpose"),
    "transpose-bytes": Pattern("uint8", (1500, 2500), "...", "transpose"),
    "interleave-3": Pattern("uint8", (2_000_000, 3), "...", "transpose"),
    "deinterleave-6": Pattern("int16", (6, 500_000), "...", "transpose"),
}


def _prepare(bench: Bench, pattern: Pattern) -> SliceRace:
    random = np.random.default_rng(bench.options.seed)
    tensor = random.integers(0, 256, pattern.shape, np.uint8).astype(pattern.dtype)
    part = tensor[parse_index(pattern.index)]
    count = 1 if pattern.action == "fill" else part.size
    value = random.integers(0, 256, count, np.uint8).astype(pattern.dtype)
    job: Job = {
        "job": "assign",
        "budget": TURN_SECONDS / bench.options.shrink,
        "action": pattern.action,
        "dtype": pattern.dtype,
        "shape": " ".join(map(str, pattern.shape)),
        "index": pattern.index,
        "tensor": bench.folder / "tensor",
        "value": bench.folder / "value",
    }
    tensor.tofile(bench.folder / "tensor")
    value.tofile(bench.folder / "value")
    target, source = sides(pattern.action, part, value)
    target[...] = source
    expected = (value if pattern.action == "read" else tensor).tobytes()
    peers: dict[str, tuple[str, Job]] = {
        "NumPy": ("numpy", job),
        "PyTorch": ("torch", job),
        "Eigen": ("c", {**job, **_eigen_ranges(pattern), "job": "eigen-assign"}),
    }
    return SliceRace(bench, "slice", job, part.size, expected, peers)


def _eigen_ranges(pattern: Pattern) -> Job:
    """A range for each axis, with whole leading axes merged to leave three at most."""
    shape, index = list(pattern.shape), list(parse_index(pattern.index))
    at = index.index(...) if ... in index else len(index)
    index[at : at + 1] = [slice(None)] * (len(shape) - len(index) + (... in index))
    shape, index = [math.prod(shape[:-2]), *shape[-2:]][-len(shape) :], index[-3:]
    ranges = [
        (entry, entry + 1, 1) if isinstance(entry, int) else entry.indices(extent)
        for entry, extent in zip(index, shape, strict=True)
    ]
    lists = zip(("shape", "begin", "end", "strides"), (shape, *zip(*ranges)), strict=True)
    return {name: " ".join(map(str, numbers)) for name, numbers in lists}


def rows(bench: Bench) -> Iterator[Row]:
    yield from race_patterns(bench, "slice", _prepare, REFERENCE, VARIATIONS)
    for case in THROUGH_BINDINGS:
        if wanted := bindings.wanted(bench, "slice", case):
            race = _prepare(bench, REFERENCE[case])
            yield from bindings.beside_c(bench, wanted, race.job, partial(race.ours, case), TURNS)
