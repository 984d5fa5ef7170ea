"""The BoostedTrees ops, on the float32 columns that they take."""

import os
from typing import Any

import numpy as np
import tensorflow as tf

from peers.job import Job

VERSION = tf.__version__
ops = tf.raw_ops

tf.config.threading.set_intra_op_parallelism_threads(int(os.environ["OMP_NUM_THREADS"]))
tf.config.threading.set_inter_op_parallelism_threads(1)


def _summary_inputs(columns: Any, weights: Any) -> list[tuple[list[Any], Any]]:
    """The op sorts NaN as a value, so each feature that has some is filtered for its own call."""
    present = ~np.isnan(columns)
    if present.all():
        return [(list(map(tf.constant, columns)), tf.constant(weights))]
    return [
        ([tf.constant(x[keep])], tf.constant(weights[keep])) for x, keep in zip(columns, present)
    ]


def sketch(job: Job) -> float:
    columns, weights, features = job.columns("float32"), job.weights(), job.count("features")
    batches = [_summary_inputs(columns[:, rows], weights[rows]) for rows in job.batches()]
    epsilon = tf.constant(float(job["epsilon"]))
    handle = ops.BoostedTreesQuantileStreamResourceHandleOp(shared_name="sketch")
    stream = {"quantile_stream_resource_handle": handle}

    def fit() -> Any:
        ops.BoostedTreesCreateQuantileStreamResource(
            **stream, epsilon=epsilon, num_streams=features, max_elements=job.count("rows")
        )
        for batch in batches:
            summaries = []
            for values, example_weights in batch:
                summaries += ops.BoostedTreesMakeQuantileSummaries(
                    float_values=values, example_weights=example_weights, epsilon=epsilon
                )
            ops.BoostedTreesQuantileStreamResourceAddSummaries(**stream, summaries=summaries)
        ops.BoostedTreesQuantileStreamResourceFlush(
            **stream, num_buckets=job.count("buckets") + 1, generate_quantiles=True
        )
        cuts = ops.BoostedTreesQuantileStreamResourceGetBucketBoundaries(
            **stream, num_features=features
        )
        ops.DestroyResourceOp(resource=handle)
        return cuts

    seconds, cuts = job.best_time(fit)
    job.write_quantiles([values.numpy()[1:-1] for values in cuts])
    return seconds


def bucketize(job: Job) -> float:
    columns, edges = job.columns("float32"), list(map(tf.constant, job.boundaries("float32")))
    batches = [list(map(tf.constant, columns[:, rows])) for rows in job.batches()]

    def search() -> None:
        for batch in batches:
            ops.BoostedTreesBucketize(float_values=batch, bucket_boundaries=edges)

    return job.best_time(search)[0]
