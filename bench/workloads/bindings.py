"""A job through each binding, held to its time in C."""

from collections.abc import Callable, Iterator
from functools import partial

from harness import TURN_SECONDS, Bench
from race import Race, Task
from results import Row
from runners import INTERFACES, Job

# Java's runner keeps its arrays in the heap, which native code cannot hold for long.
MOST_SLOWDOWN = {"java": 1.5, "go": 1.1, "rust": 1.1, "python": 1.1}


def wanted(bench: Bench, workload: str, case: str) -> list[str]:
    return [name for name in INTERFACES if name != "c" and bench.wants(workload, case, name)]


def beside_c(
    bench: Bench, names: list[str], job: Job, checked: Callable[[str], Row], turns: int = 2
) -> Iterator[Row]:
    """`checked` times `job` through the binding that it is given, and checks the result."""
    in_c, rows = float(bench.ask("c", job)["seconds"]), []
    for name in names:
        with bench.attempt(f"{job['job']} through {name}"):
            rows.append(checked(name))
    brief = {**job, "budget": TURN_SECONDS / bench.options.shrink}
    for _ in range(turns - 1):
        in_c = min(in_c, float(bench.ask("c", brief)["seconds"]))
        for row in rows:
            row.seconds = min(row.seconds, float(bench.ask(row.interface, brief)["seconds"]))
    for row in rows:
        row.must_stay_near("C", in_c, MOST_SLOWDOWN[row.interface])
        yield row


def on_table(race: Race, names: list[str], workload: str, task: Task) -> Iterator[Row]:
    return beside_c(race.bench, names, race.job(task), partial(race.row, workload, task))
