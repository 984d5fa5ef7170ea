"""Assigning to slices, and reading them, beside NumPy, PyTorch and Eigen."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from statistics import geometric_mean

import numpy as np

from environment import BenchError
from harness import TURN_SECONDS, Bench, is_avx512
from peers.assignment import parse_index, sides
from results import Row, Timing
from runners import Job
from workloads import bindings

TARGETS = "best", "avx2"
# The speedup over the fastest peer: on average with AVX-512 and without, and at worst.
MEAN_SPEEDUP_AVX512 = 3.0
MEAN_SPEEDUP_OTHERWISE = 2.0
LEAST_SPEEDUP = 0.95
TURNS = 5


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


class _Race:
    """One pattern's inputs, and the result that NumPy says they give."""

    def __init__(self, bench: Bench, pattern: Pattern) -> None:
        self._bench = bench
        random = np.random.default_rng(bench.options.seed)
        tensor = random.integers(0, 256, pattern.shape, np.uint8).astype(pattern.dtype)
        index = parse_index(pattern.index)
        count = 1 if pattern.action == "fill" else tensor[index].size
        value = random.integers(0, 256, count, np.uint8).astype(pattern.dtype)
        self.values = tensor[index].size
        self.job: Job = {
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
        target, source = sides(pattern.action, tensor[index], value)
        target[...] = source
        self._expected = (value if pattern.action == "read" else tensor).tobytes()
        self._peers: dict[str, tuple[str, Job]] = {
            "NumPy": ("numpy", self.job),
            "PyTorch": ("torch", self.job),
            "Eigen": ("c", {**self.job, **_eigen_ranges(pattern), "job": "eigen-assign"}),
        }

    def ours(self, case: str, interface: str = "c", target: str = "best") -> Row:
        reply = self._bench.ask(interface, self.job, target=target)
        self._check("gbtkit")
        seconds = float(reply["seconds"])
        return Row("slice", case, interface, 1, reply["target"], seconds, values=self.values)

    def peers(self) -> Iterator[Timing]:
        """One that gives no time is not asked again."""
        for name, (runner, job) in list(self._peers.items()):
            if reply := self._bench.ask_peer(name, runner, job):
                self._check(name)
                yield Timing(f"{name} {reply['version']}", float(reply["seconds"]))
            else:
                del self._peers[name]

    def _check(self, name: str) -> None:
        if (self._bench.out / "result").read_bytes() != self._expected:
            raise BenchError(f"{name} gave a wrong result")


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


def _rows(bench: Bench, case: str, pattern: Pattern) -> Iterator[tuple[str, Row]]:
    if targets := [t for t in TARGETS if bench.wants("slice", case, target=t)]:
        with bench.attempt(f"slice {case}"):
            race = _Race(bench, pattern)
            theirs: dict[str, list[Timing]] = defaultdict(list)
            ours: dict[str, list[Row]] = defaultdict(list)
            for _ in range(TURNS):
                for timing in race.peers():
                    theirs[timing.name].append(timing)
                for target in targets:
                    ours[target].append(race.ours(case, target=target))
            peers = [min(turns, key=attrgetter("seconds")) for turns in theirs.values()]
            for target, turns in ours.items():
                row = min(turns, key=attrgetter("seconds"))
                row.race(peers, LEAST_SPEEDUP)
                yield target, row


def rows(bench: Bench) -> Iterator[Row]:
    raced: dict[str, list[Row]] = {target: [] for target in TARGETS}
    for case, pattern in REFERENCE.items():
        for target, row in _rows(bench, case, pattern):
            raced[target].append(row)
            yield row
    for own in raced.values():
        peer_times = [row.peer_seconds for row in own if row.peer_seconds]
        if len(peer_times) == len(REFERENCE):
            seconds = geometric_mean(row.seconds for row in own)
            mean = Row("slice", "geometric-mean", "c", 1, own[0].target, seconds)
            fastest = Timing("the fastest on each", geometric_mean(peer_times))
            speedup = MEAN_SPEEDUP_AVX512 if is_avx512(mean.target) else MEAN_SPEEDUP_OTHERWISE
            mean.race([fastest], speedup)
            yield mean
    for case, pattern in VARIATIONS.items():
        yield from (row for _, row in _rows(bench, case, pattern))
    for case in THROUGH_BINDINGS:
        if wanted := bindings.wanted(bench, "slice", case):
            race = _Race(bench, REFERENCE[case])
            yield from bindings.beside_c(bench, wanted, race.job, partial(race.ours, case), TURNS)
