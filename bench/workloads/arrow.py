"""The reference table as an Arrow batch with nulls, beside the same table as plain columns."""

from collections.abc import Iterator

import numpy as np

from harness import Bench
from race import Race, Task
from results import Row
from tables import Table
from workloads import bindings

NULL_SHARE = 0.1
JOBS = {"reference": "fit-bucketize", "sketch": "sketch", "bucketize": "bucketize"}


def rows(bench: Bench) -> Iterator[Row]:
    cases = [case for case in JOBS if bench.wants("arrow", case)]
    through = bindings.wanted(bench, "arrow", "reference")
    if not cases and not through:
        return
    plain = bench.reference
    nulls = np.random.default_rng(bench.options.seed).random(plain.columns.shape) < NULL_SHARE
    holed = Table(plain.spec, np.where(nulls, np.nan, plain.columns), plain.weights, bench.folder)
    for case in cases:
        with bench.attempt(f"arrow {case}"):
            row = Race(bench, case, holed).row("arrow", Task(JOBS[case], "arrow"))
            columns = Race(bench, case, plain).row("arrow", Task(JOBS[case], "columns"))
            row.peer, row.peer_seconds = "plain columns", columns.seconds
            row.must_stay_near(row.peer, columns.seconds, 1.3)
            yield row
    if through:
        race, task = Race(bench, "reference", holed), Task(JOBS["reference"], "arrow")
        yield from bindings.on_table(race, through, "arrow", task)
