"""The op `drift`: one sketch against another, and against that other's buckets."""

from checks import attempt, expect, expect_near
from gbtkit import QuantileResource
from inputs import KINDS, read_table


def sketch(side):
    specs, batches = read_table(side)
    resource = QuantileResource(specs=specs, exact=side.get("exact", False))
    for batch in batches:
        resource.add(**batch)
    return resource


def check_weights(wanted, today, bucketizer, feature):
    got = today.bucket_weights(bucketizer, feature)
    if not wanted.get("error"):
        expect_near("weight_error", got.error, wanted["weight_error"])
        for field in vars(got).keys() - {"error"}:
            expect_near(field, getattr(got, field), wanted[field])


def run_drift(case):
    today, baseline = sketch(case["today"]), sketch(case["baseline"])
    drifts = today.compare(baseline, *[case["psi_buckets"]] if "psi_buckets" in case else ())
    if case.get("error"):
        return
    expect("the count of drifts", len(drifts), len(case["drifts"]))
    for drift, wanted in zip(drifts, case["drifts"]):
        expect("name and kind", [drift.name, drift.kind], [wanted["name"], KINDS[wanted["kind"]]])
        for field in vars(drift).keys() - {"name", "kind"}:
            expect_near(field, getattr(drift, field), wanted[field])
    baseline.flush(case["num_buckets"])
    for feature, wanted in enumerate(case["bucket_weights"]):
        attempt(wanted, check_weights, wanted, today, baseline.bucketizer(), feature)
