"""One sketch per feature, and the boundaries cut from them."""

import operator
import threading
from collections.abc import Buffer, Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from gbtkit import _display, _native
from gbtkit._arrays import Array, as_array, from_copy, view
from gbtkit._bucketizer import Bucketizer, boundary_views
from gbtkit._columns import is_arrow
from gbtkit._features import (
    KINDS,
    RULES,
    FeatureSpec,
    Kind,
    Rule,
    Specs,
    as_tuple,
    choice_of,
    index_in,
    names_in,
    number_of,
    spec_in,
)
from gbtkit._options import BucketCounts, Mode, Options, Source, cuts_of
from gbtkit._tables import Batch, Progress, Reader, Reading, Table, feed


@dataclass(frozen=True)
class FeatureStats:
    name: str | None
    rows: int  # Every row added, with the missing and the weightless.
    missing_rows: int
    total_weight: float  # Of the ranked rows.
    min: int | float | None  # In the feature's unit. None for categories, and with no ranked rows.
    max: int | float | None
    certified_error: float  # The proven bound on the error of a rank, as a share of total_weight.
    summary_size: int  # The distinct values that the sketch keeps.
    is_exact: bool  # Whether those are all that it has seen.


@dataclass(frozen=True, eq=False)
class Summary:
    """One feature's sketch as plain arrays, for pipelines that are built as TensorFlow's are."""

    values: Array  # Strictly increasing.
    ranks: Array  # For each value: its weight, its min rank and its max rank.
    rows: int = 0  # 0 where unknown: each value then counts as one row.
    missing_rows: int = 0
    rounding: float = 0.0  # How far rounding may have moved a rank.

    @classmethod
    def from_matrix(cls, matrix: ArrayLike) -> Self:
        """From TensorFlow's form: rows of value, weight, min rank and max rank."""
        array = as_array(matrix)
        if array.shape[1:] != (4,):
            raise ValueError(f"a summary has four columns, but this has the shape {array.shape}")
        return cls(array[:, 0], array[:, 1:])


@dataclass(frozen=True, eq=False)
class BucketWeights:
    """The buckets, `below`, `above` and `unseen` add up to `total`."""

    weights: Array  # By id.
    below: float  # Below and above the fitted range, which `bucketize` puts in the outer buckets.
    above: float
    unseen: float  # Categories that have no id of their own.
    total: float
    error: float  # No weight is further than this from the truth.
    missing_rows: int
    rows: int


@dataclass(frozen=True)
class Drift:
    """How far one feature has moved. A measure is NaN if a side has no rows for it."""

    name: str | None
    kind: Kind | None
    ks: float  # The Kolmogorov-Smirnov distance. For categories, the total variation distance.
    ks_error: float  # The true distance is within this of `ks`.
    psi: float  # The population stability index, in which no share counts as less than 0.0001.
    missing_share: float
    baseline_missing_share: float


class QuantileResource:
    """Takes rows in batches or shards, and cuts them into buckets. Threads may share it.

    Args:
        num_features: By default the specs decide, or else the first table or merge.
        epsilon: The rank error to stay within. The default is 0.0005.
        max_buckets: The most buckets that will be wanted, for which epsilon is made fine enough.
        exact: Make the boundaries depend on the rows alone, not on their order or batches. This
            takes several passes: see `needs_pass`.
        missing_id: The id of missing values in every feature. By default it follows the last.
        feature_names: Short for specs that have only names.
        specs: A FeatureSpec for each feature, or a dict with those of some of the first table's.
        max_threads: By default, the cores that the process may use.

    A method that takes a `feature` takes its index or its name.
    """

    def __init__(
        self,
        num_features: int | None = None,
        *,
        epsilon: float | None = None,
        max_buckets: int | None = None,
        exact: bool = False,
        missing_id: int | None = None,
        feature_names: Iterable[str] | None = None,
        specs: Specs | None = None,
        max_threads: int | None = None,
    ) -> None:
        options = Options(epsilon, max_buckets, max_threads, exact, missing_id)
        options = options.with_specs(specs, feature_names)
        if num_features is None and isinstance(options.specs, tuple) and options.specs:
            num_features = len(options.specs)
        self._start(options, None if num_features is None else options.create(num_features))
        self._sized_or_blank()  # Bad options are refused now.

    def _start(self, options: Options, handle: _native.Resource | None) -> Self:
        self._options = options  # Once there is a handle, only max_threads is read.
        self._handle = handle  # None until the features are known.
        self._names: tuple[str, ...] | None = None
        self._sizing = threading.Lock()
        return self

    def _like(self, handle: _native.Resource | None) -> Self:
        return object.__new__(type(self))._start(self._options, handle)

    def _sized(self) -> _native.Resource:
        if self._handle is None:
            raise RuntimeError("the resource has no features yet: add rows, or give num_features")
        return self._handle

    def _sized_or_blank(self) -> _native.Resource:
        return self._handle or replace(self._options, specs=()).create(1)

    def _adopt(self, handle: _native.Resource) -> None:
        """Takes the first rows, which went to a handle of their own so that a refusal left none."""
        with self._sizing:
            if self._handle is None:
                self._handle = handle
            else:
                self._handle.merge(handle)  # Another thread came first.

    def _change(self, count: int, names: Any, change: Callable[[_native.Resource], object]) -> None:
        """`count` and `names` are for the features, if those are not known yet."""
        if (handle := self._handle) is not None:
            change(handle)
        else:
            change(handle := self._options.create(count, names))
            self._adopt(handle)

    # ---- Feeding it ----

    def add(
        self,
        table: Table,
        weights: ArrayLike | None = None,
        *,
        progress: Progress | None = None,
        **reading: Unpack[Reading],
    ) -> None:
        """Adds all of a table or a stream, or else none of it, as after an error or Ctrl-C.

        Args:
            weights: One for each row, or one for all.
            progress: Called after each batch with the number of rows so far.
        """
        source = Source(table, Reader(self.feature_names, weights, **reading))
        if (batch := source.first) is not None and source.is_one_batch and progress is None:
            self._change(batch.num_features, batch.names, lambda handle: handle.add(batch.native))
            return
        with self.begin() as transaction:
            feed(source, transaction._take, progress)

    def add_all(
        self,
        tables: Iterable[Table],
        *,
        progress: Progress | None = None,
        **reading: Unpack[Reading],
    ) -> None:
        """As `add`, for every table of a list or any other iterable."""
        is_table = is_arrow(tables) or hasattr(tables, "shape")
        self.add(tables if is_table else iter(tables), progress=progress, **reading)

    def begin(self) -> Transaction:
        return Transaction(self)

    def merge(self, other: QuantileResource) -> None:
        """Adds the rows of a resource that has the same features, missing values and epsilon."""
        _check_is(other, QuantileResource)
        if (theirs := other._handle) is not None:
            count = theirs.num_features()
            self._change(count, other.feature_names, lambda handle: handle.merge(theirs))

    def add_summaries(self, summaries: Iterable[Summary]) -> None:
        """Adds one summary for each feature."""
        fields = tuple(
            (view(as_array(s.values)), view(as_array(s.ranks)), s.rows, s.missing_rows, s.rounding)
            for s in summaries
        )
        self._change(len(fields), None, lambda handle: handle.add_summaries(fields))

    def flush_summaries(self) -> list[Summary]:
        """Hands the sketches over and empties them. The boundaries stay."""
        return [
            Summary(from_copy(values), from_copy(ranks).reshape(-1, 3), *rest)
            for values, ranks, *rest in self._sized().flush_summaries()
        ]

    def reset(self) -> None:
        """Drops the rows. Names, units and boundaries stay."""
        if self._handle is not None:
            self._handle.reset()

    # ---- Cutting buckets ----

    def flush(
        self,
        num_buckets: BucketCounts = 255,
        *,
        mode: Mode = "balanced",
        reset_streams: bool = False,
    ) -> None:
        """Cuts the rows so far into buckets. In exact mode it ends a pass.

        Args:
            num_buckets: One count, or one for each feature.
            mode: "balanced" cuts between values, as evenly as ties allow. "observed" cuts at
                values. "quantiles" is TensorFlow's generate_quantiles, which keeps repeats.
            reset_streams: Drop the rows afterwards.
        """
        self._sized().flush(cuts_of(num_buckets, mode, reset_streams))

    def fit(
        self,
        table: Table,
        num_buckets: BucketCounts = 255,
        *,
        weights: ArrayLike | None = None,
        mode: Mode = "balanced",
        reset_streams: bool = False,
        progress: Progress | None = None,
        **reading: Unpack[Reading],
    ) -> Bucketizer:
        """Replaces the rows and boundaries with those of one table, in as many passes as it takes."""
        cuts = cuts_of(num_buckets, mode, reset_streams)
        source = Source(table, Reader(self.feature_names, weights, **reading))
        first = source.first_to_fit()
        if (handle := self._handle) is None:
            handle = self._options.create_for(first)
        elif not source.is_one_batch or progress is not None:
            handle = handle.clone()  # So that an error leaves this resource as it was.
            handle.reset()
        fitted = source.fit(handle, cuts, progress)
        with self._sizing:
            self._handle, self._names = handle, None
        return Bucketizer._of(fitted)

    def deserialize(
        self, boundaries: Iterable[ArrayLike | None], rule: Rule = "upper_edge"
    ) -> None:
        """Installs lists that were made elsewhere, as Bucketizer takes them. The rows stay."""
        views, number = boundary_views(boundaries), number_of(rule, RULES, "rule")
        self._change(len(views), None, lambda handle: handle.deserialize(views, number))

    def bucketizer(self) -> Bucketizer:
        """A snapshot of the boundaries."""
        return Bucketizer._of(self._sized().bucketizer())

    def bucketize(self, table: Table, **options: Any) -> Array:
        """Bucketizer.bucketize with the current boundaries."""
        options.setdefault("max_threads", self.max_threads)
        return self.bucketizer().bucketize(table, **options)

    # ---- Queries ----

    @property
    def num_features(self) -> int | None:
        """None until the first rows have decided it."""
        return None if self._handle is None else self._handle.num_features()

    @property
    def feature_names(self) -> tuple[str, ...] | None:
        """None where features go by position."""
        if self._names is None and self._handle is not None:
            self._names = names_in(self._handle)  # Names never change.
        return self._names

    @property
    def epsilon(self) -> float:
        return self._sized_or_blank().epsilon()

    @property
    def max_threads(self) -> int | None:
        """It can be set, and is not saved."""
        return self._options.max_threads

    @max_threads.setter
    def max_threads(self, max_threads: int | None) -> None:
        self._sized_or_blank().set_max_threads(operator.index(max_threads or 0))
        self._options = replace(self._options, max_threads=max_threads)

    @property
    def is_ready(self) -> bool:
        """Whether it has boundaries."""
        return self._sized_or_blank().is_ready()

    @property
    def needs_pass(self) -> bool:
        """In exact mode, whether to add all of the rows, once more, and flush."""
        return self._sized_or_blank().needs_pass()

    @property
    def piece_rows(self) -> int:
        """Cutting a dense table after every multiple of this many rows changes no byte."""
        return self._sized().piece_rows()

    def find_feature(self, name: str) -> int | None:
        return index if (index := self._sized_or_blank().find_feature(name)) >= 0 else None

    def feature_spec(self, feature: int | str) -> FeatureSpec:
        return spec_in(self._sized(), feature)

    def stats(self, feature: int | str) -> FeatureStats:
        handle = self._sized()
        return FeatureStats(*handle.stats(index_in(handle, feature)))

    def quantiles(self, feature: int | str, fractions: ArrayLike) -> Array:
        """For each fraction, the least value whose cumulative weight exceeds that share.

        They have the shape of `fractions`, and are numbers in the feature's type and unit.
        """
        handle, wanted = self._sized(), as_array(fractions, np.float64)
        dtype, values = handle.quantiles(index_in(handle, feature), wanted.ravel().tolist())
        quantiles: Array = np.array(values, dtype).reshape(wanted.shape)[()]
        return quantiles

    def ranks(self, feature: int | str, values: ArrayLike) -> Array:
        """For each number, in the feature's unit, the weight of the rows that are <= it."""
        handle, given = self._sized(), as_array(values)
        ranks = np.empty(given.size)
        handle.ranks(index_in(handle, feature), view(given.reshape(-1)), ranks)
        return ranks.reshape(given.shape)[()]

    # ---- Drift ----

    def bucket_weights(self, bucketizer: Bucketizer, feature: int | str) -> BucketWeights:
        """The weight that these rows have in each bucket of one of the bucketizer's features."""
        _check_is(bucketizer, Bucketizer)
        weights = np.empty(bucketizer.feature(feature).num_buckets)
        index = index_in(bucketizer._handle, feature)
        apart = self._sized().bucket_weights(bucketizer._handle, index, weights)
        return BucketWeights(weights, *apart)

    def compare(self, baseline: QuantileResource, num_buckets: int = 10) -> list[Drift]:
        """How far each feature is from the baseline's of the same name, or else position.

        Args:
            num_buckets: The PSI is over this many of the baseline's balanced buckets, and three
                more: below its range, above it, and missing.
        """
        _check_is(baseline, QuantileResource)
        if num_buckets == 0:  # C would take it for the default.
            raise ValueError("num_buckets must be positive")
        return [
            Drift(name, choice_of(kind, KINDS), *measures)
            for name, kind, *measures in self._sized().compare(baseline._sized(), num_buckets)
        ]

    # ---- Copying, saving and printing ----

    def copy(self) -> Self:
        """An independent one, which carries on as this would."""
        return self._like(self._handle and self._handle.clone())

    def select(self, features: Iterable[int | str]) -> Self:
        """A copy that has only these features, in this order."""
        handle = self._sized()
        indices = [index_in(handle, feature) for feature in as_tuple(features, "features")]
        return self._like(handle.select(indices))

    def save(self) -> bytes:
        """The whole state, as bytes that every language and every later release loads."""
        return self._sized().save()

    @classmethod
    def load(cls, saved: Buffer) -> Self:
        handle = _native.Resource.load(bytes(memoryview(saved)))
        return object.__new__(cls)._start(Options(), handle)

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        if self._handle is None:
            return vars(self._options)
        return {"saved": self.save(), "max_threads": self.max_threads}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "saved" in state:
            self._start(Options(), _native.Resource.load(state["saved"]))
            self.max_threads = state["max_threads"]
        else:
            self._start(Options(**state), None)

    def __repr__(self) -> str:
        if (count := self.num_features) is None:
            return "<QuantileResource with no features yet>"
        return (
            f"<QuantileResource of {_display.features_text(count, self.feature_names)}: "
            f"{self.stats(0).rows:,} rows, epsilon {self.epsilon:g}, "
            f"{'ready' if self.is_ready else 'not flushed'}>"
        )

    def _repr_html_(self) -> str:
        def row(index: int) -> list[object]:
            stats, spec = self.stats(index), self.feature_spec(index)
            ends = [_display.number_text(end, spec) for end in (stats.min, stats.max)]
            name = index if stats.name is None else stats.name
            counts = [f"{count:,}" for count in (stats.rows, stats.missing_rows)]
            return [name, spec.kind or "", *counts, *ends, f"{stats.certified_error:.2g}"]

        header = ["feature", "kind", "rows", "missing", "min", "max", "certified error"]
        return _display.html_table("QuantileResource", header, self.num_features or 0, row)


def make_quantile_summaries(
    table: Table,
    weights: ArrayLike | None = None,
    *,
    epsilon: float | None = None,
    max_buckets: int | None = None,
    feature_names: Iterable[str] | None = None,
    specs: Specs | None = None,
    max_threads: int | None = None,
    **reading: Unpack[Reading],
) -> list[Summary]:
    """Summarizes each feature of one table, as a new QuantileResource with these options would."""
    resource = QuantileResource(
        epsilon=epsilon,
        max_buckets=max_buckets,
        feature_names=feature_names,
        specs=specs,
        max_threads=max_threads,
    )
    resource.add(table, weights, **reading)
    return resource.flush_summaries()


def _check_is(given: object, wanted: type) -> None:
    if not isinstance(given, wanted):
        raise TypeError(f"a {type(given).__name__} is not a {wanted.__name__}")


class Transaction:
    """Tables that join a resource all together, or not at all.

    As a context manager it commits at the end of its block, unless an exception ends that. Until
    then the resource is neither locked nor changed.
    """

    def __init__(self, resource: QuantileResource) -> None:
        self._resource = resource
        self._handle: _native.Transaction | None = None  # It is begun for the first batch.
        self._first_rows: _native.Resource | None = None  # If those must decide the features.
        self._ending: str | None = None
        self._lock = threading.Lock()

    def add(
        self, table: Table, weights: ArrayLike | None = None, **reading: Unpack[Reading]
    ) -> None:
        """An error in a table of several batches abandons the transaction, which has a part."""
        source = Source(table, Reader(self._resource.feature_names, weights, **reading))
        try:
            feed(source, self._take, None)
        except BaseException:
            if not source.is_one_batch:
                self._end("abandoned")
            raise

    def commit(self) -> None:
        with self._lock:
            self._check_open()
            if self._handle is not None:
                self._handle.commit()
            if self._first_rows is not None:
                self._resource._adopt(self._first_rows)
            self._end("committed")

    def _take(self, batch: Batch) -> None:
        with self._lock:
            self._check_open()
            handle, first_rows = self._handle, self._first_rows
            if handle is None:
                if (target := self._resource._handle) is None:
                    target = first_rows = self._resource._options.create_for(batch)
                handle = target.begin()
            handle.add(batch.native)
            self._handle, self._first_rows = handle, first_rows

    def _check_open(self) -> None:
        if self._ending is not None:
            raise RuntimeError(f"this transaction was {self._ending}")

    def _end(self, ending: str) -> None:
        self._ending, self._handle, self._first_rows = self._ending or ending, None, None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, exception_type: object, *_: object) -> None:
        try:
            if exception_type is None and self._ending != "committed":
                self.commit()
        finally:
            self._end("abandoned")
