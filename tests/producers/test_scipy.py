"""SciPy's CSR and CSC arrays, passed as they are."""

import ctypes as c
import itertools
import unittest
from typing import Any

import numpy as np
from library import Batch, RefusedError, Resource, SparseMatrix, call, view_of
from scipy import sparse

ROWS, FEATURES = 30_000, 12


def matrix_of(array: Any, absent_is_missing: bool = False) -> SparseMatrix:
    views = map(view_of, (array.indptr, array.indices, array.data))
    return SparseMatrix(array.format == "csc", absent_is_missing, *array.shape, *views)


class Matrices(unittest.TestCase):
    def test_every_layout_agrees_with_the_dense_table(self) -> None:
        random = np.random.default_rng(2)
        stored = random.random((ROWS, FEATURES)) < np.linspace(0, 0.6, FEATURES)
        stored[::9] = False
        dense = np.where(stored, random.normal(size=stored.shape).round(3), 0)
        dense[stored & (random.random(stored.shape) < 0.05)] = np.nan
        weights = 10 ** random.uniform(-6, 6, ROWS)
        entries = sparse.coo_array((dense[stored], stored.nonzero()), stored.shape)
        # Picking rows or columns in another order leaves the indices unsorted.
        rows, features = random.permutation(ROWS), random.permutation(FEATURES)
        dense, stored = dense[rows][:, features], stored[rows][:, features]

        cases = itertools.product(("csr", "csc"), (np.int32, np.int64), (False, True))
        for layout, index_type, absent_is_missing in cases:
            array = entries.asformat(layout)[rows][:, features]
            self.assertFalse(array.has_sorted_indices)
            array.indptr, array.indices = (
                a.astype(index_type) for a in (array.indptr, array.indices)
            )
            matrix = matrix_of(array, absent_is_missing)
            batch = Batch(sparse=c.pointer(matrix), weights=c.pointer(view_of(weights)))
            resource = Resource(FEATURES)
            resource.add(batch)
            resource.flush(32)

            missing = np.isnan(dense) | (~stored & absent_is_missing)
            expected = np.empty(dense.shape, np.uint8)
            for i in range(FEATURES):
                resource.check(i, dense[:, i], missing[:, i], weights)
                expected[:, i] = resource.expected_ids(i, dense[:, i], missing[:, i])
            np.testing.assert_array_equal(resource.bucketize(batch, ROWS), expected)

            stored_ids, absent_ids = np.empty(array.nnz, np.uint8), np.empty(FEATURES, np.uint8)
            outputs = view_of(stored_ids), view_of(absent_ids)
            call("gbt_bucketizer_bucketize_sparse", resource.bucketizer, matrix, *outputs, None)
            ids = type(array)((stored_ids, array.indices, array.indptr), array.shape).toarray()
            np.testing.assert_array_equal(np.where(stored, ids, absent_ids), expected)

    def test_repeated_entries_are_refused_until_they_are_summed(self) -> None:
        array = sparse.csr_array(([1.0, 2.0], [1, 1], [0, 2]), (1, 2))
        resource = Resource(2)
        with self.assertRaisesRegex(RefusedError, "row 0 the column 1 twice"):
            resource.add(Batch(sparse=c.pointer(matrix_of(array))))
        array.sum_duplicates()
        resource.add(Batch(sparse=c.pointer(matrix_of(array))))
        self.assertEqual(resource.stats(1).rows, 1)
