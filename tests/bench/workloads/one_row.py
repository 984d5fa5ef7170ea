"""Serving: one call for each row of 32 features."""

from collections.abc import Iterator
from dataclasses import replace

from harness import Bench
from race import Peer, Race, Task
from results import Goal, Row
from runners import INTERFACES
from tables import Spec

# More rows than a branch predictor can learn, and few enough to stay in cache.
SPEC = Spec(rows=20_000, features=32, batch_rows=1)
LOWER_BOUND = Peer("std::lower_bound loop", "c", "lower-bound")


def rows(bench: Bench) -> Iterator[Row]:
    interfaces = [name for name in INTERFACES if bench.wants("one-row", "reference", name)]
    if not interfaces:
        return
    race, task = Race(bench, "reference", bench.table(SPEC)), Task("bucketize")
    calls = race.table.spec.rows
    for interface in interfaces:
        with bench.attempt(f"one-row {interface}"):
            row = race.row("one-row", task, interface)
            row = replace(row, seconds=row.seconds / calls, values=SPEC.features)
            (loop,) = race.peers([LOWER_BOUND], task)
            row.race([replace(loop, seconds=loop.seconds / calls)], 2)
            reply, _ = race.reply(task, interface)
            row.goals.append(Goal.at_most("allocations a call", float(reply["allocations"]), 0, ""))
            yield row
