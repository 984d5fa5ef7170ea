"""The ops that fit by every route: `fit` for one feature, and `table` for named ones."""

from functools import partial

import numpy as np
from checks import all_or_nothing, attempt, dtype_named, expect, expect_near, numbers
from gbtkit import Bucketizer, QuantileResource
from inputs import KINDS, read_batch, read_scalar, read_shard, read_spec, read_table


def add_in_order(resource, shards):
    for shard in shards:
        all_or_nothing(resource.save, resource.add, **shard)


def add_in_reverse(resource, shards):
    add_in_order(resource, shards[::-1])


def merge_copies(resource, shards):
    start = resource.copy()
    for shard in shards:
        worker = start.copy()
        worker.add(**shard)
        all_or_nothing(resource.save, resource.merge, worker)


def add_in_transaction(resource, shards):
    def add():
        with resource.begin() as transaction:
            for shard in shards:
                transaction.add(**shard)

    all_or_nothing(resource.save, add)


def fit_by_every_route(case, shards, specs, finish, check):
    cuts = {"num_buckets": case["num_buckets"], "mode": case.get("mode", "balanced")}
    fitted = []

    def by_route(route, exact):
        resource = QuantileResource(specs=specs, exact=exact)
        while resource.needs_pass or not resource.is_ready:
            route(resource, shards)
            resource.flush(**cuts)
        fitted.append(finish(resource, exact))

    def in_one_call(exact):
        fitted.append(Bucketizer.fit(**shards[0], **cuts, specs=specs, exact=exact))

    for exact in False, True:
        for route in add_in_order, add_in_reverse, merge_copies, add_in_transaction:
            refusal = attempt(case, by_route, route, exact)
        if len(shards) == 1 and "select" not in case:
            refusal = attempt(case, in_one_call, exact)
    if refusal is not None:
        raise refusal
    for bucketizer in fitted:
        check(case, Bucketizer.load(bucketizer.save()))


def check_feature(case, bucketizer):
    if wanted := case.get("boundaries"):
        boundaries = bucketizer.feature(0).boundaries
        expect("the boundaries' type", boundaries.dtype, dtype_named(wanted["dtype"]))
        expect("boundaries", boundaries, numbers(wanted["values"], wanted["dtype"]))
    for column in case.get("serve", []):
        expect("ids", bucketizer.bucketize(**read_shard(column))[:, 0], column["ids"])
        if "thresholds" in column:
            wanted = numbers(column["thresholds"], column["dtype"])
            expect("thresholds", bucketizer.thresholds(0, wanted.dtype), wanted)


def run_fit(case):
    def finish(resource, exact):
        if "held" in case:
            expect("the held type", resource.feature_spec(0).dtype, dtype_named(case["held"]))
        if not exact and (wanted := case.get("quantiles")):
            quantiles = resource.quantiles(0, numbers(wanted["fractions"]))
            expect("quantiles", quantiles.astype(float), numbers(wanted["values"]))
        return resource.bucketizer()

    shards = list(map(read_shard, case["shards"]))
    fit_by_every_route(case, shards, [read_spec(case.get("spec", {}))], finish, check_feature)


def check_served(wanted, serve):
    served = []
    if attempt(wanted, lambda: served.append(serve())) is None:
        expect("ids", np.ravel(served), np.ravel(wanted["ids"]))


def check_table(case, bucketizer):
    names = bucketizer.feature_names
    for name, wanted in zip(names, case["features"], strict=True) if "features" in case else ():
        spec, buckets = bucketizer.feature_spec(name), bucketizer.buckets(name)
        got = {
            "kind": KINDS.index(spec.kind),
            "unit": spec.unit or 0,
            "categories": spec.categories,
            "labels": [bucket.label for bucket in buckets],
        }
        for field in got.keys() & wanted.keys():
            expect(
                f"{name}'s {field}", np.array(got[field], object), np.array(wanted[field], object)
            )
        if "shares" in wanted:
            expect_near(f"{name}'s shares", [bucket.share for bucket in buckets], wanted["shares"])
    for batch in case.get("serve", []):
        check_served(batch, partial(bucketizer.bucketize, **read_batch(batch, names)))
    for row in case.get("rows", []):
        values = {name: read_scalar(value) for name, value in row["values"].items()}
        for form in values, list(map(values.get, names)):
            check_served(row, partial(bucketizer.bucketize_row, form))


def fit_table(case, check):
    def finish(resource, _):
        return (resource.select(case["select"]) if "select" in case else resource).bucketizer()

    specs, shards = read_table(case)
    fit_by_every_route(case, shards, specs, finish, check)


def run_table(case):
    fit_table(case, check_table)
