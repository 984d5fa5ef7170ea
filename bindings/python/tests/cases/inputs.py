"""A case's columns, batches, scalars and specs, as the package takes them."""

import numpy as np
from checks import dtype_named, numbers
from gbtkit import FeatureSpec, Time

KINDS = [None, "numeric", "categorical"]


def read_scalar(scalar):
    if scalar is None or isinstance(scalar, str):
        return scalar
    (number,) = numbers([scalar["value"]], scalar["dtype"])
    return Time(number.item(), scalar["unit"]) if scalar.get("unit") else number


def read_column(column):
    is_text = column["dtype"] == "text"
    values = (
        np.array(column["values"], object)
        if is_text
        else numbers(column["values"], column["dtype"])
    )
    return (
        np.ma.array(values, mask=np.logical_not(column["valid"])) if "valid" in column else values
    )


def read_shard(shard):
    """The arguments of a call that takes a table."""
    arguments = {"table": read_column(shard), "units": [shard.get("unit")]}
    if "weights" in shard:
        arguments["weights"] = numbers(shard["weights"]).reshape(shard.get("weights_shape", -1))
    return arguments


class Columns(dict):
    """A mapping in which a name may repeat, as it may in a frame."""

    def __init__(self, pairs):
        super().__init__(pairs)
        self.items = lambda: pairs


def read_batch(batch, feature_names):
    """The same, for features that have these names."""
    own = {column["name"]: column.get("unit") for column in batch["columns"]}
    stated = batch.get("units", [None] * len(feature_names))
    # A list of the wrong length is left so, to be refused.
    units = [unit or own.get(name) for unit, name in zip(stated, [*feature_names, *stated])]
    return {
        "table": Columns([(column["name"], read_column(column)) for column in batch["columns"]]),
        "units": units,
        "weight_column": batch.get("weight_column"),
        "absent_features_are_missing": batch.get("absent_features_are_missing", False),
    }


def read_spec(spec):
    return FeatureSpec(
        spec.get("name"),
        kind=KINDS[spec.get("kind", 0)],
        dtype=dtype_named(spec["dtype"]) if "dtype" in spec else None,
        unit=spec.get("unit"),
        forced_cuts=map(read_scalar, spec.get("forced_cuts", [])),
        missing_values=map(read_scalar, spec.get("missing_values", [])),
        min_bucket_weight=spec.get("min_bucket_weight", 0),
        categories=spec.get("categories", []),
    )


def read_specs(case):
    """Those given, or else a name for each column of the first batch but its weights."""
    if "specs" in case:
        return list(map(read_spec, case["specs"]))
    first = case["batches"][0]
    names = [column["name"] for column in first["columns"]]
    return [FeatureSpec(name) for name in names if name != first.get("weight_column")]


def read_table(case):
    """Its specs and its batches."""
    specs = read_specs(case)
    return specs, [read_batch(batch, [spec.name for spec in specs]) for batch in case["batches"]]
