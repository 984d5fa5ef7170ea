"""Our Spark stages beside QuantileDiscretizer and Bucketizer, on a cached table in local mode."""

from collections.abc import Iterator
from functools import cache

import oracles
from environment import BenchError
from harness import Bench
from results import Row, Timing
from tables import Spec

# Spark's default error. For this many buckets our stage tightens it to an eighth of a bucket.
SPEC = Spec(rows=5_000_000, epsilon=0.001)
THREADS = 2

# Each case's job, Spark's stage for it, and the speedup to reach. Spark's exact fit keeps every
# value on the driver, so ours is shown beside its approximate one, with no goal.
CASES = {
    "reference": ("fit", "QuantileDiscretizer", 5),
    "transform": ("transform", "Bucketizer", 1),
    "exact": ("fit-exact", "QuantileDiscretizer", None),
}


def rows(bench: Bench) -> Iterator[Row]:
    cases = [case for case in CASES if bench.wants("spark", case, "java", THREADS)]
    if not cases:
        return
    table = bench.table(SPEC)

    @cache
    def ask(library: str, job: str) -> tuple[dict[str, str], float | None]:
        reply = bench.ask("spark", table.job(job) | {"library": library}, THREADS)
        if job == "transform":
            return reply, None
        return reply, oracles.rank_error(table, bench.out, weighted=False, skip_ties=True)

    for case in cases:
        job, stage, speedup = CASES[case]
        with bench.attempt(f"spark {case}"):
            if job == "transform":
                ask("gbtkit", "fit")  # The runner keeps each library's last model.
            reply, error = ask("gbtkit", job)
            if error is not None and error > SPEC.epsilon:
                raise BenchError(f"the rank error is {error}, past epsilon {SPEC.epsilon}")
            row = Row("spark", case, "java", THREADS, reply["target"], float(reply["seconds"]))
            row.values, row.rank_error = table.spec.values, error
            if not bench.options.no_peers:
                reply, error = ask("spark", "fit")
                if job == "transform":
                    reply, error = ask("spark", job)
                peer = Timing(f"Spark {reply['version']} {stage}", float(reply["seconds"]), error)
                if speedup:
                    row.race([peer], speedup)
                else:
                    row.others.append(peer)
            yield row
