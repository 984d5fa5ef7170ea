"""Exact mode, every pass included, beside a full sort of the columns."""

from collections.abc import Iterator

import numpy as np

import oracles
from environment import BenchError
from harness import Bench
from race import Peer, Race, Task
from results import Goal, Row
from runners import Job, Reply
from tables import Array, Table
from workloads import bindings
from workloads.table_jobs import CASES as TABLE_CASES

SORT = Peer("full sort, NumPy", "numpy", "sort")
VARIATIONS = "float64", "int64", "sorted", "99%-zero", "1-feature", "2000-features", "batch-10000"
KIB = 2**10


def rows(bench: Bench) -> Iterator[Row]:
    for case in ("reference", "balanced", "weighted", *VARIATIONS):
        settings = [(1, "best")]
        settings += [(2, "best")] * (case in ("reference", "1-feature"))
        settings += [(1, "avx2")] * (case == "reference")
        wanted = [setting for setting in settings if bench.wants("exact", case, "c", *setting)]
        if not wanted:
            continue
        table = bench.table(TABLE_CASES[case]) if case in VARIATIONS else bench.reference
        race = Race(bench, case, table)
        for threads, target in wanted:
            with bench.attempt(f"exact {case} {threads} {target}"):
                yield _row(race, threads, target)
    if names := bindings.wanted(bench, "exact", "reference"):
        race = Race(bench, "reference", bench.reference)
        yield from bindings.beside_c(bench, names, _job(race), lambda name: _timed(race, name)[0])


def _job(race: Race) -> Job:
    mode = "balanced" if race.case == "balanced" else "quantiles"
    return race.table.job("exact", weighted=race.case == "weighted") | {"mode": mode}


def _timed(race: Race, interface: str, threads: int = 1, target: str = "best") -> tuple[Row, Reply]:
    bench, table, case, spec = race.bench, race.table, race.case, race.table.spec
    reply = bench.ask(interface, _job(race), threads, target)
    if case == "balanced":
        oracles.check_boundaries(table, bench.out)
    else:
        found = oracles.read(bench.out / "boundaries", "float64", (spec.features, spec.buckets))
        for feature, values in enumerate(found):
            if not np.array_equal(values, _quantiles(table, feature, case == "weighted")):
                raise BenchError(f"feature {feature} has other quantiles than a full sort")

    seconds = float(reply["seconds"])
    row = Row("exact", case, interface, threads, reply["target"], seconds, values=spec.values)
    return row, reply


def _row(race: Race, threads: int, target: str) -> Row:
    table, case, spec = race.table, race.case, race.table.spec
    row, reply = _timed(race, "c", threads, target)
    sorts = race.peers([SORT], Task("sort"), threads)
    if case == "reference" and target == "best":
        row.race(sorts, 1)
    else:
        row.others += sorts
    if spec.dtype == "float32":
        row.goals.append(Goal.at_most("passes", int(reply["passes"]), 3, ""))
    if case == "reference":
        share = int(reply["bytes"]) / table.columns.nbytes
        row.goals.append(Goal.at_most("peak memory / table", share, 0.25))
        saved = int(reply["saved_bytes"]) / spec.features / KIB
        row.goals.append(Goal.at_most("saved pass a feature", saved, 256, " KiB"))
    return row


def _quantiles(table: Table, feature: int, weighted: bool) -> Array:
    column, steps = table.sorted_columns[feature], table.spec.buckets - 1
    if weighted:
        # Extended precision holds sums of this table's float32 weights without rounding.
        weights = table.weights[np.argsort(table.columns[feature])]
        through = np.cumsum(weights, dtype=np.longdouble)
        ranks = np.searchsorted(through * steps, through[-1] * np.arange(steps), "right")
    else:
        ranks = np.arange(steps) * len(column) // steps
    return np.append(column[ranks], column[-1])
