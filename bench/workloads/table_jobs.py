"""The five table workloads, on the reference table and off it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from environment import BenchError
from harness import Bench, is_avx512
from race import Peer, Race, Task
from results import Goal, Row
from tables import PATTERNS, Spec, Table
from workloads import bindings

KLL = Peer("DataSketches KLL", "datasketches")
JAVA_KLL = Peer("DataSketches KLL for Java", "java-kll")
TENSORFLOW = Peer("TensorFlow", "tensorflow")
XGBOOST = Peer("XGBoost", "xgboost", merges_ties=True)
SKLEARN_FIT = Peer("scikit-learn", "sklearn", samples=True, merges_ties=True)
SEARCHERS = [
    TENSORFLOW,
    Peer("PyTorch", "torch"),
    Peer("NumPy", "numpy"),
    Peer("scikit-learn", "sklearn"),
]
TRAINERS = [
    Peer("CatBoost", "catboost", samples=True),
    SKLEARN_FIT,
    Peer("LightGBM", "lightgbm", samples=True),
    XGBOOST,
]
MEMCPY = Peer("memcpy", "c", "memcpy", is_yardstick=True)
SCALAR_SEARCH = Peer("branch-free scalar search", "c", "scalar-search", is_yardstick=True)
FULL_SORT = Peer("full sort, NumPy", "numpy", "sort", is_yardstick=True)


@dataclass(frozen=True)
class Workload:
    task: Task
    peers: list[Peer]
    speedup_avx512: float
    speedup_otherwise: float
    yardsticks: list[Peer] = field(default_factory=list)


WORKLOADS = {
    "sketch": Workload(Task("sketch"), [KLL, TENSORFLOW], 35, 22, [FULL_SORT]),
    "sketch-weighted": Workload(Task("sketch", weighted=True), [TENSORFLOW], 40, 25),
    "bucketize": Workload(Task("bucketize"), SEARCHERS, 80, 40, [SCALAR_SEARCH]),
    "bucketize-columns": Workload(
        Task("bucketize", "columns"), SEARCHERS, 100, 50, [SCALAR_SEARCH]
    ),
    "fit-bucketize": Workload(Task("fit-bucketize"), TRAINERS, 28, 15),
}

VARIED = Spec(rows=1_500_007)  # Not a size that anything was tuned on.
CASES = {
    "reference": Spec(),
    "float64": replace(VARIED, dtype="float64"),
    "int64": replace(VARIED, dtype="int64"),
    **{name: replace(VARIED, pattern=name) for name in PATTERNS if name != "shuffled"},
    "1-feature": Spec(rows=24_000_001, features=1),
    "2000-features": Spec(rows=20_011, features=2000),
    "1000-rows": Spec(rows=1000),
    "1e8-rows": Spec(rows=10**8, features=1),
    "batch-1": replace(VARIED, rows=500_009, batch_rows=1),
    "batch-100": replace(VARIED, batch_rows=100),
    "batch-10000": replace(VARIED, batch_rows=10_000),
    "16-buckets": replace(VARIED, buckets=16),
    "4096-buckets": replace(VARIED, buckets=4096, epsilon=1 / (8 * 4096)),
}

LARGE_CALL_VALUES = 100_000


def _settings(case: str) -> list[tuple[int, str]]:
    """The thread count and SIMD target of each of a case's rows in C."""
    if case == "reference":
        return [(threads, target) for threads in (1, 2) for target in ("best", "avx2")]
    return [(threads, "best") for threads in ((1, 2) if case == "1-feature" else (1,))]


def rows(bench: Bench) -> Iterator[Row]:
    reference = None
    for case, spec in CASES.items():
        race = None
        for name, workload in WORKLOADS.items():
            if spec.batch_rows and name == "fit-bucketize":
                continue  # Trainers take whole tables.
            settings = [s for s in _settings(case) if bench.wants(name, case, "c", *s)]
            through = bindings.wanted(bench, name, case) if case == "reference" else []
            if not settings and not through:
                continue
            reference = reference or Race(bench, "reference", bench.reference)
            if race is None:
                race = reference if case == "reference" else Race(bench, case, bench.table(spec))
            for threads, target in settings:
                with bench.attempt(f"{name} {case} {threads} {target}"):
                    yield _in_c(race, reference, name, threads, target)
            if through:
                with bench.attempt(f"{name} {case} through the bindings"):
                    for row in bindings.on_table(race, through, name, workload.task):
                        _add_reference_goals(row, race)
                        yield row


def _in_c(race: Race, reference: Race, name: str, threads: int, target: str) -> Row:
    task = WORKLOADS[name].task
    row = race.row(name, task, "c", threads, target)
    if race is reference:
        _add_reference_goals(row, race)
    else:
        _add_variation_goals(row, race, reference)
    if threads > 1:
        _add_thread_goal(row, race, target)
    return row


def _add_reference_goals(row: Row, race: Race) -> None:
    workload = WORKLOADS[row.workload]
    task, has_avx512 = workload.task, is_avx512(row.target)
    speedup = workload.speedup_avx512 if has_avx512 else workload.speedup_otherwise
    in_java = [JAVA_KLL] if (row.workload, row.interface) == ("sketch", "java") else []
    row.race(race.peers(workload.peers + in_java, task, row.threads), speedup)
    if row.workload == "sketch":
        for sampled in race.peers([SKLEARN_FIT], task, row.threads):
            row.others.append(replace(sampled, is_peer=False))
            row.must_beat(f"sampled {sampled.name}", sampled.seconds, 1.25 if has_avx512 else 1.1)
    if row.threads == 1 and not race.bench.options.no_peers:
        row.others += race.peers([*workload.yardsticks, MEMCPY], task)


def _add_variation_goals(row: Row, race: Race, reference: Race) -> None:
    workload, spec = WORKLOADS[row.workload], race.table.spec
    row.race(
        race.peers(workload.peers, workload.task, row.threads),
        None if spec.pattern == "constant" else 3,
    )
    call_values = (spec.batch_rows or spec.rows) * spec.features
    if row.threads == 1 and call_values >= LARGE_CALL_VALUES:
        seconds = reference.row(row.workload, workload.task).seconds
        scaled = seconds * spec.values / reference.table.spec.values
        most = 3 if "64" not in spec.dtype else 1.4 if is_avx512(row.target) else 1.5
        row.must_stay_near("reference, per value", scaled, most)


def _add_thread_goal(row: Row, race: Race, target: str) -> None:
    """A job scales, or else it moves bytes as fast as memcpy does on as many threads."""
    task, spec = WORKLOADS[row.workload].task, race.table.spec
    alone = race.row(row.workload, task, target=target)
    scaling = Goal.at_least("speed / one thread", alone.seconds / row.seconds, 1.7)
    (memcpy,) = race.peers([MEMCPY], task, row.threads)
    row.others.append(memcpy)
    value_size, id_size = np.dtype(spec.dtype).itemsize, np.dtype(spec.ids_dtype).itemsize
    moved = {"sketch": value_size, "bucketize": value_size + id_size}
    moved["fit-bucketize"] = sum(moved.values())
    share = (moved[task.job] / row.seconds) / (2 * value_size / memcpy.seconds)
    bandwidth = Goal.at_least("bandwidth / memcpy", share, 0.9)
    row.goals.append(bandwidth if bandwidth.met and not scaling.met else scaling)


def at_xgboost_error(bench: Bench) -> Iterator[Row]:
    """The reference table, with epsilon set to the rank error that XGBoost is seen to have."""
    name, case, task = "fit-bucketize", "xgboost-error", Task("fit-bucketize")
    if not bench.wants(name, case):
        return
    if bench.options.no_peers:
        print(f"note: {case} needs its peer, so it is left out")
        return
    table = bench.reference
    for xgboost in Race(bench, case, table).peers([XGBOOST], task):
        if not xgboost.rank_error:
            raise BenchError("XGBoost's rank error is zero or unknown, so no epsilon matches it")
        spec = replace(table.spec, epsilon=min(xgboost.rank_error, table.spec.epsilon))
        finer = Table(spec, table.columns, table.weights, bench.folder)
        row = Race(bench, case, finer).row(name, task)
        assert row.rank_error is not None
        row.race([xgboost], 3)
        row.goals.append(
            Goal.at_most("rank error / XGBoost", row.rank_error / xgboost.rank_error, 1)
        )
        yield row
