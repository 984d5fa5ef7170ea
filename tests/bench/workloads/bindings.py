"""A job through each binding, held to its time in C."""

from collections.abc import Callable, Iterator

from harness import Bench
from results import Row
from runners import INTERFACES

MOST_SLOWDOWN = 1.1


def wanted(bench: Bench, workload: str, case: str) -> list[str]:
    return [name for name in INTERFACES if name != "c" and bench.wants(workload, case, name)]


def beside_c(bench: Bench, names: list[str], timed: Callable[[str], Row]) -> Iterator[Row]:
    """`timed` runs the job through the interface that it is given, and checks the result."""
    in_c = timed("c")
    for name in names:
        with bench.attempt(f"{in_c.workload} {in_c.case} {name}"):
            row = timed(name)
            row.must_stay_near("C", in_c.seconds, MOST_SLOWDOWN)
            yield row
