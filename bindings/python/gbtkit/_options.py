"""How a resource is made and cut, and the one way to fit a table with it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Literal

from gbtkit import _native
from gbtkit._columns import is_arrow
from gbtkit._features import (
    FeatureSpec,
    Specs,
    integer,
    listed_specs,
    native_specs,
    number_of,
    specs_for_columns,
)
from gbtkit._tables import Batch, Progress, Reader, Table, feed

type Mode = Literal["balanced", "quantiles", "observed"]
type BucketCounts = int | Collection[int]

_MODES = {"balanced": 0, "quantiles": 1, "observed": 2}


def cuts_of(num_buckets: BucketCounts, mode: Mode, reset_streams: bool = False) -> _native.Cuts:
    number = number_of(mode, _MODES, "mode")
    if isinstance(num_buckets, Iterable):
        counts = [integer(count, 64, "a count of buckets") for count in num_buckets]
        return _native.Cuts(0, counts, number, reset_streams)
    return _native.Cuts(integer(num_buckets, 64, "num_buckets"), [], number, reset_streams)


def fine_enough_for(
    num_buckets: BucketCounts, mode: Mode, epsilon: float | None
) -> tuple[float, int | None]:
    """The epsilon and max_buckets that make a stream's sketch as fine as a fit in C makes its own."""
    most = max(num_buckets, default=0) if isinstance(num_buckets, Iterable) else num_buckets
    epsilon = _native.DEFAULT_EPSILON if epsilon is None else epsilon
    return epsilon, most if mode != "quantiles" and most > 0 else None


@dataclass(frozen=True)
class Options:
    epsilon: float | None = None
    max_buckets: int | None = None
    max_threads: int | None = None
    exact: bool = False
    missing_id: int | None = None
    specs: tuple[FeatureSpec, ...] | dict[str, FeatureSpec] = ()

    def with_specs(self, specs: Specs | None, feature_names: Iterable[str] | None) -> Options:
        if isinstance(specs, Mapping) and feature_names is None:
            return replace(self, specs=dict(specs))
        return replace(self, specs=listed_specs(specs, feature_names))

    @property
    def feature_names(self) -> list[str] | None:
        if isinstance(self.specs, dict):
            return None
        return [spec.name for spec in self.specs if spec.name is not None] or None

    def create(
        self, num_features: int, names: Sequence[str | None] | None = None
    ) -> _native.Resource:
        """`names` are those of the first table's columns."""
        specs: Sequence[FeatureSpec]
        if isinstance(self.specs, dict):
            specs = specs_for_columns(
                self.specs, [name for name in names or () if name is not None]
            )
        else:
            specs = self.specs
        for option in "epsilon", "max_buckets":
            if getattr(self, option) == 0:  # C would take it for the default.
                raise ValueError(f"{option} must be positive")
        return _native.Resource.create(
            integer(num_features, 64, "num_features"),
            float(self.epsilon or 0),
            integer(self.max_buckets or 0, 64, "max_buckets"),
            integer(self.max_threads or 0, 32, "max_threads"),
            bool(self.exact),
            None if self.missing_id is None else integer(self.missing_id, 32, "missing_id"),
            native_specs(specs),
        )

    def create_for(self, batch: Batch) -> _native.Resource:
        listed = len(self.specs) if isinstance(self.specs, tuple) else 0
        return self.create(listed or batch.num_features, batch.names)


class Source:
    """A table's batches, of which the first is in hand."""

    def __init__(self, table: Table, reader: Reader) -> None:
        # A generator may refill the array that it gave last, so none is read ahead or kept.
        self._can_keep = not isinstance(table, Iterator) or is_arrow(table)
        self._rest = reader.batches(table)
        self._taken = list(islice(self._rest, 2 if self._can_keep else 1))
        self.first = self._taken[0] if self._taken else None
        self.is_one_batch = self._can_keep and len(self._taken) == 1

    def __iter__(self) -> Iterator[Batch]:
        return chain(self._taken, self._rest)

    def first_to_fit(self) -> Batch:
        if self.first is None or (self.is_one_batch and self.first.rows == 0):
            raise ValueError("the table has no rows")
        return self.first

    def fit(
        self, resource: _native.Resource, cuts: _native.Cuts, progress: Progress | None
    ) -> _native.Bucketizer:
        """Unless this is one batch, `resource` is empty, and is left half fed after an error."""
        if self.is_one_batch:
            fitted: list[_native.Bucketizer] = []
            feed(self, lambda batch: fitted.append(resource.fit(batch.native, cuts)), progress)
            return fitted[0]
        batches: Iterable[Batch] = self
        if resource.needs_pass():
            if not self._can_keep:
                raise ValueError(
                    "exact mode reads the rows several times, which an iterator does not allow: "
                    "add them to a QuantileResource and flush it, while it needs_pass"
                )
            batches = list(self)
        while True:
            feed(batches, lambda batch: resource.add(batch.native), progress)
            resource.flush(cuts)
            if not resource.needs_pass():
                return resource.bucketizer()
