"""A Parquet file, read in batches by pyarrow."""

import tempfile
import unittest
import uuid
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from gbtkit import Bucketizer, QuantileResource
from oracle import check_ranks, expected_ids

ROWS = 20_000


def random_columns(random: np.random.Generator) -> dict[str, tuple[np.ndarray, Any]]:
    """Each one's values and Arrow type."""
    columns: dict[str, tuple[np.ndarray, Any]] = {"bool": (random.random(ROWS) < 0.3, pa.bool_())}
    for name in ("float16", "float32", "float64"):
        columns[name] = random.normal(size=ROWS).astype(name), pa.from_numpy_dtype(name)
    for name in (f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)):
        values = np.frombuffer(random.bytes(8 * ROWS), name, ROWS)
        columns[name] = values, pa.from_numpy_dtype(name)
    columns["date"] = random.integers(0, 30_000, ROWS, np.int32), pa.date32()
    columns["time"] = 2**60 + random.integers(0, 10**6, ROWS), pa.timestamp("ns", "UTC")
    return columns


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
        self.resource = QuantileResource()

    def pieces(self) -> Iterator[Any]:
        """Slices that start inside a byte of the bitmaps, and empty ones."""
        for batch in self.file.iter_batches(batch_size=3001):
            yield from (batch[:3], batch[3:3], batch[3:77], batch[77:])

    def check(self) -> None:
        self.resource.flush(64)
        bucketizer = self.resource.bucketizer()
        ids = bucketizer.bucketize(
            piece.select(piece.schema.names[::-1]) for piece in self.pieces()
        )
        for feature, (name, (values, _)) in enumerate(self.columns.items()):
            with self.subTest(name):
                self.assertEqual(self.resource.stats(feature).name, name)
                check_ranks(self.resource, feature, values, self.nulls[name], self.weights)
                expected = expected_ids(bucketizer, feature, values, self.nulls[name])
                np.testing.assert_array_equal(ids[:, feature], expected)

    def test_batches_whose_columns_keep_moving(self) -> None:
        for count, piece in enumerate(self.pieces()):
            moved = piece.select(np.roll(piece.schema.names, count))
            self.resource.add(moved, weight_column="weight")
        self.check()

    def test_a_stream(self) -> None:
        # The file keeps buffers from its first reading.
        self.assertEqual(sum(map(len, self.pieces())), ROWS)
        allocated = pa.total_allocated_bytes()
        reader = pa.RecordBatchReader.from_batches(self.file.schema_arrow, self.pieces())
        self.resource.add(reader, weight_column="weight")
        self.assertLess(pa.total_allocated_bytes() - allocated, ROWS, "batches were not released")
        self.check()

    def test_a_stream_that_fails_adds_nothing(self) -> None:
        def failing() -> Iterator[Any]:
            yield from self.pieces()
            raise OSError("the disk is gone")

        reader = pa.RecordBatchReader.from_batches(self.file.schema_arrow, failing())
        with self.assertRaisesRegex(OSError, "the disk is gone"):
            self.resource.add(reader, weight_column="weight")
        self.assertIsNone(self.resource.num_features)


def ids_of(bucketizer, table):
    """A list for each feature."""
    return bucketizer.bucketize(table).T.tolist()


def through_parquet(table: Any) -> Any:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, row_group_size=301)
    return pq.read_table(pa.BufferReader(sink.getvalue()))


class Types(unittest.TestCase):
    def test_a_sliced_struct_with_null_rows(self) -> None:
        children = [pa.array([9, 9, 1, None, 2, 3])[1:], pa.nulls(5)]
        mask = pa.array([False, False, False, True, False])
        batch = pa.StructArray.from_arrays(children, ["x", "y"], mask=mask)[1:]
        self.assertEqual(ids_of(Bucketizer.fit(batch, 8), batch), [[0, 2, 2, 1], [1] * 4])

    def test_text_in_every_form(self) -> None:
        draws = np.random.default_rng(2).zipf(1.3, 1000) % 40
        texts = [None if draw == 3 else "ü" * int(draw) for draw in draws]
        counts = Counter(text for text in texts if text is not None)
        vocabulary = sorted(counts, key=lambda text: (-counts[text], text.encode()))[:19]
        places = {text: place for place, text in enumerate([*vocabulary, "other", None])}
        kinds = [pa.string(), pa.large_string(), pa.string_view()]
        kinds += [pa.binary(), pa.large_binary(), pa.binary_view()]
        arrays = [pa.array(["sliced off", *texts]).cast(kind)[1:] for kind in kinds]
        arrays += [arrays[0].dictionary_encode(nulls) for nulls in ("mask", "encode")]
        arrays.append(pa.ExtensionArray.from_storage(pa.json_(), arrays[0]))
        table = pa.table({str(i): array for i, array in enumerate(arrays)})
        # Parquet takes no nulls inside a dictionary, and gives each row group its own.
        for given in (table, through_parquet(table.drop_columns("7"))):
            expected = [[places.get(text, 19) for text in texts]] * given.num_columns
            self.assertEqual(ids_of(Bucketizer.fit(given, 20), given), expected)

    def test_extension_types_and_dictionaries_of_numbers(self) -> None:
        flags = pa.array([1, 0, None, 1], pa.int8())
        uuids = [uuid.UUID(int=value).bytes for value in (5, 5, 2, 1)]
        table = pa.table(
            {
                "flag": pa.ExtensionArray.from_storage(pa.bool8(), flags),
                "id": pa.array(uuids, pa.uuid()),
                "price": pa.array([9.5, 1.5, 9.5, None]).dictionary_encode(),
            }
        )
        self.assertEqual(
            ids_of(Bucketizer.fit(table, 8), table), [[1, 0, 2, 1], [0, 0, 2, 1], [1, 0, 1, 2]]
        )

    def test_a_parquet_round_trip_changes_ticks_and_no_id(self) -> None:
        times = np.random.default_rng(3).integers(0, 86_400, 1000, np.int32)
        wide = times.astype(np.int64)
        table = pa.table(
            {
                "local": pa.array(wide, pa.timestamp("s")),
                "zoned": pa.array(wide, pa.timestamp("s", "Europe/Oslo")),
                "clock": pa.array(times, pa.time32("s")),
                "day": pa.array(wide * 86_400_000, pa.date64()),
                "wait": pa.array(wide, pa.duration("s")),
            }
        )
        read = through_parquet(table)
        self.assertEqual(read["local"].type, pa.timestamp("ms"))
        self.assertEqual(read["clock"].type, pa.time32("ms"))
        for source in (table, read):
            bucketizer = Bucketizer.fit(source, 50)
            expected = expected_ids(bucketizer, 4, wide, np.zeros(1000, bool)).tolist()
            for served in (table, read):
                self.assertEqual(ids_of(bucketizer, served), [expected] * 5)

    def test_one_refusal_names_each_column_that_cannot_be_read(self) -> None:
        table = pa.table(
            {
                "größe": pa.array([[1]]),
                "fine": pa.array([1]),
                "gap": pa.array([(1, 2, 3)], pa.month_day_nano_interval()),
                "runs": pa.RunEndEncodedArray.from_arrays([1], [7]),
            }
        )
        with self.assertRaisesRegex(TypeError, '"größe".*list.*"gap".*interval.*"runs"'):
            Bucketizer.fit(table)

    def test_another_kind_of_time(self) -> None:
        resource = QuantileResource()
        resource.add(pa.table({"t": pa.array([1], pa.timestamp("ms"))}))
        for kind in (pa.duration("ms"), pa.timestamp("ms", "UTC"), pa.date64(), pa.int64()):
            with self.assertRaisesRegex(TypeError, r'"t" holds timestamp\[ms\], but'):
                resource.add(pa.table({"t": pa.array([0], kind)}))
