"""The transformer for scikit-learn, which no other module imports."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from gbtkit._arrays import Array, as_array
from gbtkit._columns import is_arrow, is_pandas
from gbtkit._features import Specs
from gbtkit._options import BucketCounts, Mode, fine_enough_for
from gbtkit._resource import QuantileResource
from gbtkit._tables import Table, is_sparse
from gbtkit._values import Time


class Discretizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns a table of numbers, text and times, with gaps, into bucket ids.

    The parameters are those of Bucketizer.fit.

    Attributes:
        bucketizer_: The fitted Bucketizer, which every language can load.
        resource_: The QuantileResource that it was cut from, to which `partial_fit` adds.
        n_features_in_: The number of features.
        feature_names_in_: Their names, if the table had str for those.
    """

    __module__ = "gbtkit"

    def __init__(
        self,
        num_buckets: BucketCounts = 255,
        *,
        mode: Mode = "balanced",
        epsilon: float | None = None,
        exact: bool = False,
        missing_id: int | None = None,
        specs: Specs | None = None,
        max_threads: int | None = None,
    ) -> None:
        self.num_buckets = num_buckets
        self.mode = mode
        self.epsilon = epsilon
        self.exact = exact
        self.missing_id = missing_id
        self.specs = specs
        self.max_threads = max_threads

    def fit(self, X: Table, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        table, resource = _checked(X), self._new_resource()
        resource.fit(table, self.num_buckets, weights=sample_weight, mode=self.mode)
        if sample_weight is not None and not as_array(sample_weight).any():
            raise ValueError("every weight is zero")
        return self._keep(resource, table)

    def partial_fit(
        self, X: Table, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Adds rows to those of earlier calls, and cuts the buckets again."""
        if self.exact:
            raise ValueError("exact mode reads the rows several times, so it needs fit")
        table, is_first = _checked(X), not hasattr(self, "resource_")
        if not is_first:
            self._check_columns(table)
        # With a copy, an error changes nothing.
        resource = self._new_resource() if is_first else self.resource_.copy()
        resource.add(table, sample_weight)
        resource.flush(self.num_buckets, mode=self.mode)
        return self._keep(resource, table if is_first else None)

    def transform(self, X: Table) -> Array:
        """The ids, in the first of uint8, uint16 and int32 that holds them all."""
        check_is_fitted(self, "bucketizer_")
        table = _checked(X, min_rows=0)
        self._check_columns(table)
        return self.bucketizer_.bucketize(table, max_threads=self.max_threads)

    def inverse_transform(self, X: ArrayLike) -> Array:
        """For each id, a value that has it: its category, or the middle of its range.

        The result is float64 if that holds them all, and objects otherwise. Both the missing id and
        that of "other" give NaN.
        """
        check_is_fitted(self, "bucketizer_")
        ids = check_array(X, ensure_min_samples=0)
        if ids.shape[1] != self.n_features_in_:
            raise ValueError(f"X has {ids.shape[1]} columns, but there are {self.n_features_in_}")
        known = [self._representatives(feature) for feature in range(ids.shape[1])]
        is_plain = all(_is_float(value) for values in known for value in values.values())
        result = np.empty(ids.shape, np.float64 if is_plain else object, order="F")
        for feature, values in enumerate(known):
            keys = np.array(sorted(values))
            places = keys.searchsorted(ids[:, feature]).clip(max=len(keys) - 1)
            if (wrong := ids[keys[places] != ids[:, feature], feature]).size:
                raise ValueError(f"feature {feature} has no id {wrong[0]}")
            result[:, feature] = np.array([values[key] for key in keys.tolist()], result.dtype)[
                places
            ]
        return result

    def _representatives(self, feature: int) -> dict[int, Any]:
        values: dict[int, Any] = {}
        for id, bucket in enumerate(self.bucketizer_.buckets(feature)):
            value = bucket.representative
            if isinstance(value, Time):
                values[id] = value.to_python()
            else:
                values[id] = math.nan if value is None else value
        return {self.bucketizer_.feature(feature).missing_id: math.nan} | values

    def _new_resource(self) -> QuantileResource:
        epsilon, max_buckets = fine_enough_for(self.num_buckets, self.mode, self.epsilon)
        resource = QuantileResource(
            epsilon=epsilon,
            max_buckets=max_buckets,
            exact=self.exact,
            missing_id=self.missing_id,
            specs=self.specs,
            max_threads=self.max_threads,
        )
        if resource.feature_names is not None:  # They could drop or reorder the table's columns.
            raise ValueError("specs that have names must be a dict, from the name to the spec")
        return resource

    def _keep(self, resource: QuantileResource, first_table: Table) -> Self:
        bucketizer = resource.bucketizer()
        if _is_known_to_sklearn(first_table):
            validate_data(self, first_table, skip_check_array=True)
        elif first_table is not None:
            self.n_features_in_ = bucketizer.num_features
            self.__dict__.pop("feature_names_in_", None)
            if bucketizer.feature_names is not None:
                self.feature_names_in_ = np.array(bucketizer.feature_names, object)
        self.resource_, self.bucketizer_ = resource, bucketizer
        return self

    def _check_columns(self, table: Table) -> None:
        if _is_known_to_sklearn(table):
            validate_data(self, table, reset=False, skip_check_array=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.categorical = True
        tags.transformer_tags.preserves_dtype = []
        return tags


def _is_known_to_sklearn(table: Table) -> bool:
    """It cannot count the columns of a dict, of records or of a stream."""
    return len(getattr(table, "shape", ())) == 2


def _checked(table: Table, min_rows: int = 1) -> Table:
    """Refuses the arrays that scikit-learn does, in its words, but converts no value."""
    if isinstance(table, Iterator):  # fit_transform would find it empty the second time.
        raise TypeError("a stream can be read only once: give each of its tables to partial_fit")
    if isinstance(table, (list, tuple)):
        if table and isinstance(table[0], Mapping):
            return table
        table = np.array(table, object)
    elif not isinstance(table, np.ndarray):
        is_frame = is_pandas(table, "DataFrame") or is_arrow(table) or is_sparse(table)
        is_column = len(getattr(table, "shape", ())) == 1
        if isinstance(table, Mapping) or (is_frame and not is_column):
            return table
        table = as_array(table)
    if table.dtype.names is None:
        check_array(table, dtype=None, ensure_all_finite=False, ensure_min_samples=min_rows)
    return table


def _is_float(value: object) -> bool:
    if isinstance(value, int):
        return float(value) == value
    return isinstance(value, (float, np.float32))
