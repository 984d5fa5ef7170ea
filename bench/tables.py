"""Seeded tables, and the raw files through which runners read them."""

import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]

DISTRIBUTIONS: list[Callable[[Generator, int], Array]] = [
    lambda random, rows: random.normal(size=rows),
    lambda random, rows: random.lognormal(sigma=2, size=rows),
    lambda random, rows: random.random(rows),
    lambda random, rows: random.zipf(1.5, rows).astype(float),
]

PATTERNS: dict[str, Callable[[Array, Generator], Array]] = {
    "shuffled": lambda x, _: x,
    "sorted": lambda x, _: np.sort(x),
    "reversed": lambda x, _: np.sort(x)[::-1],
    "drifting": lambda x, _: x + np.linspace(0, 20, len(x)),
    "constant": lambda x, _: np.full_like(x, x[0]),
    "99%-zero": lambda x, random: np.where(random.random(len(x)) < 0.99, 0, x),
    "30%-missing": lambda x, random: np.where(random.random(len(x)) < 0.3, np.nan, x),
}


@dataclass(frozen=True)
class Spec:
    """A table and how to cut it. The defaults are the reference table."""

    rows: int = 2_000_000
    features: int = 16
    dtype: str = "float32"
    pattern: str = "shuffled"
    batch_rows: int | None = None  # Rows to a call; by default, all.
    buckets: int = 255
    epsilon: float = 0.0005

    @property
    def values(self) -> int:
        return self.rows * self.features

    @property
    def ids_dtype(self) -> str:
        return "uint8" if self.buckets <= 255 else "uint16"


def each_feature[T](work: Callable[[int], T], features: int) -> list[T]:
    with ThreadPoolExecutor() as pool:
        return list(pool.map(work, range(features)))


class Table:
    """Its files are written at first use, and go when it does."""

    def __init__(self, spec: Spec, columns: Array, weights: Array, parent: Path) -> None:
        self.spec = spec
        self.columns = columns  # [features, rows]
        self.weights = weights
        self._folder = tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True)
        self.folder = Path(self._folder.name)

    @classmethod
    def generate(cls, spec: Spec, seed: int, parent: Path) -> Self:
        columns = np.empty((spec.features, spec.rows), spec.dtype)
        *randoms, random = np.random.default_rng(seed).spawn(spec.features + 1)

        def fill(feature: int) -> None:
            x = DISTRIBUTIONS[feature % len(DISTRIBUTIONS)](randoms[feature], spec.rows)
            if columns.dtype.kind == "i":
                x = np.minimum(x * 2**30, 2**53)  # Results travel as float64.
            columns[feature] = PATTERNS[spec.pattern](x, randoms[feature])

        each_feature(fill, spec.features)
        return cls(spec, columns, random.lognormal(size=spec.rows).astype(np.float32), parent)

    def head(self, rows: int, features: int) -> Table:
        if (rows, features) == (self.spec.rows, self.spec.features):
            return self
        spec = replace(self.spec, rows=rows, features=features)
        return Table(spec, self.columns[:features, :rows], self.weights[:rows], self.folder.parent)

    def job(self, name: str, layout: str = "rows", weighted: bool = False) -> dict[str, object]:
        spec = self.spec
        values = self.columns.T if layout == "rows" else self.columns
        return {
            "job": name,
            "values": self._file(layout, values),
            "dtype": spec.dtype,
            "layout": layout,
            "rows": spec.rows,
            "features": spec.features,
            "weights": self._file("weights", self.weights) if weighted else "",
            "batch_rows": spec.batch_rows or spec.rows,
            "buckets": spec.buckets,
            "epsilon": spec.epsilon,
            "ids_dtype": spec.ids_dtype,
        }

    def _file(self, name: str, array: Array) -> Path:
        path = self.folder / name
        if not path.exists():
            np.ascontiguousarray(array).tofile(path)
        return path

    @cached_property
    def sorted_columns(self) -> list[Array]:
        """Without the missing values."""

        def sort(feature: int) -> Array:
            column: Array = np.sort(self.columns[feature])
            return column[: np.count_nonzero(~np.isnan(column))]

        return each_feature(sort, self.spec.features)

    @cached_property
    def cumulative_weights(self) -> Array:
        """[f, i] is the weight of the first i values of sorted_columns[f]."""
        result = np.zeros((self.spec.features, self.spec.rows + 1))

        def fill(feature: int) -> None:
            weights = self.weights[np.argsort(self.columns[feature])]
            np.cumsum(weights, dtype=float, out=result[feature, 1:])

        each_feature(fill, self.spec.features)
        return result
