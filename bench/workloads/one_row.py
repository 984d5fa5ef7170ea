"""Serving: one call for each row, of 32 numbers or of 20 named fields."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

import real_tables
from arrow_batch import ArrowBatch
from harness import Bench
from race import Peer, Race, Task
from results import Goal, Row, Timing
from runners import INTERFACES, Reply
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
            if interface != "python":  # There each value is an object, and so is the result.
                (loop,) = race.peers([LOWER_BOUND], task)
                row.race([replace(loop, seconds=loop.seconds / calls)], 2)
                reply, _ = race.reply(task, interface)
                row.goals.append(_no_allocation(reply))
            yield row


def named_fields(bench: Bench) -> Iterator[Row]:
    """Random flights, each with 14 integers, 4 texts, a time, and its speed as a float."""
    if not bench.wants("one-row", "named-fields"):
        return
    flights, calls = real_tables.flights(bench), bench.shrunk(SPEC).rows
    chosen = np.random.default_rng(bench.options.seed).choice(len(flights), calls, replace=False)
    columns = {name: flights[name].take(chosen).combine_chunks() for name in flights.column_names}
    columns["speed"] = pc.divide(columns["distance"].cast("float64"), columns["air_time"])
    batch = ArrowBatch(bench, columns)
    ours, loop = batch.checked("named-rows"), batch.checked("named-rows-loop")
    seconds = float(ours["seconds"]) / calls
    row = Row("one-row", "named-fields", "c", 1, ours["target"], seconds, values=len(columns))
    row.race([Timing("unordered_map and lower_bound", float(loop["seconds"]) / calls)], 3)
    row.goals.append(_no_allocation(ours))
    yield row


def _no_allocation(reply: Reply) -> Goal:
    return Goal.at_most("allocations a call", float(reply["allocations"]), 0, "")
