"""Checks the files that a runner wrote against a full sort and numpy.searchsorted."""

import functools
from pathlib import Path

import numpy as np

from environment import BenchError
from tables import Array, Table, each_feature


def read(path: Path, dtype: str, shape: tuple[int, ...]) -> Array:
    try:
        return np.fromfile(path, dtype).reshape(shape)
    except (OSError, ValueError) as error:
        raise BenchError(f"the runner left no proper {path.name} file: {error}") from error


def rank_error(table: Table, out: Path, weighted: bool, skip_ties: bool = False) -> float | None:
    """The furthest that a reported quantile's true rank is from the one asked for.

    `skip_ties` is for cuts that merge ties, which are quantiles only in a feature where no value
    fills a bucket. The result is None if there is no such feature.
    """
    spec = table.spec
    fractions = np.arange(1, spec.buckets) / spec.buckets
    quantiles = read(out / "quantiles", "float64", (spec.features, len(fractions)))
    errors = []
    for feature, column in enumerate(table.sorted_columns):
        if skip_ties and _has_heavy_tie(column, spec.buckets):
            continue
        values = quantiles[feature].astype(column.dtype)
        below = np.searchsorted(column, values, "left")
        through = np.searchsorted(column, values, "right")
        total = len(column)
        if weighted:
            weights = table.cumulative_weights[feature]
            below, through, total = weights[below], weights[through], weights[total]
        errors.append(np.maximum(below / total - fractions, fractions - through / total).max())
    return max(0.0, float(max(errors))) if errors else None


def _has_heavy_tie(sorted_column: Array, buckets: int) -> bool:
    probes = sorted_column[:: max(len(sorted_column) // (2 * buckets), 1)]
    return bool((probes[1:] == probes[:-1]).any())


def check_quantiles(table: Table, out: Path, weighted: bool = False) -> float:
    error = rank_error(table, out, weighted)
    if error is None or error > table.spec.epsilon:
        raise BenchError(f"the rank error is {error}, past epsilon {table.spec.epsilon}")
    return error


def check_boundaries(table: Table, out: Path) -> Array:
    spec = table.spec
    boundaries = read(out / "boundaries", "float64", (spec.features, spec.buckets))
    for feature, column in enumerate(table.sorted_columns):
        check_edges(f"feature {feature}", _edges(boundaries[feature], column), column, spec.buckets)
    return boundaries


def check_edges(name: str, edges: Array, sorted_column: Array, buckets: int) -> None:
    """There must be the buckets asked for or one per value, none empty, ending at the maximum."""
    sizes = np.diff(np.searchsorted(sorted_column, edges, "right"), prepend=0)
    distinct = len(sorted_column[:1]) + np.count_nonzero(sorted_column[1:] != sorted_column[:-1])
    is_whole = len(edges) == min(distinct, buckets) and (sizes > 0).all()
    if not (is_whole and np.array_equal(edges[-1:], sorted_column[-1:])):
        raise BenchError(f"{name} has the wrong boundaries: {edges}")


def _edges(padded: Array, column: Array) -> Array:
    return padded[~np.isnan(padded)].astype(column.dtype)


def check_ids(table: Table, out: Path, layout: str, boundaries: Array) -> None:
    expected = _expected_ids(table, boundaries.tobytes())
    expected = expected.T if layout == "rows" else expected
    ids = read(out / "ids", table.spec.ids_dtype, expected.shape)
    if not np.array_equal(ids, expected):
        at = tuple(np.argwhere(ids != expected)[0].tolist())
        raise BenchError(f"id {at} is {ids[at]}, but searchsorted gives {expected[at]}")


@functools.lru_cache(maxsize=1)
def _expected_ids(table: Table, boundary_bytes: bytes) -> Array:
    boundaries = np.frombuffer(boundary_bytes).reshape(table.spec.features, -1)
    ids = np.empty(table.columns.shape, table.spec.ids_dtype)

    def fill(feature: int) -> None:
        # The last boundary is the maximum, so only NaN lands past it: on the missing id.
        column = table.columns[feature]
        ids[feature] = np.searchsorted(_edges(boundaries[feature], column), column)

    each_feature(fill, table.spec.features)
    return ids
