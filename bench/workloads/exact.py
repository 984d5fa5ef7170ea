"""Exact mode, every pass included, beside a full sort of the columns."""

from collections.abc import Iterator

import numpy as np

import oracles
from environment import BenchError
from harness import Bench
from race import Peer, Race, Task
from results import Goal, Row
from runners import Job, Reply
from tables import Array, Spec, Table
from workloads import bindings, real
from workloads.table_jobs import CASES as TABLE_CASES

SORT = Peer("full sort, NumPy", "numpy", "sort")
VARIATIONS = "float64", "int64", "sorted", "99%-zero", "1-feature", "2000-features", "batch-10000"
REAL = "flights", "lineitem", "diamonds", "walks"
SHORT = "short-weighted", "short-decayed"
WEIGHTED = "weighted", *SHORT
KIB = 2**10


def _table(bench: Bench, case: str) -> Table:
    if case in REAL:
        return real.floats_of(bench, case)
    if case not in SHORT:
        return bench.table(TABLE_CASES[case]) if case in VARIATIONS else bench.reference
    table = bench.table(Spec(rows=20_000, features=1000))
    if case == "short-decayed":
        table.weights = np.geomspace(1e-37, 1, table.spec.rows, dtype=np.float32)
    return table


def rows(bench: Bench) -> Iterator[Row]:
    float32_seconds = None  # For each value.
    for case in ("reference", "balanced", *WEIGHTED, *VARIATIONS, *REAL):
        settings = [(1, "best")]
        settings += [(2, "best")] * (case in ("reference", "1-feature"))
        settings += [(1, "avx2")] * (case == "reference")
        wanted = [setting for setting in settings if bench.wants("exact", case, "c", *setting)]
        if not wanted:
            continue
        race = Race(bench, case, _table(bench, case), whole_for_peers=case in REAL)
        values = race.table.spec.values
        for threads, target in wanted:
            with bench.attempt(f"exact {case} {threads} {target}"):
                row = _row(race, threads, target)
                if (case, threads, target) == ("reference", 1, "best"):
                    float32_seconds = row.seconds / values
                if case in ("float64", "int64") and float32_seconds:
                    row.must_stay_near("float32", float32_seconds * values, 1.5)
                yield row
    if names := bindings.wanted(bench, "exact", "reference"):
        race = Race(bench, "reference", bench.reference)
        yield from bindings.beside_c(bench, names, _job(race), lambda name: _timed(race, name)[0])


def _job(race: Race) -> Job:
    mode = "balanced" if race.case == "balanced" else "quantiles"
    layout = "columns" if race.case in REAL else "rows"
    return race.table.job("exact", layout, weighted=race.case in WEIGHTED) | {"mode": mode}


def _timed(race: Race, interface: str, threads: int = 1, target: str = "best") -> tuple[Row, Reply]:
    bench, table, case, spec = race.bench, race.table, race.case, race.table.spec
    reply = bench.ask(interface, _job(race), threads, target)
    if case == "balanced":
        oracles.check_boundaries(table, bench.out)
    else:
        found = oracles.read(bench.out / "boundaries", "float64", (spec.features, spec.buckets))
        for feature, values in enumerate(found):
            if not np.array_equal(values, _quantiles(table, feature, case in WEIGHTED)):
                raise BenchError(f"feature {feature} has other quantiles than a full sort")

    seconds = float(reply["seconds"])
    row = Row("exact", case, interface, threads, reply["target"], seconds, values=spec.values)
    return row, reply


def _row(race: Race, threads: int, target: str) -> Row:
    table, case, spec = race.table, race.case, race.table.spec
    row, reply = _timed(race, "c", threads, target)
    sorts = race.peers([SORT], Task("sort"), threads)
    if case == "reference" and target == "best":
        row.race(sorts, 2)
    else:
        row.others += sorts
    if spec.dtype == "float32":
        row.goals.append(Goal.at_most("passes", int(reply["passes"]), 3, ""))
    share = int(reply["bytes"]) / table.columns.nbytes
    row.goals.append(Goal.at_most("peak memory / table", share, 0.25 if case == "reference" else 4))
    if case == "reference":
        saved = int(reply["saved_bytes"]) / spec.features / KIB
        row.goals.append(Goal.at_most("saved pass a feature", saved, 256, " KiB"))
    return row


def _quantiles(table: Table, feature: int, weighted: bool) -> Array:
    column, steps = table.sorted_columns[feature], table.spec.buckets - 1
    if weighted:
        # Extended precision holds sums of float32 weights, or nearly enough if they decay.
        weights = table.weights[np.argsort(table.columns[feature])]
        through = np.cumsum(weights, dtype=np.longdouble)
        ranks = np.searchsorted(through * steps, through[-1] * np.arange(steps), "right")
    else:
        ranks = np.arange(steps) * len(column) // steps
    return np.append(column[ranks], column[-1])
