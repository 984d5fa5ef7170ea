"""Fitting and bucketizing the numeric columns of real tables, beside each trainer's binning."""

from collections.abc import Callable, Iterator
from statistics import geometric_mean

import numpy as np
import pyarrow as pa

import real_tables
from arrow_batch import ArrowBatch
from harness import Bench, is_avx512
from race import Race, Task
from results import Row, Timing
from tables import Spec, Table
from workloads import bindings
from workloads.table_jobs import TRAINERS

TASK = Task("fit-bucketize", "columns")


def _walks(bench: Bench) -> pa.Table:
    spec = bench.shrunk(Spec(rows=1_500_000, features=12))
    steps = np.random.default_rng(bench.options.seed).normal(size=(spec.features, spec.rows))
    return pa.table({f"walk{i}": walk for i, walk in enumerate(steps.cumsum(axis=1))})


def _reference(bench: Bench) -> pa.Table:
    return pa.table({f"x{i}": column for i, column in enumerate(bench.reference.columns)})


TABLES: dict[str, Callable[[Bench], pa.Table]] = {
    "flights": real_tables.flights,
    "lineitem": real_tables.lineitem,
    "diamonds": real_tables.diamonds,
    "walks": _walks,
    "reference": _reference,
}


def _numeric_columns(table: pa.Table) -> dict[str, pa.Array]:
    """Decimals come as float64, and dates and times as their ticks."""
    ticks = {pa.date32(): pa.int32(), pa.timestamp("s", "UTC"): pa.int64()}
    columns = {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        kind = pa.float64() if pa.types.is_decimal(column.type) else column.type
        if pa.types.is_primitive(kind):
            columns[name] = column.cast(ticks.get(kind, kind)).combine_chunks()
    return columns


def _as_floats(bench: Bench, columns: dict[str, pa.Array]) -> Table:
    """One matrix, which is what the peers and the bindings' runners read."""
    matrix = np.array([column.to_numpy(zero_copy_only=False) for column in columns.values()])
    spec = Spec(rows=matrix.shape[1], features=len(matrix), dtype=matrix.dtype.name)
    return Table(spec, matrix, np.ones(spec.rows, np.float32), bench.folder)


def floats_of(bench: Bench, case: str) -> Table:
    return _as_floats(bench, _numeric_columns(TABLES[case](bench)))


def _in_c(case: str, batch: ArrowBatch, race: Race) -> Row:
    replies = {"fit": batch.checked("count"), "bucketize": batch.checked("ids")}
    parts = [Timing(job, float(reply["seconds"]), is_peer=False) for job, reply in replies.items()]
    target, seconds = replies["fit"]["target"], sum(part.seconds for part in parts)
    row = Row("real", case, "c", 1, target, seconds, values=race.table.spec.values, others=parts)
    row.race(race.peers(TRAINERS, TASK), 8 if is_avx512(target) else 5)
    return row


def rows(bench: Bench) -> Iterator[Row]:
    leads = []
    for case, load in TABLES.items():
        through = bindings.wanted(bench, "real", case)
        if not bench.wants("real", case) and not through:
            continue
        with bench.attempt(f"real {case}"):
            columns = _numeric_columns(load(bench))
            race = Race(bench, case, _as_floats(bench, columns), whole_for_peers=True)
            if bench.wants("real", case):
                yield (row := _in_c(case, ArrowBatch(bench, columns), race))
                if row.peer_seconds:
                    leads.append((row.seconds, row.peer_seconds))
            if through:
                yield from bindings.on_table(race, through, "real", TASK)
    if len(leads) == len(TABLES):
        ours, theirs = map(geometric_mean, zip(*leads, strict=True))
        mean = Row("real", "geometric-mean", "c", 1, row.target, ours)
        mean.race([Timing("the fastest on each", theirs)], 25 if is_avx512(row.target) else 14)
        yield mean
