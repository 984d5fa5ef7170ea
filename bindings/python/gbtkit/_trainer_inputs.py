"""A table's ids in the forms that trainers read, and what a trainer must be told about them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self, Unpack

import numpy as np

from gbtkit._arrays import Array
from gbtkit._bucketizer import Bucketizer
from gbtkit._tables import Reading, Table, is_sparse

# An Array, or a SciPy matrix in CSR form.
type Matrix = Any

# Past this share of full columns, a sparse matrix is no smaller than an array.
_MOST_FULL_COLUMNS = 0.25


@dataclass(frozen=True)
class Features:
    """Each field has an item for each of a bucketizer's features."""

    names: tuple[str, ...]  # x0, x1 and so on if they have none, as in the SQL export.
    num_buckets: Array
    missing_ids: Array
    is_categorical: Array

    @classmethod
    def of(cls, bucketizer: Bucketizer) -> Self:
        if not isinstance(bucketizer, Bucketizer):
            raise TypeError(f"a {type(bucketizer).__name__} is not a Bucketizer")
        indices = range(bucketizer.num_features)
        features = list(map(bucketizer.feature, indices))
        return cls(
            bucketizer.feature_names or tuple(f"x{index}" for index in indices),
            np.array([feature.num_buckets for feature in features]),
            np.array([feature.missing_id for feature in features]),
            np.array([bucketizer.feature_spec(i).kind == "categorical" for i in indices]),
        )

    @property
    def categorical(self) -> list[int]:
        indices: list[int] = np.flatnonzero(self.is_categorical).tolist()
        return indices

    @property
    def shares_missing_id(self) -> Array:
        """Whether a custom missing id is also a bucket's, so that ids cannot tell the two apart."""
        return (self.missing_ids >= 0) & (self.missing_ids < self.num_buckets)

    def names_without(self, forbidden: str) -> list[str]:
        """Distinct names, with _ for each match of a pattern. A name with no match is kept."""
        taken = set(self.names)
        names = []
        for name in self.names:
            if (legal := re.sub(forbidden, "_", name)) != name:
                while legal in taken:
                    legal += "_"
                taken.add(legal)
            names.append(legal)
        return names

    def every_id(self) -> Array:
        """A small table in which each feature has each of its ids, and no other."""
        ids: Array = np.arange(self.num_buckets.max())[:, None] % self.num_buckets
        return ids.astype(np.float32)

    def with_nan(self, ids: Matrix) -> Matrix:
        """The ids as float32, with NaN for the missing ones."""
        floats, has_own = ids.astype(np.float32), ~self.shares_missing_id
        if is_sparse(ids):
            is_missing = (ids.data == self.missing_ids[ids.indices]) & has_own[ids.indices]
            floats.data[is_missing] = np.nan
        else:
            is_missing = ids == self.missing_ids.astype(ids.dtype)
            is_missing[:, ~has_own] = False
            # A mask is several times quicker along memory than over two axes.
            order = "F" if floats.flags.f_contiguous else "C"
            floats.ravel(order)[is_missing.ravel(order)] = np.nan
        return floats

    def columns_with_nan(self, ids: Array) -> dict[str, Array]:
        """As `with_nan`, by name. A column with no missing id keeps its narrow type."""
        columns = dict(zip(self.names, np.ascontiguousarray(ids.T)))
        for index in np.flatnonzero(~self.shares_missing_id):
            name = self.names[index]
            if (is_missing := columns[name] == int(self.missing_ids[index])).any():
                columns[name] = columns[name].astype(np.float32)
                columns[name][is_missing] = np.nan
        return columns

    def checked(self, ids: Any) -> Array:
        """Ids that were made elsewhere, as an array. Columns that have names go by those."""
        if not isinstance(ids, (np.ndarray, list, tuple)):
            ids = np.column_stack([np.asarray(ids[name]) for name in self.names])
        array = np.asarray(ids)
        if array.shape[1:] != (len(self.names),) or array.dtype.kind not in "iuf":
            raise ValueError(
                f"ids must be rows of {len(self.names)} numbers, "
                f"but have the shape {array.shape} and the type {array.dtype}"
            )
        is_bucket = (array >= 0) & (array < self.num_buckets) & (array == np.floor(array))
        for row, feature in np.argwhere(~is_bucket & (array != self.missing_ids))[:1]:
            raise ValueError(
                f"row {row} has {array[row, feature]} for {self.names[feature]!r}, whose ids are "
                f"0 to {self.num_buckets[feature] - 1} and {self.missing_ids[feature]} for missing"
            )
        return array.astype(np.int32)

    def catboost_borders(self) -> Iterator[str]:
        """The lines of a file that parts each id from the next, the missing one included."""
        for index in np.flatnonzero(~self.is_categorical):
            count, missing_id = self.num_buckets[index], self.missing_ids[index]
            # NaN then goes where the missing id does, should a caller give it instead.
            nan_mode = "Min" if missing_id <= 0 else "Max"
            for below in range(-1 if missing_id < 0 else 0, count - (missing_id < count)):
                yield f"{index}\t{below + 0.5}\t{nan_mode}\n"

    def catboost_data(self, ids: Matrix) -> Any:
        """CatBoost would turn each cell of a plain integer column of categories into text."""
        if is_sparse(ids):
            return ids.tocsc()
        import pandas as pd  # CatBoost depends on it.

        columns: dict[int, Any] = dict(enumerate(ids.T))
        for index in self.categorical:
            codes, count = columns[index], int(self.num_buckets[index])
            categories = list(range(count))
            if not self.shares_missing_id[index]:
                categories.append(missing_id := int(self.missing_ids[index]))
                if missing_id != count:
                    codes = np.where(codes == missing_id, np.int32(count), codes)
            columns[index] = pd.Categorical.from_codes(codes, pd.Index(categories), validate=False)
        return pd.DataFrame(columns, copy=False)


def ids_of(
    table: Table,
    bucketizer: Bucketizer,
    unstored_ids: Array,
    max_threads: int | None,
    **reading: Unpack[Reading],
) -> Matrix:
    """Sparse input stays sparse in the features whose absent entries get `unstored_ids`.

    Those are the ids that the trainer takes an entry for if the matrix does not store it.
    """
    if is_sparse(table) and reading.keys() <= {"absent_is_missing"}:
        stored, absent = bucketizer.bucketize_sparse(
            table,
            absent_is_missing=reading.get("absent_is_missing", False),
            max_threads=max_threads,
        )
        is_full = absent != unstored_ids
        if is_full.mean() <= _MOST_FULL_COLUMNS:
            return _with_full_columns(stored, absent, is_full)
    return bucketizer.bucketize(table, max_threads=max_threads, **reading)


def _with_full_columns(stored: Any, absent: Array, is_full: Array) -> Matrix:
    """Stores the absent entries of some columns. SciPy's own assignment would drop ids of 0."""
    from scipy.sparse import csr_matrix

    if not is_full.any():
        return csr_matrix(stored)
    entries, full = stored.tocoo(), np.flatnonzero(is_full)
    moved = is_full[entries.col]
    block = np.tile(absent[full], (stored.shape[0], 1))
    block[entries.row[moved], full.searchsorted(entries.col[moved])] = entries.data[moved]
    block_rows, block_columns = np.indices(block.shape).reshape(2, -1)
    rows = np.concatenate([entries.row[~moved], block_rows])
    columns = np.concatenate([entries.col[~moved], full[block_columns]])
    ids = np.concatenate([entries.data[~moved], block.ravel()])
    return csr_matrix((ids, (rows, columns)), shape=stored.shape)
