"""Text columns as Arrow dictionaries, beside their indices alone as a column of int32."""

from collections.abc import Iterator

import real_tables
from arrow_batch import ArrowBatch
from harness import Bench
from results import Row
from workloads.text import timed, wanted_cases

# Nearly every comment differs, so no one would keep those in a dictionary.
COLUMNS = [name for name in real_tables.TEXT_COLUMNS if name != "l_comment"]


def rows(bench: Bench) -> Iterator[Row]:
    for name in COLUMNS:
        if not (cases := wanted_cases(bench, "dictionary", name)):
            continue
        column = real_tables.text_column(bench, name).dictionary_encode()
        encoded, indices = (ArrowBatch(bench, {name: array}) for array in (column, column.indices))
        for job, case in cases.items():
            with bench.attempt(f"dictionary {case}"):
                row = timed(encoded, "dictionary", case, job)
                row.peer, row.peer_seconds = "int32 column", float(indices.checked(job)["seconds"])
                row.must_stay_near(row.peer, row.peer_seconds, 1)
                yield row
