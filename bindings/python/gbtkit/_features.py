"""What each column of a table is called, what its values are, and how it is cut."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike

from gbtkit import _native
from gbtkit._values import Unit, decode, encode

# The C API's numbers for these choices.
KINDS = {None: 0, "numeric": 1, "categorical": 2}
_DTYPES = {None: 0, "int64": 5, "uint64": 9, "float32": 12, "float64": 13}
RULES = {"upper_edge": 0, "lower_edge": 1}

type Kind = Literal["numeric", "categorical"]
type Rule = Literal["upper_edge", "lower_edge"]
type Specs = Iterable[FeatureSpec] | Mapping[str, FeatureSpec]


def number_of(choice: object, numbers: Mapping[Any, int], name: str) -> int:
    if choice not in numbers:
        choices = ", ".join(map(repr, numbers))
        raise ValueError(f"{name} is {choice!r}, but must be one of {choices}")
    return numbers[choice]


def integer(value: SupportsIndex, bits: int, name: str) -> int:
    """Refuses what does not fit the C API's signed integer of so many bits."""
    if not -(2 ** (bits - 1)) <= (whole := operator.index(value)) < 2 ** (bits - 1):
        raise ValueError(f"{name} is {whole}, which overflows int{bits}")
    return whole


def choice_of(number: int, numbers: Mapping[Any, int]) -> Any:
    return next(choice for choice in numbers if numbers[choice] == number)


def as_tuple[T](items: Iterable[T], name: str) -> tuple[T, ...]:
    """Refuses one text, which would be taken for its letters."""
    if isinstance(items, (str, bytes)) or not isinstance(items, Iterable):
        raise TypeError(f"{name} must be a list, but is {items!r}")
    return tuple(items)


@dataclass(frozen=True)
class FeatureSpec:
    """One feature. A field that is None or empty is left to the data.

    Attributes:
        name: Every feature has a distinct one, or none has.
        kind: "numeric" or "categorical". Text is categorical by default, and integers can be.
        dtype: The type that holds its numbers: float32, float64, int64 or uint64.
        unit: What those numbers count.
        forced_cuts: Values at which a bucket must end: x <= cut lies below it.
        missing_values: Values that count as missing, such as -999 or "NA".
        min_bucket_weight: The least weight of a bucket.
        categories: The vocabulary, in the order of its ids, in place of the heaviest categories.
    """

    name: str | None = None
    _: KW_ONLY
    kind: Kind | None = None
    dtype: DTypeLike | None = None
    unit: Unit | None = None
    forced_cuts: Sequence[object] = ()
    missing_values: Sequence[object] = ()
    min_bucket_weight: float = 0.0
    categories: Sequence[str | bytes] = ()

    def __post_init__(self) -> None:
        for field in ("forced_cuts", "missing_values", "categories"):
            object.__setattr__(self, field, as_tuple(getattr(self, field), field))


def _fields_of(spec: FeatureSpec) -> tuple[object, ...]:
    if not isinstance(spec, FeatureSpec):
        raise TypeError(f"a spec must be a FeatureSpec, but is {spec!r}")
    return (
        spec.name,
        number_of(spec.kind, KINDS, "kind"),
        number_of(None if spec.dtype is None else np.dtype(spec.dtype).name, _DTYPES, "dtype"),
        int(Unit(spec.unit)) if spec.unit else 0,
        spec.forced_cuts,
        spec.missing_values,
        float(spec.min_bucket_weight),
        spec.categories,
    )


def native_specs(specs: Iterable[FeatureSpec]) -> _native.Specs:
    return _native.Specs(tuple(map(_fields_of, specs)), encode)


def listed_specs(
    specs: Iterable[Any] | None, feature_names: Iterable[str] | None
) -> tuple[FeatureSpec, ...]:
    if feature_names is None:
        return () if specs is None else as_tuple(specs, "specs")
    if specs is not None:
        raise ValueError("there are both feature_names and specs: give one")
    return tuple(map(FeatureSpec, as_tuple(feature_names, "feature_names")))


def specs_for_columns(
    specs: Mapping[str, FeatureSpec], names: Sequence[str] | None
) -> list[FeatureSpec]:
    """A spec for each name, where `specs` has those of some."""
    if unknown := specs.keys() - (names or ()):
        raise ValueError(f"specs has {sorted(unknown)}, but the table has no such column")
    return [replace(specs.get(name, FeatureSpec()), name=name) for name in names or ()]


type Handle = _native.Resource | _native.Bucketizer


def names_in(handle: Handle) -> tuple[str, ...] | None:
    if handle.feature_name(0) is None:
        return None
    return tuple(str(handle.feature_name(i)) for i in range(handle.num_features()))


def index_in(handle: Handle, feature: int | str) -> int:
    if not isinstance(feature, str):
        return operator.index(feature)
    if (index := handle.find_feature(feature)) < 0:
        raise KeyError(f"there is no feature {feature!r}")
    return index


def spec_in(handle: Handle, feature: int | str) -> FeatureSpec:
    name, kind, dtype, unit, cuts, missing, least, categories = handle.feature_spec(
        index_in(handle, feature)
    )
    return FeatureSpec(
        name,
        kind=choice_of(kind, KINDS),
        dtype=np.dtype(choice_of(dtype, _DTYPES)) if dtype else None,
        unit=Unit(unit) if unit else None,
        forced_cuts=tuple(map(decode, cuts)),
        missing_values=tuple(map(decode, missing)),
        min_bucket_weight=least,
        categories=categories,
    )
