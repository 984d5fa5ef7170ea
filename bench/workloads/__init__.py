"""Every workload that --only can name, with the functions that yield its rows."""

from harness import Workload
from workloads import (
    arrow,
    cores,
    dictionary,
    exact,
    frames,
    memory,
    one_row,
    real,
    slices,
    spark,
    sparse,
    state,
    table_jobs,
    text,
    updates,
)

WORKLOADS: dict[str, list[Workload]] = {
    "real": [real.rows],
    "sketch": [table_jobs.rows, state.rows],
    "sketch-weighted": [table_jobs.rows],
    "bucketize": [table_jobs.rows],
    "bucketize-columns": [table_jobs.rows],
    "fit-bucketize": [table_jobs.rows, table_jobs.at_xgboost_error],
    "exact": [exact.rows],
    "slice": [slices.rows],
    "slice-update": [updates.rows],
    "arrow": [arrow.rows],
    "sparse": [sparse.rows],
    "text": [text.rows],
    "dictionary": [dictionary.rows],
    "one-row": [one_row.rows, one_row.named_fields],
    "cores": [cores.rows],
    "memory": [memory.rows],
    "frame": [frames.to_ids],
    "data-set": [frames.to_data_sets],
    "train": [frames.to_models],
    "spark": [spark.rows],
}
