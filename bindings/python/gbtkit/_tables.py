"""A table of any library, as the batches that the C API reads."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from gbtkit import _native
from gbtkit._arrays import Array, as_array, is_real, view
from gbtkit._columns import Chunk, Column, Described, arrow_chunks, column_of, is_arrow, is_pandas
from gbtkit._native import Arrow, View
from gbtkit._values import Unit

# No type can name every library's tables. The manual lists them.
type Table = Any
type Progress = Callable[[int], object]


class Reading(TypedDict, total=False):
    """The options of every call that takes a table.

    Attributes:
        weight_column: The column that holds the weights, and is not a feature.
        units: What each feature's column counts. None leaves a column as it is.
        absent_features_are_missing: By default a feature that has no column is an error.
        absent_is_missing: By default an entry that a sparse matrix does not store is zero.
    """

    weight_column: str | None
    units: Sequence[Unit | None] | None
    absent_features_are_missing: bool
    absent_is_missing: bool


@dataclass(slots=True)
class Batch:
    native: _native.Batch
    rows: int
    num_features: int
    names: Sequence[str | None] | None = None
    order: Literal["C", "F"] = "F"  # The layout of ids that is quickest to write.


def is_sparse(table: Table) -> bool:
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and sparse.issparse(table)


def compressed(matrix: Any) -> Any:
    """A sparse matrix as CSR or CSC, with repeated entries summed. The original is left alone."""
    if matrix.ndim == 1:
        matrix = matrix.reshape(-1, 1)
    if matrix.format not in ("csr", "csc"):
        matrix = matrix.tocsr()
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


class Reader:
    """Reads tables for features that have these names, so that it can skip the other columns."""

    def __init__(
        self,
        feature_names: Iterable[str] | None,
        weights: ArrayLike | None = None,
        *,
        weight_column: str | None = None,
        units: Sequence[Unit | None] | None = None,
        absent_features_are_missing: bool = False,
        absent_is_missing: bool = False,
    ) -> None:
        self._wanted = None if feature_names is None else {*feature_names, weight_column}
        self._weights = None if weights is None else _weights_of(weights)
        self._weight_column = weight_column
        self._units = [Unit(unit) if unit else 0 for unit in units or ()]
        self._absent_features_are_missing = absent_features_are_missing
        self._absent_is_missing = absent_is_missing

    def batches(self, table: Table) -> Iterator[Batch]:
        """Each is valid until the next is taken, as a stream may reuse its memory."""
        weights, rows = self._weights, 0
        per_row = weights is not None and weights.size != 1 and weights.ndim > 0
        for batch in self._read(table):
            batch.native.set_options(
                self._weight_column, self._units, self._absent_features_are_missing
            )
            if self._weight_column is not None:
                batch.num_features -= 1
                batch.names = batch.names and [n for n in batch.names if n != self._weight_column]
            start, rows = rows, rows + batch.rows
            if weights is not None:
                if per_row and rows > len(weights):
                    raise ValueError(
                        f"the weights have the shape {weights.shape}, but there are more rows"
                    )
                batch.native.set_weights(view(weights[start:rows] if per_row else weights))
            yield batch
        if weights is not None and per_row and rows < len(weights):
            raise ValueError(
                f"the weights have the shape {weights.shape}, but there are {rows} rows"
            )

    def _read(self, table: Table) -> Iterator[Batch]:
        if isinstance(table, np.ndarray):
            yield from self._from_numpy(table)
        elif is_sparse(table):  # One of SciPy's formats is a dict too.
            yield self._from_sparse(compressed(table))
        elif is_pandas(table, "DataFrame") or isinstance(table, Mapping):
            yield from self._from_named(list(table.items()))
        elif is_pandas(table, "Series", "Index", "Categorical"):
            yield from _from_columns([(None, table)])
        elif isinstance(table, Iterator):
            # This comes before Arrow's interface, which would hide the exceptions of a generator.
            for part in table:
                if isinstance(part, (list, tuple)) and part and not _is_row(part[0]):
                    raise TypeError("a stream must yield tables, but this one yields rows")
                yield from self._read(part)
        elif is_arrow(table):
            for chunk in arrow_chunks(self._without_pandas_index(table)):
                yield _from_arrow(chunk if chunk.is_table() else _record([None], [chunk]))
        elif isinstance(table, (list, tuple, range)):
            yield from self._from_rows(table)
        elif hasattr(table, "__dlpack__") and getattr(table, "ndim", None) == 2:
            yield _from_matrix(View(table, False), "C")
        elif (array := as_array(table)).ndim > 0:
            yield from self._from_numpy(array)
        else:
            raise TypeError(f"a {type(table).__name__} is not a table")

    def _without_pandas_index(self, table: Any) -> Any:
        """pyarrow keeps a frame's index as columns, and says which in its metadata."""
        if self._wanted is not None or not hasattr(table, "drop_columns"):
            return table
        index = (table.schema.pandas_metadata or {}).get("index_columns", ())
        unwanted = [n for n in table.schema.names if n in index and n != self._weight_column]
        return table.drop_columns(unwanted)

    def _from_numpy(self, array: Array) -> Iterator[Batch]:
        if array.dtype.names is not None:
            return self._from_named([(name, array[name]) for name in array.dtype.names])
        if array.ndim not in (1, 2):
            raise ValueError(f"a table has rows and columns, but this has the shape {array.shape}")
        if not np.ma.is_masked(array):
            array = np.asarray(array)
        if array.ndim == 1:
            array = array[:, None]
        if type(array) is np.ndarray and is_real(array.dtype):
            by_column = abs(array.strides[0]) < abs(array.strides[1])
            return iter([_from_matrix(view(array), "F" if by_column else "C")])
        return _from_columns([(None, column) for column in array.T])

    def _from_named(self, columns: list[tuple[object, Any]]) -> Iterator[Batch]:
        named = [(str(name), column) for name, column in columns]
        if self._wanted is not None:
            # Some column must stay, to give the number of rows.
            named = [pair for pair in named if pair[0] in self._wanted] or named[:1]
        return _from_columns(named)

    def _from_rows(self, rows: Sequence[Any]) -> Iterator[Batch]:
        if not rows:
            return iter(())
        if not _is_row(rows[0]):
            return _from_columns([(None, rows)])
        if all(isinstance(row, Mapping) for row in rows):
            names = {name: None for row in rows for name in row}
            return self._from_named([(name, [row.get(name) for row in rows]) for name in names])
        for index, row in enumerate(rows):
            if not _is_row(row) or isinstance(row, Mapping) or len(row) != len(rows[0]):
                raise ValueError(f"row {index} does not have the form and length of the first")
        if all(type(row) is np.ndarray and row.dtype == rows[0].dtype for row in rows):
            return self._from_numpy(np.array(rows))
        return _from_columns([(None, column) for column in zip(*rows)])

    def _from_sparse(self, matrix: Any) -> Batch:
        rows, columns = matrix.shape
        arrays = matrix.indptr, matrix.indices[: matrix.nnz], matrix.data[: matrix.nnz]
        offsets, indices, values = map(view, arrays)
        by_column = matrix.format == "csc"
        native = _native.Batch()
        native.set_sparse(
            by_column, rows, columns, offsets, indices, values, self._absent_is_missing
        )
        return Batch(native, rows, columns, order="F" if by_column else "C")


def _is_row(item: object) -> bool:
    return isinstance(item, (list, tuple, Mapping)) or getattr(item, "ndim", 0) > 0


def _weights_of(weights: ArrayLike) -> Array:
    if isinstance(weights, str):
        raise TypeError("weights must be numbers: to name a column of them, use weight_column")
    if np.ma.is_masked(weights):
        raise ValueError("a weight is masked")
    array = as_array(weights)
    return array.astype(np.float64) if array.dtype == object else array


def _from_matrix(matrix: View, order: Literal["C", "F"]) -> Batch:
    native = _native.Batch()
    native.set_matrix(matrix)
    rows, columns = matrix.shape
    return Batch(native, rows, columns, order=order)


def _record(names: Sequence[str | None], columns: Sequence[Arrow]) -> Arrow:
    return Arrow.record(tuple(names), columns, len(columns[0]))


def _from_arrow(record: Arrow) -> Batch:
    native = _native.Batch()
    native.set_arrow(record)
    names = record.column_names()
    return Batch(native, len(record), len(names), names)


def _from_columns(sources: Sequence[tuple[str | None, Any]]) -> Iterator[Batch]:
    if not sources:
        raise ValueError("the table has no columns")
    names = [name for name, _ in sources]
    columns: list[Column] = []
    lengths: list[int] = []
    for index, (name, source) in enumerate(sources):
        try:
            columns.append(column := column_of(source))
            lengths.append(len(column) if isinstance(column, Described) else sum(map(len, column)))
            if lengths[-1] != lengths[0]:
                raise ValueError(f"it has {lengths[-1]} rows, but the first has {lengths[0]}")
        except (TypeError, ValueError, OverflowError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            refusal = kind(f"column {index if name is None else name!r}: {error}")
            vars(refusal).update(row=getattr(error, "row", None), feature=index)
            raise refusal from None

    described = [column for column in columns if isinstance(column, Described)]
    if len(described) < len(columns):
        chunked = [[c.to_arrow()] if isinstance(c, Described) else c for c in columns]
        return (_from_arrow(_record(names, chunks)) for chunks in _aligned(chunked))
    native = _native.Batch()
    for name, column in zip(names, described):
        column.add_to(native, name)
    return iter([Batch(native, lengths[0], len(names), names)])


def _aligned(columns: Sequence[Sequence[Chunk]]) -> Iterable[Sequence[Arrow]]:
    """Cuts every column wherever a chunk of any ends."""
    ends = {end for chunks in columns for end in accumulate(map(len, chunks)) if end > 0}
    if not ends:
        return [[chunks[0].sliced(0, 0) for chunks in columns]]
    sizes = [end - start for start, end in pairwise([0, *sorted(ends)])]
    return zip(*(_pieces(chunks, iter(sizes)) for chunks in columns))


def _pieces(chunks: Sequence[Chunk], sizes: Iterator[int]) -> Iterator[Arrow]:
    for chunk in chunks:
        start = 0
        while start < len(chunk):
            yield chunk.sliced(start, size := next(sizes))
            start += size


def feed(
    batches: Iterable[Batch], take: Callable[[Batch], object], progress: Progress | None
) -> None:
    """Gives each batch to `take`. An error's row then counts from the start of the table."""
    rows = 0
    for batch in batches:
        try:
            take(batch)
        except Exception as error:
            if rows > 0:
                error.add_note(f"This was in the batch that starts at row {rows}.")
                if vars(error).get("row") is not None:
                    vars(error)["row"] += rows
            raise
        rows += batch.rows
        if progress is not None:
            progress(rows)
