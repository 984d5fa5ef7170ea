"""Real tables as pandas frames: to ids, to each trainer's data set, and to a trained model."""

import functools
from collections.abc import Iterator
from itertools import product

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import feather

import real_tables
from environment import BenchError
from harness import Bench, is_avx512
from results import Goal, Row, Timing
from runners import Job, Reply
from tables import Spec

# Each trainer's name, and the speedup to reach on the way to its data set.
TRAINERS = {"xgboost": ("XGBoost", 2), "lightgbm": ("LightGBM", 1.5), "catboost": ("CatBoost", 1.5)}
ROUNDS = 100
LEAST_AUC = 0.7  # Any less is a wrong result.
MOST_AUC_LOST = 0.002


def _late_flights(bench: Bench) -> pa.Table:
    """A cancelled flight is late too. Nothing that is known only on arrival is a feature."""
    table = real_tables.flights(bench)
    is_late = pc.greater(table["arr_delay"], 15).fill_null(True)
    dropped = ["arr_delay", "arr_time", "air_time", "tailnum"]
    return table.drop_columns(dropped).append_column("label", is_late)


def _returned_items(bench: Bench) -> pa.Table:
    """pandas would hold decimals and dates as Python's objects."""
    table = real_tables.lineitem(bench)
    is_returned = pc.equal(table["l_returnflag"].cast(pa.string()), "R")
    table = table.drop_columns(["l_returnflag", "l_comment"]).append_column("label", is_returned)
    types = {pa.decimal128(15, 2): pa.float64(), pa.date32(): pa.timestamp("s")}
    return table.cast(pa.schema((f.name, types.get(f.type, f.type)) for f in table.schema))


# They leave out the text columns with more categories than buckets, so that both ways of training
# learn from the same categories.
LABELLED = {"flights": _late_flights, "lineitem": _returned_items}


@functools.cache
def _written(bench: Bench, name: str, is_labelled: bool) -> tuple[Job, int]:
    """The fields that give a runner a table, and its count of values."""
    table = LABELLED[name](bench) if is_labelled else real_tables.flights(bench)
    path = bench.folder / f"{name}-{is_labelled}.arrow"
    feather.write_feather(table, path, "uncompressed", chunksize=len(table))
    values = len(table) * (table.num_columns - is_labelled)
    return {"file": path, "buckets": Spec().buckets}, values


def _ours(bench: Bench, case: str, job: Job) -> tuple[Row, Reply]:
    reply = bench.ask("python", {**job, "library": "gbtkit"})
    return Row(str(job["job"]), case, "python", 1, reply["target"], float(reply["seconds"])), reply


def _theirs(bench: Bench, name: str, job: Job) -> Reply | None:
    """A peer runs beside the binding, so both sides have the same pandas and the same trainer."""
    return bench.ask_peer(name, "python", {**job, "library": "own"})


def to_ids(bench: Bench) -> Iterator[Row]:
    if bench.wants("frame", "flights", "python"):
        fields, values = _written(bench, "flights", is_labelled=False)
        job = {**fields, "job": "frame"}
        row, _ = _ours(bench, "flights", job)
        row.values = values
        if peer := _theirs(bench, "scikit-learn", job):
            name, note = f"scikit-learn {peer['version']}", "KBinsDiscretizer and OrdinalEncoder"
            timing = Timing(name, float(peer["seconds"]), note=note)
            row.race([timing], 30 if is_avx512(row.target) else 20)
        yield row


def _wanted(bench: Bench, workload: str) -> Iterator[tuple[str, str, str]]:
    """Each case, with its table and its trainer. A table's name alone asks for all three."""
    for table, trainer in product(LABELLED, TRAINERS):
        case = f"{table}-{trainer}"
        if any(bench.wants(workload, asked, "python") for asked in (case, table)):
            yield case, table, trainer


def to_data_sets(bench: Bench) -> Iterator[Row]:
    for case, table, trainer in _wanted(bench, "data-set"):
        with bench.attempt(f"data-set {case}"):
            (fields, values), (name, speedup) = _written(bench, table, True), TRAINERS[trainer]
            job = {**fields, "job": "data-set", "trainer": trainer}
            row, _ = _ours(bench, case, job)
            row.values = values
            if peer := _theirs(bench, name, job):
                row.race([Timing(f"{name} {peer['version']}", float(peer["seconds"]))], speedup)
            yield row


def to_models(bench: Bench) -> Iterator[Row]:
    for case, table, trainer in _wanted(bench, "train"):
        with bench.attempt(f"train {case}"):
            (fields, _), (name, _) = _written(bench, table, True), TRAINERS[trainer]
            job = {**fields, "job": "train", "trainer": trainer, "rounds": ROUNDS}
            row, reply = _ours(bench, case, job)
            if (auc := float(reply["auc"])) < LEAST_AUC:
                raise BenchError(f"the AUC is only {auc}")
            if peer := _theirs(bench, name, job):
                own_auc = float(peer["auc"])
                note = f"AUC {own_auc:.4f}, and {auc:.4f} with gbtkit"
                row.race(
                    [Timing(f"{name} {peer['version']}", float(peer["seconds"]), note=note)], 1
                )
                row.goals.append(Goal.at_most("AUC lost", own_auc - auc, MOST_AUC_LOST, ""))
            yield row
