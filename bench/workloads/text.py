"""Counting the text columns of the real tables and giving them ids, beside Arrow and Polars."""

import shutil
from collections.abc import Iterator

import pyarrow as pa

import real_tables
from arrow_batch import ArrowBatch
from harness import Bench, is_avx512
from results import Row, Timing

JOBS = "count", "ids"
FORMS = {"": pa.string(), "-view": pa.string_view()}
PEERS = {"Arrow": "pyarrow", "Polars": "polars"}


def wanted_cases(bench: Bench, workload: str, column: str, form: str = "") -> dict[str, str]:
    """Each wanted job and its case. A column's name alone asks for all of its cases."""
    cases = {job: f"{column}{form}-{job}" for job in JOBS}
    if bench.wants(workload, column):
        return cases
    return {job: case for job, case in cases.items() if bench.wants(workload, case)}


def timed(batch: ArrowBatch, workload: str, case: str, job: str) -> Row:
    reply = batch.checked(job)
    return Row(workload, case, "c", 1, reply["target"], float(reply["seconds"]), values=batch.rows)


def rows(bench: Bench) -> Iterator[Row]:
    for name in real_tables.TEXT_COLUMNS:
        peers: dict[str, list[Timing]] = {}  # They take the form that suits them, so one time does.
        for form, arrow_type in FORMS.items():
            if not (cases := wanted_cases(bench, "text", name, form)):
                continue
            batch = ArrowBatch(bench, {name: real_tables.text_column(bench, name).cast(arrow_type)})
            for job, case in cases.items():
                with bench.attempt(f"text {case}"):
                    row = timed(batch, "text", case, job)
                    if job not in peers:
                        peers[job] = _peers(batch, name, job)
                    row.race(peers[job], 3 if is_avx512(row.target) else 2.5)
                    yield row


def _peers(batch: ArrowBatch, name: str, job: str) -> list[Timing]:
    """For ids, they get the categories of our last job."""
    bench = batch.bench
    categories = shutil.copy(bench.out / f"{name}.categories", bench.folder / "categories")
    fields = {**batch.job(job), "categories": categories}
    return [
        Timing(f"{peer} {reply['version']}", float(reply["seconds"]))
        for peer, runner in PEERS.items()
        if (reply := bench.ask_peer(peer, runner, fields))
    ]
