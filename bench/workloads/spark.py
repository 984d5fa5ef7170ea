"""Our Spark stages beside Spark's own, on a cached table in local mode."""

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

# Each case's job, what its table holds, Spark's stage for it, and the speedup to reach. Spark's
# exact fit keeps every value on the driver, so ours is shown beside its approximate one, with no
# goal. Text comes last, as the runner makes it from the numbers and drops those.
CASES = {
    "reference": ("fit", "numbers", "QuantileDiscretizer", 14),
    "transform": ("transform", "numbers", "Bucketizer", 1),
    "exact": ("fit-exact", "numbers", "QuantileDiscretizer", None),
    "text": ("fit", "text", "StringIndexer", 1),
    "text-transform": ("transform", "text", "StringIndexerModel", 1),
}


def rows(bench: Bench) -> Iterator[Row]:
    cases = [case for case in CASES if bench.wants("spark", case, "java", THREADS)]
    if not cases:
        return
    table = bench.table(SPEC)

    @cache
    def ask(library: str, job: str, holding: str) -> tuple[dict[str, str], float | None]:
        request = table.job(job) | {"library": library, "holding": holding}
        reply = bench.ask("spark", request, THREADS)
        if job == "transform" or holding == "text":
            return reply, None
        return reply, oracles.rank_error(table, bench.out, weighted=False, skip_ties=True)

    for case in cases:
        job, holding, stage, speedup = CASES[case]
        with bench.attempt(f"spark {case}"):
            if job == "transform":
                ask("gbtkit", "fit", holding)  # The runner keeps each library's last model.
            reply, error = ask("gbtkit", job, holding)
            if error is not None and error > SPEC.epsilon:
                raise BenchError(f"the rank error is {error}, past epsilon {SPEC.epsilon}")
            row = Row("spark", case, "java", THREADS, reply["target"], float(reply["seconds"]))
            row.values, row.rank_error = table.spec.values, error
            if not bench.options.no_peers:
                reply, error = ask("spark", "fit", holding)
                if job == "transform":
                    reply, error = ask("spark", job, holding)
                peer = Timing(f"Spark {reply['version']} {stage}", float(reply["seconds"]), error)
                if speedup:
                    row.race([peer], speedup)
                else:
                    row.others.append(peer)
            yield row
