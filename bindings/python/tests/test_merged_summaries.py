"""Summaries that TensorFlow 2.8 merged, with all of the rounding that its float32 ranks gather."""

import unittest
from dataclasses import replace

import merged_summaries
import numpy as np
from gbtkit import QuantileResource, Summary

MERGED = merged_summaries.load()


def imported(summary, rounding=0):
    resource = QuantileResource()
    resource.add_summaries([replace(Summary.from_matrix(summary), rounding=rounding)])
    return resource


def certified_weight(resource):
    stats = resource.stats(0)
    return float(stats.certified_error * stats.total_weight)


class MergedSummaries(unittest.TestCase):
    def test_the_file_holds_every_case(self) -> None:
        self.assertEqual(tuple(case for case, _ in MERGED), merged_summaries.CASES)

    def test_the_certified_error_covers_the_given_ranks(self) -> None:
        for case, summary in MERGED:
            for dtype in (np.float32, np.float64):
                with self.subTest(case=case, dtype=dtype):
                    resource = imported(summary.astype(dtype))
                    ranks = resource.ranks(0, summary[:, 0])
                    _, weights, min_ranks, max_ranks = summary.astype(np.float64).T
                    error = certified_weight(resource)
                    self.assertLessEqual(abs(ranks - min_ranks - weights).max(), error)
                    self.assertLessEqual((ranks - max_ranks).max(), error)
                    if not case.compressed:
                        self.assertLess(resource.stats(0).certified_error, 1e-4)

    def test_with_the_drift_stated_it_covers_the_rows(self) -> None:
        for case, summary in MERGED:
            with self.subTest(case=case):
                values, weights = (array.ravel() for array in case.rows())
                points, place = np.unique(values, return_inverse=True)
                true_ranks = np.bincount(place, weights).cumsum()
                additions = case.batch_rows + case.batches
                resource = imported(summary, additions * 2**-24 * true_ranks[-1])
                error = abs(resource.ranks(0, points) - true_ranks).max()
                self.assertLessEqual(error, certified_weight(resource))

    def test_any_number_that_is_wrong_by_more_than_rounding_is_refused(self) -> None:
        for case, summary in MERGED:
            if case.compressed:
                continue  # Its ranks have room to move.
            for entry in range(len(summary)):
                for column, sign in ((1, 1), (2, 1), (3, -1)):
                    wrong = summary.copy()
                    wrong[entry, column] += sign * 0.001 * summary[-1, 3]
                    with self.subTest(case=case, entry=entry, column=column):
                        self.assertRaisesRegex(ValueError, "inconsistent|negative", imported, wrong)
