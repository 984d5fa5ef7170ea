"""Work and span with 32 threads, which any number of cores can show."""

from collections.abc import Iterator

from harness import Bench
from results import Goal, Row
from tables import Spec

THREADS = 32
VALUES = 10**8


def rows(bench: Bench) -> Iterator[Row]:
    for features in 1, 8, 16, 200:
        cases = {
            case: (call, layout)
            for call in ("add", "exact", "bucketize")
            for layout in ("rows", "columns")[: 1 if features == 1 else 2]
            if bench.wants("cores", case := f"{call}-{features}-{layout}", threads=THREADS)
        }
        if not cases:
            continue
        table = bench.table(Spec(rows=VALUES // features, features=features))
        for case, (call, layout) in cases.items():
            with bench.attempt(f"cores {case}"):
                job = table.job("work-and-span", layout=layout) | {"call": call}
                reply = bench.ask("c", job, THREADS)
                alone, work, span = (float(reply[name]) for name in ("alone", "work", "span"))
                goals = [
                    Goal.at_most("work / one thread's", work / alone, 1.25),
                    Goal.at_least("one thread's work / span", alone / span, 24),
                ]
                values = table.spec.rows * features
                yield Row(
                    "cores", case, "c", THREADS, reply["target"], work, values=values, goals=goals
                )
