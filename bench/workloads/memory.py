"""The limits on memory and on saved size, at the default epsilon."""

from collections.abc import Callable, Iterator
from functools import partial

from environment import BenchError
from harness import Bench
from race import Race, Task
from results import Goal, Row
from tables import Spec

KIB, MIB = 2**10, 2**20
ORDERS = "shuffled", "sorted", "reversed", "drifting", "constant", "99%-zero"


def _long_stream(bench: Bench, case: str, order: str) -> Row:
    count = 10**9 // bench.options.shrink
    reply = bench.ask("c", {"job": "stream", "order": order, "rows": count})
    if float(reply["certified_error"]) > Spec().epsilon:
        raise BenchError(f"the certified error is {reply['certified_error']}, past epsilon")
    goal = Goal.at_most("most held by the feature", int(reply["bytes"]) / KIB, 1024, " KiB")
    seconds = float(reply["seconds"])
    return Row("memory", case, "c", 1, reply["target"], seconds, values=count, goals=[goal])


def _saved(bench: Bench, case: str, weighted: bool, limit: int) -> Row:
    race, task = Race(bench, case, bench.reference), Task("save", weighted=weighted)
    row, (reply, _) = race.row("memory", task), race.reply(task)
    size = int(reply["bytes"]) / race.table.spec.features / KIB
    row.values = None
    row.goals.append(Goal.at_most("saved size a feature", size, limit, " KiB"))
    return row


def _wide(bench: Bench, case: str) -> Row:
    reply = bench.ask("c", {"job": "wide", "features": 100_000, "rows": 10})
    goal = Goal.at_most("peak through add and flush", int(reply["bytes"]) / MIB, 100, " MiB")
    return Row("memory", case, "c", 1, reply["target"], float(reply["seconds"]), goals=[goal])


CASES: dict[str, Callable[[Bench, str], Row]] = {
    **{f"1e9-{order}": partial(_long_stream, order=order) for order in ORDERS},
    "saved": partial(_saved, weighted=False, limit=48),
    "saved-weighted": partial(_saved, weighted=True, limit=96),
    "100000-features": _wide,
}


def rows(bench: Bench) -> Iterator[Row]:
    for case, measure in CASES.items():
        if bench.wants("memory", case):
            with bench.attempt(f"memory {case}"):
                yield measure(bench, case)
