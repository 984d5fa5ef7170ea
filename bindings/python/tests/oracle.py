"""What NumPy alone says that the ids and ranks should be."""

import numpy as np


def expected_ids(bucketizer, feature, values, missing):
    buckets = bucketizer.feature(feature)
    return np.where(missing, buckets.missing_id, np.searchsorted(buckets.boundaries[:-1], values))


def check_ranks(resource, feature, values, missing, weights):
    """Holds the feature's statistics and ranks to a full sort."""
    stats = resource.stats(feature)
    assert (stats.rows, stats.missing_rows) == (len(values), missing.sum())
    points, place = np.unique(values[~missing], return_inverse=True)
    true_ranks = np.bincount(place, weights[~missing]).cumsum()
    total = weights[~missing].sum()
    np.testing.assert_allclose(stats.total_weight, total, rtol=1e-12)
    assert stats.certified_error <= 0.0005
    bound = (stats.certified_error + 1e-12) * total
    np.testing.assert_allclose(resource.ranks(feature, points), true_ranks, rtol=0, atol=bound)
