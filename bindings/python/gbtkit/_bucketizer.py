"""All that serving needs to turn values into bucket ids."""

import math
from collections.abc import Buffer, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from gbtkit import _display, _native
from gbtkit._arrays import Array, as_array, from_copy, is_real, view, writable_view
from gbtkit._columns import is_pandas
from gbtkit._features import (
    RULES,
    FeatureSpec,
    Rule,
    Specs,
    as_tuple,
    choice_of,
    index_in,
    integer,
    listed_specs,
    names_in,
    native_specs,
    number_of,
    spec_in,
)
from gbtkit._options import BucketCounts, Mode, Options, Source, cuts_of, fine_enough_for
from gbtkit._tables import Batch, Progress, Reader, Reading, Table, compressed, feed, is_sparse
from gbtkit._values import Value, decode, encode

_DIALECTS = {"duckdb": 1, "postgresql": 2, "spark": 3}


@dataclass(frozen=True, eq=False)
class FeatureBuckets:
    """One feature's buckets. Values that are not missing get ids below `num_buckets`."""

    name: str | None
    boundaries: Array  # In the feature's unit. Empty for categories, whose last id is "other".
    rule: Rule
    num_buckets: int
    missing_id: int
    missing_share: float  # Of the fitted rows. NaN if that is not known.


@dataclass(frozen=True)
class Bucket:
    """A range or a category. A value that it does not have is None."""

    label: str
    share: float  # Of the feature's fitted weight. NaN if that is not known.
    lower: Value
    upper: Value
    category: Value
    representative: Value  # Its category, or the middle of its range.


def boundary_views(boundaries: Iterable[ArrayLike | None]) -> list[_native.View | None]:
    return [None if edges is None else view(as_array(edges)) for edges in boundaries]


class Bucketizer:
    """Boundaries or a vocabulary for each feature. It never changes, and threads may share it.

    `fit` and `load` make one. So does this constructor, from a list of boundaries for each feature,
    or None for one whose spec has `categories`. With the rule "upper_edge" an id is the count of
    boundaries < x, and the last bucket has no end. With "lower_edge" it is that of numpy.digitize.

    A method that takes a `feature` takes its index or its name.
    """

    def __init__(
        self,
        boundaries: Iterable[ArrayLike | None],
        *,
        rule: Rule = "upper_edge",
        missing_id: int | None = None,
        feature_names: Iterable[str] | None = None,
        specs: Iterable[FeatureSpec] | None = None,
    ) -> None:
        self._handle = _native.Bucketizer.create(
            boundary_views(boundaries),
            number_of(rule, RULES, "rule"),
            None if missing_id is None else integer(missing_id, 32, "missing_id"),
            native_specs(listed_specs(specs, feature_names)),
        )

    @classmethod
    def _of(cls, handle: _native.Bucketizer) -> Self:
        bucketizer = cls.__new__(cls)
        bucketizer._handle = handle
        return bucketizer

    @classmethod
    def fit(
        cls,
        table: Table,
        num_buckets: BucketCounts = 255,
        *,
        weights: ArrayLike | None = None,
        mode: Mode = "balanced",
        epsilon: float | None = None,
        exact: bool = False,
        missing_id: int | None = None,
        feature_names: Iterable[str] | None = None,
        specs: Specs | None = None,
        max_threads: int | None = None,
        progress: Progress | None = None,
        **reading: Unpack[Reading],
    ) -> Self:
        """The whole job in one call. The options are those of QuantileResource and its `fit`."""
        options = Options(epsilon, None, max_threads, exact, missing_id)
        options = options.with_specs(specs, feature_names)
        cuts = cuts_of(num_buckets, mode)
        source = Source(table, Reader(options.feature_names, weights, **reading))
        if not source.is_one_batch:
            epsilon, max_buckets = fine_enough_for(num_buckets, mode, epsilon)
            options = replace(options, epsilon=epsilon, max_buckets=max_buckets)
        return cls._of(source.fit(options.create_for(source.first_to_fit()), cuts, progress))

    # ---- Bucketizing ----

    def bucketize(
        self,
        table: Table,
        *,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
        max_threads: int | None = None,
        progress: Progress | None = None,
        **reading: Unpack[Reading],
    ) -> Array:
        """The id of every value, as an array of rows by features.

        Args:
            dtype: uint8, uint16 or int32. By default it is `id_dtype`.
            out: The array to fill. A new one is column-major, unless the table is row-major.
            progress: Called after each batch with the number of rows so far.
        """
        if dtype is not None and out is not None:
            raise ValueError("there are both dtype and out: give one")
        dtype = self.id_dtype if dtype is None else dtype
        if out is not None:
            writable_view(out, "out")
        parts: list[Array] = []
        rows = 0

        def take(batch: Batch) -> None:
            nonlocal rows
            if out is None:
                ids = np.empty((batch.rows, self.num_features), dtype, batch.order)
            else:
                ids = out if source.is_one_batch else out[rows : rows + batch.rows]
            self._handle.bucketize(batch.native, writable_view(ids, "ids"), max_threads or 0)
            parts.append(ids)
            rows += batch.rows

        source = Source(table, Reader(self.feature_names, **reading))
        feed(source, take, progress)
        if out is not None:
            if rows != len(out):
                raise ValueError(f"out has {len(out)} rows, but the table has {rows}")
            return out
        if len(parts) == 1:
            return parts[0]
        return np.concatenate(parts or [np.empty((0, self.num_features), dtype)])

    def bucketize_row(self, row: Mapping[Any, Any] | Sequence[Any] | Array) -> list[int]:
        """The ids of one row, in the order of the features.

        The row is a value for each feature, or a mapping from names to values. A feature that a
        mapping lacks is missing, and its other keys are skipped.
        """
        if isinstance(row, dict):
            return self._handle.serve_by_name(dict(row), self._indices, encode)
        if type(row) is list or type(row) is tuple:
            return self._handle.serve_in_order(tuple(row), encode, False)
        if isinstance(row, np.ndarray) and row.ndim == 1 and is_real(row.dtype):
            return self._handle.serve_in_order(tuple(row.tolist()), encode, row.itemsize < 8)
        if isinstance(row, (str, bytes, set, frozenset)):
            raise TypeError(f"a {type(row).__name__} is not a row")
        if isinstance(row, Mapping):
            return self.bucketize_row(dict(row))
        if self.feature_names is not None and (names := _names_in_row(row)) is not None:
            return self.bucketize_row(dict(zip(names, row)))
        return self.bucketize_row(tuple(row))

    def bucketize_sparse(
        self,
        matrix: Any,
        *,
        absent_is_missing: bool = False,
        dtype: DTypeLike | None = None,
        max_threads: int | None = None,
    ) -> tuple[Any, Array]:
        """Keeps a SciPy matrix sparse.

        Returns:
            A CSR or CSC matrix of the stored entries' ids, and each feature's id for an absent one.
        """
        if not is_sparse(matrix):
            raise TypeError(f"a {type(matrix).__name__} is not a sparse matrix of SciPy's")
        matrix = compressed(matrix)
        (batch,) = Reader(None, absent_is_missing=absent_is_missing).batches(matrix)
        dtype = self.id_dtype if dtype is None else dtype
        stored, absent = np.empty(matrix.nnz, dtype), np.empty(self.num_features, dtype)
        views = writable_view(stored, "ids"), writable_view(absent, "ids")
        self._handle.bucketize_sparse(batch.native, *views, max_threads or 0)
        # Shared indices would let eliminate_zeros on one matrix corrupt the other.
        arrays = stored, matrix.indices[: matrix.nnz].copy(), matrix.indptr.copy()
        return type(matrix)(arrays, shape=matrix.shape), absent

    # ---- Looking inside ----

    @cached_property
    def num_features(self) -> int:
        return self._handle.num_features()

    @cached_property
    def feature_names(self) -> tuple[str, ...] | None:
        """None where features go by position."""
        return names_in(self._handle)

    @cached_property
    def id_dtype(self) -> np.dtype[Any]:
        """The first of uint8, uint16 and int32 that holds every id, the missing ones included."""
        least, greatest = self._handle.id_range()
        if least < 0 or greatest >= 2**16:
            return np.dtype(np.int32)
        return np.dtype(np.uint8 if greatest < 2**8 else np.uint16)

    @cached_property
    def _indices(self) -> dict[str, int]:
        if self.feature_names is None:
            raise ValueError("the features have no names: give the row's values in their order")
        return {name: index for index, name in enumerate(self.feature_names)}

    def find_feature(self, name: str) -> int | None:
        return index if (index := self._handle.find_feature(name)) >= 0 else None

    def feature_spec(self, feature: int | str) -> FeatureSpec:
        """Its `categories` are the vocabulary: each a str if it is UTF-8, and bytes otherwise."""
        return spec_in(self._handle, feature)

    def feature(self, feature: int | str) -> FeatureBuckets:
        name, boundaries, rule, *rest = self._handle.feature(index_in(self._handle, feature))
        return FeatureBuckets(name, from_copy(boundaries), choice_of(rule, RULES), *rest)

    def bucket(self, feature: int | str, id: int) -> Bucket:
        label, share, *values = self._handle.bucket(index_in(self._handle, feature), id)
        return Bucket(label, share, *map(decode, values))

    def buckets(self, feature: int | str) -> list[Bucket]:
        """In the order of their ids."""
        index = index_in(self._handle, feature)
        return [self.bucket(index, id) for id in range(self.feature(index).num_buckets)]

    def fitted_range(self, feature: int | str) -> tuple[Value, Value]:
        """The least and the greatest value that a numeric feature was fitted on, where known."""
        least, greatest = self._handle.fitted_range(index_in(self._handle, feature))
        return decode(least), decode(greatest)

    def thresholds(self, feature: int | str, dtype: DTypeLike) -> Array:
        """For a numeric feature: the id of a value of `dtype` is the count of thresholds <= it."""
        index = index_in(self._handle, feature)
        thresholds = np.empty(self.feature(index).num_buckets - 1, dtype)
        return thresholds[: self._handle.thresholds(index, writable_view(thresholds, "dtype"))]

    def describe(self, max_buckets: int | None = None) -> str:
        """A table for a person to review, with all of each feature's buckets or at most so many."""
        return self._handle.describe(max_buckets or 0).decode()

    # ---- Exports ----

    def to_json(self) -> str:
        """The whole model. Every number reads back as the very value that it holds."""
        return self._handle.to_json().decode()

    def to_sql(
        self,
        dialect: Literal["duckdb", "postgresql", "spark"],
        columns: Iterable[str | None] | None = None,
    ) -> list[str]:
        """For each feature, an expression that gives the ids that `bucketize` does.

        Args:
            columns: The name of the column that each reads, which is quoted for you. By default
                that is the feature's name, or x0, x1 and so on where features have none.
        """
        number = number_of(dialect, _DIALECTS, "dialect")
        names = (None,) * self.num_features if columns is None else as_tuple(columns, "columns")
        if len(names) != self.num_features:
            raise ValueError(f"there are {len(names)} columns, but {self.num_features} features")
        return [self._handle.to_sql(i, number, name).decode() for i, name in enumerate(names)]

    def to_lightgbm_bins(self) -> str:
        """The text of the file for LightGBM's `forcedbins_filename`, for raw float64 values."""
        return self._handle.to_lightgbm_bins().decode()

    def to_catboost_borders(self) -> str:
        """The text of the file for CatBoost's `input_borders`, for raw float32 values."""
        return self._handle.to_catboost_borders().decode()

    # ---- Saving and printing ----

    def save(self) -> bytes:
        """Bytes that every language and every later release loads."""
        return self._handle.save()

    @classmethod
    def load(cls, saved: Buffer) -> Self:
        return cls._of(_native.Bucketizer.load(bytes(memoryview(saved))))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).load, (self.save(),)

    def __eq__(self, other: object) -> bool:
        return self.save() == other.save() if isinstance(other, Bucketizer) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.save())

    def __repr__(self) -> str:
        return f"<Bucketizer of {_display.features_text(self.num_features, self.feature_names)}>"

    def __str__(self) -> str:
        return self.describe(16)

    def _repr_html_(self) -> str:
        def row(index: int) -> list[object]:
            feature = self.feature(index)
            count = feature.num_buckets
            labels = [self.bucket(index, id).label for id in range(min(count, 3))]
            if count > 3:
                labels += ["…"] * (count > 4) + [self.bucket(index, count - 1).label]
            missing = "" if math.isnan(feature.missing_share) else f"{feature.missing_share:.1%}"
            name = index if feature.name is None else feature.name
            kind = self.feature_spec(index).kind
            return [name, kind, count, feature.missing_id, missing, "; ".join(labels)]

        header = ["feature", "kind", "buckets", "missing id", "missing", "from id 0"]
        return _display.html_table("Bucketizer", header, self.num_features, row)


def _names_in_row(row: Any) -> Iterable[object] | None:
    """Those of a pandas Series, a named tuple or a NumPy record."""
    if is_pandas(row, "Series"):
        return list(row.index)
    return row.dtype.names if isinstance(row, np.void) else getattr(row, "_fields", None)
