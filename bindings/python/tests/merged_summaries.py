"""Seeded rows, and the summaries that TensorFlow 2.8 merged from them.

To write merged_summaries.jsonl again, run this file in bench/environments/tensorflow.yml.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

PATH = Path(__file__).with_suffix(".jsonl")


class Case(NamedTuple):
    zero_at: str  # Where the heavy value lies among the others: first, middle or last.
    weights: str  # tenths, uniform, wide, or tiny: nearly nothing but on the zeros.
    batches: int
    batch_rows: int
    compressed: bool
    seed: int = 1

    def rows(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Values that are 97% zero, and their weights. Each has a line for every batch."""
        random = np.random.RandomState(self.seed)  # Unlike default_rng's, its numbers are frozen.
        shape = (self.batches, self.batch_rows)
        others = random.randint(1, 10_000 if self.compressed else 30, shape)
        signs = random.choice(
            {"first": [1, 1], "middle": [-1, 1], "last": [-1, -1]}[self.zero_at], shape
        )
        values = np.where(random.random_sample(shape) < 0.97, 0, others * signs)
        uniform = random.random_sample(shape)
        weights: NDArray[Any] = {
            "tenths": np.full(shape, 0.1),
            "uniform": uniform,
            "wide": np.ldexp(1 + uniform, random.randint(-15, 15, shape)),
            "tiny": np.where(values == 0, uniform, 1e-6),
        }[self.weights]
        return values.astype(np.float32), weights.astype(np.float32)


CASES = (
    Case("middle", "wide", 8, 200, compressed=False),
    Case("last", "tiny", 8, 200, compressed=False),
    Case("middle", "tenths", 300, 10, compressed=False, seed=4),
    Case("last", "wide", 300, 10, compressed=False, seed=4),
    Case("first", "tenths", 8000, 20, compressed=False),
    Case("last", "tenths", 3000, 20, compressed=False),
    Case("middle", "uniform", 5000, 20, compressed=False),
    Case("middle", "tiny", 300, 50, compressed=True),
    Case("first", "tenths", 3000, 20, compressed=True),
    Case("last", "tiny", 3000, 20, compressed=True),
)


def load() -> list[tuple[Case, NDArray[np.float32]]]:
    lines = map(json.loads, PATH.read_text().splitlines())
    return [(Case(**line["case"]), np.array(line["summary"], np.float32)) for line in lines]


def merge_in_tensorflow(case: Case) -> Any:
    from tensorflow import raw_ops as ops

    epsilon = 0.25 if case.compressed else 0.001
    values, weights = case.rows()
    handle = ops.BoostedTreesQuantileStreamResourceHandleOp(shared_name=str(case))
    resource = {"quantile_stream_resource_handle": handle}
    ops.BoostedTreesCreateQuantileStreamResource(
        **resource, epsilon=epsilon, num_streams=1, max_elements=values.size
    )
    for batch in range(case.batches):
        summaries = ops.BoostedTreesMakeQuantileSummaries(
            float_values=[values[batch]], example_weights=weights[batch], epsilon=epsilon
        )
        ops.BoostedTreesQuantileStreamResourceAddSummaries(**resource, summaries=summaries)
    return ops.BoostedTreesFlushQuantileSummaries(**resource, num_features=1)[0].numpy()


def main() -> None:
    with PATH.open("w") as file:
        for case in CASES:
            # By way of text, each float32 takes its shortest spelling.
            summary = merge_in_tensorflow(case).astype(str).astype(float).tolist()
            line = {"case": case._asdict(), "summary": summary}
            print(json.dumps(line, separators=(",", ":")), file=file)


if __name__ == "__main__":
    main()
