"""Fitting and bucketizing a 1,000,000 x 10,000 matrix that stores 0.1% of its entries."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import oracles
from environment import BenchError
from harness import Bench
from results import Row, Timing
from tables import DISTRIBUTIONS, Spec
from workloads import bindings

SHAPE = Spec(rows=1_000_000, features=10_000)
DENSITY = 0.001
# Each case's layout, and what its absent entries are. To XGBoost they are always missing.
CASES = {
    "reference": ("rows", "zero"),
    "absent-missing": ("rows", "missing"),
    "csc": ("columns", "zero"),
}


class Matrix:
    """Its entries are in column order."""

    def __init__(self, spec: Spec, seed: int) -> None:
        self.spec = spec
        random = np.random.default_rng(seed)
        cells = np.cumsum(random.geometric(DENSITY, int(spec.values * DENSITY * 1.1))) - 1
        self.features, self.rows = np.divmod(cells[cells < spec.values], spec.rows)
        self.values = np.empty(len(self.rows), np.float32)
        for kind, distribution in enumerate(DISTRIBUTIONS):
            chosen = self.features % len(DISTRIBUTIONS) == kind
            self.values[chosen] = distribution(random, int(chosen.sum()))
        self.orders = {
            "rows": np.argsort(self.rows, kind="stable"),
            "columns": np.arange(len(self.rows)),
        }

    def job(self, layout: str, absent: str, folder: Path) -> dict[str, object]:
        spec, order = self.spec, self.orders[layout]
        lines, indices, count = (
            (self.rows, self.features, spec.rows)
            if layout == "rows"
            else (self.features, self.rows, spec.features)
        )
        files = {
            part: folder / f"sparse-{layout}-{part}" for part in ("offsets", "indices", "values")
        }
        if not files["values"].exists():
            offsets = np.r_[0, np.bincount(lines, minlength=count).cumsum()]
            offsets.astype(np.int32).tofile(files["offsets"])
            indices[order].astype(np.int32).tofile(files["indices"])
            self.values[order].tofile(files["values"])
        shape = {"rows": spec.rows, "features": spec.features, "buckets": spec.buckets}
        return {"job": "fit-bucketize-sparse", "layout": layout, "absent": absent, **files, **shape}

    def check(self, layout: str, absent: str, out: Path) -> None:
        """Each feature must have all the buckets that it can, and ids that match them."""
        spec = self.spec
        boundaries = oracles.read(out / "boundaries", "float64", (spec.features, spec.buckets))
        absent_ids = oracles.read(out / "absent_ids", "uint8", (spec.features,))
        ids = np.empty(len(self.values), np.uint8)
        ids[self.orders[layout]] = oracles.read(out / "stored_ids", "uint8", ids.shape)
        starts = np.searchsorted(self.features, np.arange(spec.features + 1))
        for feature, padded in enumerate(boundaries):
            own = slice(starts[feature], starts[feature + 1])
            values, edges = self.values[own], padded[~np.isnan(padded)]
            ranked = np.sort(np.r_[values, 0] if absent == "zero" else values)
            oracles.check_edges(f"feature {feature}", edges, ranked, spec.buckets)
            absent_id = np.searchsorted(edges, 0) if absent == "zero" else max(len(edges), 1)
            if absent_ids[feature] != absent_id or any(ids[own] != np.searchsorted(edges, values)):
                raise BenchError(f"the ids of feature {feature} are not searchsorted's")


def rows(bench: Bench) -> Iterator[Row]:
    matrix = None
    peers: dict[int, list[Timing]] = {}
    for case in CASES:
        for threads in (1, 2) if case == "reference" else (1,):
            if not bench.wants("sparse", case, "c", threads):
                continue
            matrix = matrix or Matrix(bench.shrunk(SHAPE), bench.options.seed)
            with bench.attempt(f"sparse {case} {threads}"):
                row = _timed(bench, matrix, case, "c", threads)
                if threads not in peers:
                    peers[threads] = _xgboost(bench, matrix, threads)
                row.race(peers[threads], 9)
                yield row
    if wanted := bindings.wanted(bench, "sparse", "reference"):
        matrix = matrix or Matrix(bench.shrunk(SHAPE), bench.options.seed)
        job = matrix.job(*CASES["reference"], bench.folder)
        checked = partial(_timed, bench, matrix, "reference")
        yield from bindings.beside_c(bench, wanted, job, checked)


def _timed(bench: Bench, matrix: Matrix, case: str, interface: str, threads: int = 1) -> Row:
    layout, absent = CASES[case]
    reply = bench.ask(interface, matrix.job(layout, absent, bench.folder), threads)
    matrix.check(layout, absent, bench.out)
    seconds, stored = float(reply["seconds"]), len(matrix.values)
    return Row("sparse", case, interface, threads, reply["target"], seconds, values=stored)


def _xgboost(bench: Bench, matrix: Matrix, threads: int) -> list[Timing]:
    job = matrix.job("rows", "missing", bench.folder)
    reply = bench.ask_peer("XGBoost", "xgboost", job, threads)
    return [Timing(f"XGBoost {reply['version']}", float(reply["seconds"]))] if reply else []
