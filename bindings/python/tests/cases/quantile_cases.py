"""The ops on one feature whose answers are TensorFlow's, and `bins`."""

import numpy as np
from checks import all_or_nothing, expect, numbers
from gbtkit import QuantileResource, Summary


def run_bins(case):
    resource, values = QuantileResource(1), numbers(case["values"], case["dtype"])
    weights = numbers(case["weights"]) if "weights" in case else None
    all_or_nothing(resource.save, resource.add, values, weights)
    all_or_nothing(resource.save, resource.flush, case["num_buckets"])
    ids = resource.bucketize(values)
    if not case.get("error"):
        expect("ids", ids[:, 0], case["ids"])


def run_bucketize(case):
    resource, boundaries = QuantileResource(1), numbers(case["boundaries"], "f32")
    for rule in "upper_edge", "lower_edge":
        all_or_nothing(resource.save, resource.deserialize, [boundaries], rule)
        if case.get("error"):
            return
        expect("boundaries", resource.bucketizer().feature(0).boundaries, boundaries)
        expect(rule, resource.bucketize(numbers(case["values"], "f32"))[:, 0], case[rule])


def run_quantiles(case):
    from_rows, from_ours, from_theirs, one_batch = (
        QuantileResource(1, epsilon=0.0001) for _ in range(4)
    )
    for batch in case["batches"]:
        rows = numbers(batch["values"], "f32"), numbers(batch["weights"])
        all_or_nothing(from_rows.save, from_rows.add, *rows)
        if "summary" not in batch and case.get("error"):
            continue
        theirs = numbers(batch["summary"], "f32").reshape(-1, 4)
        all_or_nothing(from_theirs.save, from_theirs.add_summaries, [Summary.from_matrix(theirs)])
        one_batch.add(*rows)
        (ours,) = one_batch.flush_summaries()
        expect("summary", np.column_stack([ours.values, ours.ranks]).astype(np.float32), theirs)
        from_ours.add_summaries([ours])
    for resource in from_rows, from_ours, from_theirs:
        all_or_nothing(resource.save, resource.flush, case["num_buckets"], mode="quantiles")
        if not case.get("error"):
            boundaries = resource.bucketizer().feature(0).boundaries
            expect("boundaries", boundaries, numbers(case["boundaries"], "f32"))
