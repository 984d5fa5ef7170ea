"""Merging, saving and loading sketches of the reference table."""

from collections.abc import Iterator
from dataclasses import replace

from harness import Bench
from race import Race, Task
from results import Row
from workloads import bindings
from workloads.table_jobs import KLL


def rows(bench: Bench) -> Iterator[Row]:
    for case in ("merge", "save", "load"):
        if bench.wants("sketch", case):
            with bench.attempt(f"sketch {case}"):
                race = Race(bench, case, bench.reference)
                row = replace(race.row("sketch", Task(case)), values=None)
                row.race(race.peers([KLL], Task(case)), None)
                yield row
        if names := bindings.wanted(bench, "sketch", case):
            race = Race(bench, case, bench.reference)
            for row in bindings.on_table(race, names, "sketch", Task(case)):
                yield replace(row, values=None)
