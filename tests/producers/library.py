"""As much of the C API as these tests need, through ctypes. GBTKIT_LIBRARY names the library."""

import ctypes as c
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

LIBRARY = c.CDLL(os.environ["GBTKIT_LIBRARY"])
LIBRARY.tensor_dtype_name.restype = c.c_char_p
DTYPES = {LIBRARY.tensor_dtype_name(code).decode(): code for code in range(1, 16)}


class RefusedError(Exception):
    pass


class Error(c.Structure):
    _fields_ = (
        ("code", c.c_int32),
        ("message", c.c_char * 492),
        ("row", c.c_int64),
        ("feature", c.c_int64),
    )


class View(c.Structure):
    _fields_ = (
        ("data", c.c_void_p),
        ("dtype", c.c_int32),
        ("rank", c.c_int32),
        ("shape", c.c_int64 * 16),
        ("strides", c.c_int64 * 16),
    )


class SparseMatrix(c.Structure):
    _fields_ = (
        ("layout", c.c_int32),
        ("absent_is_missing", c.c_bool),
        ("num_rows", c.c_int64),
        ("num_columns", c.c_int64),
        ("offsets", View),
        ("indices", View),
        ("values", View),
        ("reserved", c.c_uint64 * 4),
    )


class Batch(c.Structure):
    _fields_ = (
        ("matrix", c.POINTER(View)),
        ("columns", c.POINTER(View)),
        ("num_columns", c.c_int64),
        ("sparse", c.POINTER(SparseMatrix)),
        ("arrow_schema", c.c_void_p),
        ("arrow_array", c.c_void_p),
        ("weights", c.POINTER(View)),
        ("weight_column", c.c_char_p),
        ("described_columns", c.c_void_p),
        ("unused", c.c_uint64 * 7),
    )


class Buckets(c.Structure):
    _fields_ = (
        ("boundaries", View),
        ("rule", c.c_int32),
        ("num_buckets", c.c_int32),
        ("missing_id", c.c_int32),
        ("name", c.c_char_p),
        ("missing_share", c.c_double),
        ("reserved", c.c_uint64 * 3),
    )


class Value(c.Structure):
    _fields_ = (("dtype", c.c_int32), ("bits", c.c_int64))

    def number(self) -> int | float:
        """Of an int64 or a float."""
        bits = np.int64(self.bits)
        return int(bits) if self.dtype == DTYPES["int64"] else float(bits.view(np.float64))


class Stats(c.Structure):
    _fields_ = (
        ("rows", c.c_int64),
        ("missing_rows", c.c_int64),
        ("total_weight", c.c_double),
        ("min", Value),
        ("max", Value),
        ("certified_error", c.c_double),
        ("summary_size", c.c_int64),
        ("is_exact", c.c_bool),
        ("name", c.c_char_p),
        ("reserved", c.c_uint64 * 4),
    )


class Summary(c.Structure):
    _fields_ = (
        ("values", View),
        ("ranks", View),
        ("rows", c.c_int64),
        ("missing_rows", c.c_int64),
        ("rounding", c.c_double),
        ("reserved", c.c_uint64 * 4),
    )


def call(name: str, *arguments: object) -> None:
    """Passes a struct by pointer and an int as 64 bits, and adds the error."""

    def convert(argument: object) -> object:
        if isinstance(argument, int):
            return c.c_int64(argument)
        return c.byref(argument) if isinstance(argument, c.Structure) else argument

    error = Error()
    if getattr(LIBRARY, name)(*map(convert, arguments), c.byref(error)):
        raise RefusedError(error.message.decode())


def view_of(array: Array) -> View:
    view = View(array.ctypes.data, DTYPES[array.dtype.name], array.ndim, array.shape)
    view.strides = tuple(stride // array.itemsize for stride in array.strides)
    return view


def pointer_in(capsule: object, name: bytes) -> c.c_void_p:
    """It is valid while the capsule is alive."""
    get_pointer = c.PYFUNCTYPE(c.c_void_p, c.py_object, c.c_char_p)
    return c.c_void_p(get_pointer(("PyCapsule_GetPointer", c.pythonapi))(capsule, name))


class Resource:
    def __init__(self, features: int) -> None:
        self.features = features
        self.handle, self.bucketizer = c.c_void_p(), c.c_void_p()
        call("gbt_quantile_resource_create", features, None, c.byref(self.handle))

    def __del__(self) -> None:
        LIBRARY.gbt_bucketizer_destroy(self.bucketizer)
        LIBRARY.gbt_quantile_resource_destroy(self.handle)

    def add(self, batch: Batch) -> None:
        call("gbt_quantile_resource_add", self.handle, batch)

    def add_summary(self, matrix: Array, rounding: float) -> None:
        summary = Summary()
        call("gbt_summary_view_matrix", view_of(matrix), summary)
        summary.rounding = rounding
        call("gbt_quantile_resource_add_summaries", self.handle, summary, 1)

    def flush(self, buckets: int) -> None:
        call("gbt_quantile_resource_flush", self.handle, buckets, None)
        call("gbt_quantile_resource_get_bucket_boundaries", self.handle, c.byref(self.bucketizer))

    def stats(self, feature: int) -> Stats:
        stats = Stats()
        call("gbt_quantile_resource_stats", self.handle, feature, stats)
        return stats

    def ranks(self, feature: int, values: Array) -> Array:
        ranks = np.empty(len(values))
        out = c.c_void_p(ranks.ctypes.data)
        call("gbt_quantile_resource_ranks", self.handle, feature, view_of(values), out)
        return ranks

    def bucketize(self, batch: Batch, rows: int) -> Array:
        ids = np.empty((rows, self.features), np.uint8)
        call("gbt_quantile_resource_bucketize", self.handle, batch, view_of(ids))
        return ids

    def expected_ids(self, feature: int, values: Array, missing: Array) -> Array:
        """What numpy.searchsorted makes of the feature's boundaries."""
        buckets = Buckets()
        call("gbt_bucketizer_view_feature", self.bucketizer, feature, buckets)
        view = buckets.boundaries
        dtype = np.dtype(LIBRARY.tensor_dtype_name(view.dtype).decode())
        edges = np.frombuffer(c.string_at(view.data, view.shape[0] * dtype.itemsize), dtype)
        return np.where(missing, buckets.missing_id, np.searchsorted(edges[:-1], values))

    def check(self, feature: int, values: Array, missing: Array, weights: Array) -> None:
        """Holds the feature's statistics and ranks to a full sort."""
        stats = self.stats(feature)
        assert (stats.rows, stats.missing_rows) == (len(values), missing.sum())
        points, place = np.unique(values[~missing], return_inverse=True)
        true_ranks = np.bincount(place, weights[~missing]).cumsum()
        total = weights[~missing].sum()
        np.testing.assert_allclose(stats.total_weight, total, rtol=1e-12)
        assert stats.certified_error <= 0.0005
        bound = (stats.certified_error + 1e-12) * total
        np.testing.assert_allclose(self.ranks(feature, points), true_ranks, rtol=0, atol=bound)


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
