"""A Parquet file, read in batches by pyarrow."""

import decimal
import tempfile
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from library import Array, Batch, RefusedError, Resource, call, pointer_in

ROWS = 20_000


def random_columns(random: np.random.Generator) -> dict[str, tuple[Array, Any]]:
    """Each one's values and Arrow type."""
    columns: dict[str, tuple[Array, Any]] = {"bool": (random.random(ROWS) < 0.3, pa.bool_())}
    for name in ("float16", "float32", "float64"):
        columns[name] = random.normal(size=ROWS).astype(name), pa.from_numpy_dtype(name)
    for name in (f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)):
        values = np.frombuffer(random.bytes(8 * ROWS), name, ROWS)
        columns[name] = values, pa.from_numpy_dtype(name)
    columns["date"] = random.integers(0, 30_000, ROWS, np.int32), pa.date32()
    columns["time"] = 2**60 + random.integers(0, 10**6, ROWS), pa.timestamp("ns", "UTC")
    return columns


@contextmanager
def borrowed(data: Any, weight_column: bytes | None = None) -> Iterator[Batch]:
    schema, array = data.__arrow_c_array__()
    yield Batch(
        arrow_schema=pointer_in(schema, b"arrow_schema"),
        arrow_array=pointer_in(array, b"arrow_array"),
        weight_column=weight_column,
    )


def add_stream(resource: Resource, source: Any, weight_column: bytes | None = None) -> None:
    capsule = source.__arrow_c_stream__()
    stream = pointer_in(capsule, b"arrow_array_stream")
    call("gbt_quantile_resource_add_arrow_stream", resource.handle, stream, weight_column)


class Parquet(unittest.TestCase):
    def setUp(self) -> None:
        random = np.random.default_rng(1)
        self.columns = random_columns(random)
        self.nulls = {name: random.random(ROWS) < 0.15 for name in self.columns}
        self.nulls["int8"][:] = False
        self.weights = random.lognormal(size=ROWS)
        arrays = {
            name: pa.array(values, kind, mask=self.nulls[name])
            for name, (values, kind) in self.columns.items()
        }
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "table.parquet")
        pq.write_table(pa.table({"weight": self.weights, **arrays}), path, row_group_size=7001)
        self.file = self.enterContext(pq.ParquetFile(path))
        self.resource = Resource(len(self.columns))

    def pieces(self) -> Iterator[Any]:
        """Slices that start inside a byte of the bitmaps, and empty ones."""
        for batch in self.file.iter_batches(batch_size=3001):
            yield from (batch[:3], batch[3:3], batch[3:77], batch[77:])

    def check(self) -> None:
        self.resource.flush(64)
        ids = []
        for piece in self.pieces():
            with borrowed(piece.select(piece.schema.names[::-1]), b"weight") as batch:
                ids.append(self.resource.bucketize(batch, len(piece)))
        for feature, (name, (values, _)) in enumerate(self.columns.items()):
            with self.subTest(name):
                self.assertEqual(self.resource.stats(feature).name, name.encode())
                self.resource.check(feature, values, self.nulls[name], self.weights)
                expected = self.resource.expected_ids(feature, values, self.nulls[name])
                np.testing.assert_array_equal(np.concatenate(ids)[:, feature], expected)

    def test_batches_whose_columns_keep_moving(self) -> None:
        for count, piece in enumerate(self.pieces()):
            with borrowed(piece.select(np.roll(piece.schema.names, count)), b"weight") as batch:
                self.resource.add(batch)
        self.check()

    def test_a_stream(self) -> None:
        # The file keeps buffers from its first reading.
        self.assertEqual(sum(map(len, self.pieces())), ROWS)
        allocated = pa.total_allocated_bytes()
        reader = pa.RecordBatchReader.from_batches(self.file.schema_arrow, self.pieces())
        add_stream(self.resource, reader, b"weight")
        self.assertLess(pa.total_allocated_bytes() - allocated, ROWS, "batches were not released")
        self.check()

    def test_a_stream_that_fails_adds_nothing(self) -> None:
        def failing() -> Iterator[Any]:
            yield from self.pieces()
            raise OSError("the disk is gone")

        reader = pa.RecordBatchReader.from_batches(self.file.schema_arrow, failing())
        with self.assertRaisesRegex(RefusedError, "the disk is gone"):
            add_stream(self.resource, reader, b"weight")
        stats = self.resource.stats(0)
        self.assertEqual((stats.rows, stats.name), (0, None))


class Types(unittest.TestCase):
    def test_a_sliced_struct_with_null_rows(self) -> None:
        children = [pa.array([9, 9, 1, None, 2, 3])[1:], pa.nulls(5)]
        mask = pa.array([False, False, False, True, False])
        resource = Resource(2)
        with borrowed(pa.StructArray.from_arrays(children, ["x", "y"], mask=mask)[1:]) as batch:
            resource.add(batch)
            resource.flush(8)
            self.assertEqual(resource.bucketize(batch, 4).T.tolist(), [[0, 2, 2, 1], [1] * 4])

    def test_unsupported_columns(self) -> None:
        codes, texts = pa.array([0], pa.int8()), pa.array(["a"])
        for kind, array in {
            "string": texts,
            "dictionary": pa.DictionaryArray.from_arrays(codes, texts),
            "decimal": pa.array([decimal.Decimal("1.5")]),
            "duration": pa.array([1], pa.duration("s")),
            "list": pa.array([[1]]),
            'extension "arrow.bool8"': pa.ExtensionArray.from_storage(pa.bool8(), codes),
        }.items():
            with self.assertRaisesRegex(RefusedError, f'"größe" has the type {kind}'):
                add_stream(Resource(1), pa.table({"größe": array}))

    def test_another_unit(self) -> None:
        resource = Resource(1)
        add_stream(resource, pa.table({"t": pa.array([1], pa.timestamp("ms"))}))
        for kind in (pa.timestamp("us"), pa.timestamp("ms", "UTC"), pa.date64(), pa.int64()):
            with self.assertRaisesRegex(RefusedError, r'"t" holds timestamp\[ms\], but'):
                add_stream(resource, pa.table({"t": pa.array([0], kind)}))
