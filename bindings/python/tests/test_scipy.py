"""SciPy's CSR and CSC arrays, passed as they are."""

import itertools
import unittest

import numpy as np
from gbtkit import QuantileResource
from oracle import check_ranks, expected_ids
from scipy import sparse

ROWS, FEATURES = 30_000, 12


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
            resource = QuantileResource()
            resource.add(array, weights, absent_is_missing=absent_is_missing)
            resource.flush(32)
            bucketizer = resource.bucketizer()

            missing = np.isnan(dense) | (~stored & absent_is_missing)
            expected = np.empty(dense.shape, np.uint8)
            for i in range(FEATURES):
                check_ranks(resource, i, dense[:, i], missing[:, i], weights)
                expected[:, i] = expected_ids(bucketizer, i, dense[:, i], missing[:, i])
            ids = bucketizer.bucketize(array, absent_is_missing=absent_is_missing)
            np.testing.assert_array_equal(ids, expected)

            ids, absent = bucketizer.bucketize_sparse(array, absent_is_missing=absent_is_missing)
            np.testing.assert_array_equal(np.where(stored, ids.toarray(), absent), expected)
