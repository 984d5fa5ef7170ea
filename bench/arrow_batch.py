"""Named columns as an Arrow file for the runners, and the checks of what gbtkit made of them."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import oracles
from environment import BenchError
from harness import Bench
from runners import Job, Reply
from tables import Array, Spec

BUCKETS = Spec().buckets
COUNTED_EXACTLY = 16_384  # The distinct values up to which gbtkit promises exact counts.

# As the Arrow C data interface writes them.
FORMATS = {
    pa.int32(): "i",
    pa.int64(): "l",
    pa.float32(): "f",
    pa.float64(): "g",
    pa.timestamp("s", "UTC"): "tss:UTC",
    pa.string(): "u",
    pa.string_view(): "vu",
    pa.dictionary(pa.int32(), pa.string()): "i",
}


def _describe(name: str, array: pa.Array, file_address: int) -> dict[str, object]:
    """The fields from which the C runner points an ArrowArray into the file."""
    places = [(b.address - file_address, b.size) if b else (0, 0) for b in array.buffers()]
    fields: dict[str, object] = {
        f"{name}.format": FORMATS[array.type],
        f"{name}.rows": len(array),
        f"{name}.nulls": array.null_count,
        f"{name}.offsets": " ".join(str(offset) for offset, _ in places),
        f"{name}.sizes": " ".join(str(size) for _, size in places),
    }
    if pa.types.is_dictionary(array.type):
        fields |= _describe(f"{name}.dictionary", array.dictionary, file_address)
    return fields


class ArrowBatch:
    """Its file goes when it does."""

    def __init__(self, bench: Bench, columns: Mapping[str, pa.Array]) -> None:
        self.bench = bench
        self.columns = columns
        self._folder = tempfile.TemporaryDirectory(dir=bench.folder, ignore_cleanup_errors=True)
        path = Path(self._folder.name, "batch.arrow")
        batch = pa.record_batch(columns)
        with pa.ipc.new_file(path, batch.schema) as writer:
            writer.write(batch)
        self.rows = len(batch)
        self._fields: dict[str, object] = {
            "file": path,
            "names": " ".join(columns),
            "rows": self.rows,
            "buckets": BUCKETS,
        }
        mapped = pa.memory_map(str(path)).read_buffer()
        for name, array in zip(columns, pa.ipc.open_file(mapped).get_batch(0).columns, strict=True):
            self._fields |= _describe(name, array, mapped.address)

    def job(self, name: str) -> Job:
        return {"job": name, **self._fields}

    def checked(self, job: str) -> Reply:
        """The C runner's reply, once each column's buckets and ids have been checked."""
        reply, out = self.bench.ask("c", self.job(job)), self.bench.out
        ids = oracles.read(out / "ids", "uint8", (len(self.columns), self.rows))
        for (name, column), found in zip(self.columns.items(), ids, strict=True):
            if pa.types.is_primitive(column.type):
                expected = _numeric_ids(name, column, np.fromfile(out / f"{name}.boundaries"))
            else:
                error = float(reply[f"{name}.certified_error"])
                expected = _category_ids(name, column.cast(pa.string()), out, error)
            if not np.array_equal(found, expected):
                row = np.flatnonzero(found != expected)[0]
                raise BenchError(f"{name} has id {found[row]} in row {row}, not {expected[row]}")
        return reply


def _numeric_ids(name: str, column: pa.Array, edges: Array) -> Array:
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.int64())
    values = column.cast(pa.float64()).to_numpy(zero_copy_only=False)  # A null becomes NaN.
    oracles.check_edges(name, edges, np.sort(values[~np.isnan(values)]), BUCKETS)
    return np.asarray(np.searchsorted(edges, values))


def _category_ids(name: str, column: pa.StringArray, out: Path, error: float) -> Array:
    categories = pa.array(out.joinpath(f"{name}.categories").read_text().split("\0")[:-1], "string")
    shares = np.fromfile(out / f"{name}.shares")[:-1]  # The last is that of "other".
    counts = pa.Table.from_struct_array(pc.value_counts(column.drop_null()))
    total = len(column) - column.null_count
    order = [("counts", "descending"), ("values", "ascending")]
    heaviest = counts.take(pc.select_k_unstable(counts, BUCKETS - 1, order))
    true = counts["counts"].take(pc.index_in(categories, counts["values"])).to_numpy()

    slack = error * total + 1e-3
    if len(counts) <= COUNTED_EXACTLY:
        is_right = error == 0 and categories.to_pylist() == heaviest["values"].to_pylist()
    else:
        # Each place may go to a category that is lighter by the certified error, or to none.
        best = heaviest["counts"].to_numpy()
        is_right = bool((best - np.pad(true, (0, len(best) - len(true))) <= slack).all())
    if not is_right:
        raise BenchError(f"{name} has the wrong categories: {categories.to_pylist()}")
    if not (abs(shares * total - true) <= slack).all():
        raise BenchError(f"the shares of {name} are further from its counts than {error}")

    other = len(categories)
    ids = pc.index_in(column, categories).fill_null(other)
    return np.asarray(pc.if_else(column.is_null(), other + 1, ids))
