"""Drift beside SciPy and full counts: the truth always lies within the bound."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pytest
from gbtkit import Bucketizer, FeatureSpec, QuantileResource
from scipy import stats


def sketch(values, weights=None, *, shards=1, epsilon=None, **spec):
    total = QuantileResource(specs=[FeatureSpec("x", **spec)], epsilon=epsilon)
    for rows in np.array_split(np.arange(len(values)), shards):
        shard = QuantileResource(specs=[FeatureSpec("x", **spec)], epsilon=epsilon)
        own = None if weights is None else weights[rows]
        shard.add(pa.table({"x": pa.array(values).take(rows)}), weights=own)
        total.merge(shard)
    return total


def true_ks(a, b, a_weights=None, b_weights=None):
    """Python compares integers and floats exactly, and fractions add up without rounding."""
    steps = Counter()
    for values, weights, sign in ((a, a_weights, 1), (b, b_weights, -1)):
        weights = [1] * len(values) if weights is None else list(map(Fraction, weights))
        step = Fraction(sign) / sum(weights)
        for value, weight in zip(values.tolist(), weights):
            steps[value] += weight * step
    return max(map(abs, np.cumsum([steps[value] for value in sorted(steps)])))


def draw(random, rows):
    shift = random.choice([0, 0, 0.02, 0.5, 100])
    values = random.normal(shift, random.choice([1, 1.2]), rows)
    values = random.choice([np.sort, np.asarray, lambda x: np.round(x, 1)])(values)
    values[random.random(rows) < random.choice([0, 0.4])] = 0
    dtype = random.choice(["float64", "float64", "float32", "int16", "int64"])
    weights = random.lognormal(0, 2, rows) if random.random() < 0.5 else None
    return (values * 10).astype(dtype), weights


@pytest.mark.parametrize("seed", range(60))
def test_ks_is_within_its_bound(seed):
    random = np.random.default_rng(seed)
    (a, a_weights), (b, b_weights) = (draw(random, random.choice([1, 40, 6000])) for _ in "ab")
    today = sketch(a, a_weights, shards=min(len(a), 7), epsilon=0.02)
    baseline = sketch(b, b_weights, epsilon=0.005)
    (drift,) = today.compare(baseline)
    assert abs(Fraction(drift.ks) - true_ks(a, b, a_weights, b_weights)) <= drift.ks_error
    if {a.dtype.name, b.dtype.name} != {"float32", "float64"}:
        certified = today.stats(0).certified_error + baseline.stats(0).certified_error
        assert drift.ks_error <= certified + 1e-9
    assert baseline.compare(today)[0].ks == pytest.approx(drift.ks, abs=1e-12)
    assert (today.compare(today)[0].ks, today.compare(today)[0].psi) == (0, 0)


def test_scipy_agrees_at_the_default_epsilon():
    random = np.random.default_rng(0)
    a, b = random.normal(0.05, size=300_000), random.normal(size=500_000)
    (drift,) = sketch(a, shards=7).compare(sketch(b))
    assert abs(drift.ks - stats.ks_2samp(a, b, method="asymp").statistic) <= drift.ks_error <= 0.001


def test_large_integers_and_ticks_compare_exactly():
    big = 2**60 + np.arange(4)
    assert sketch(big).compare(sketch(np.array([2.0**60])))[0].ks == 0.75
    assert sketch(big.astype(np.uint64)).compare(sketch(big + 1))[0].ks == 0.25
    seconds = sketch(pa.array([1, 2, 3, 4], pa.timestamp("s")))
    for millis, ks in (([1000, 2000, 3000, 4000], 0), ([1001, 1002, 1003, 4000], 0.5)):
        finer = sketch(pa.array(millis, pa.timestamp("ms")))
        assert seconds.compare(finer)[0].ks == finer.compare(seconds)[0].ks == ks
    assert finer.compare(finer)[0].psi == 0


def test_one_value_in_two_widths_is_no_drift():
    tenths = np.arange(1, 10) / 10
    (drift,) = sketch(tenths).compare(sketch(tenths.astype(np.float32)))
    assert (drift.ks, drift.psi) == (0, 0)
    assert drift.ks_error == pytest.approx(1 / 9)


def psi_of(p, q):
    p, q = np.maximum(p, 1e-4), np.maximum(q, 1e-4)
    return np.sum((p - q) * np.log(p / q))


def test_psi_sees_values_past_the_range_and_missing_ones():
    baseline = sketch(np.arange(100.0))
    today = sketch(np.array([-1, 0, 5, 15, 99, 100, 101, math.nan]))
    (drift,) = today.compare(baseline)
    counts = np.array([2, 1, 0, 0, 0, 0, 0, 0, 0, 1] + [1, 2, 1])
    assert drift.psi == pytest.approx(psi_of(counts / 8, [0.1] * 10 + [0] * 3), rel=1e-14)
    assert (drift.name, drift.missing_share, drift.baseline_missing_share) == ("x", 1 / 8, 0)
    halves = psi_of(np.array([3, 1, 1, 2, 1]) / 8, [0.5, 0.5, 0, 0, 0])
    assert today.compare(baseline, 2)[0].psi == pytest.approx(halves, rel=1e-14)

    (disjoint,) = sketch(np.full(5, 7.0)).compare(sketch(np.full(9, 3.0)))
    assert (disjoint.ks, disjoint.psi) == (1, pytest.approx(psi_of([0, 1], [1, 0])))


@pytest.mark.parametrize("values", [[1.0, 2.0], ["a", "b"]])
def test_all_missing_has_no_distance_but_a_psi(values):
    full, empty = sketch(values), sketch(pa.nulls(3))
    for drift in (*empty.compare(full, 1), *full.compare(empty)):
        assert math.isnan(drift.ks) and math.isnan(drift.ks_error)
        assert drift.psi == pytest.approx(psi_of([0, 1], [1, 0]))
        assert {drift.missing_share, drift.baseline_missing_share} == {0, 1}
    assert empty.compare(empty)[0].psi == 0
    assert math.isnan(QuantileResource(1).compare(full)[0].psi)


@pytest.mark.parametrize("distinct", [30, 3_000_000])
@pytest.mark.parametrize("weighted", [False, True])
def test_categories_beside_full_counts(distinct, weighted):
    random = np.random.default_rng(1)
    sides = []
    for power in (1.1, 1.15):
        codes = random.zipf(power, 150_000) % distinct
        weights = random.integers(1, 9, len(codes)) / 4 if weighted else None
        resource = sketch(codes.astype(str), weights, shards=3)
        sides.append((resource, np.bincount(codes, weights, distinct)))
    (today, p), (baseline, q) = sides
    (drift,) = today.compare(baseline)
    assert drift.kind == "categorical"
    assert abs(drift.ks - np.abs(p / p.sum() - q / q.sum()).sum() / 2) <= drift.ks_error
    assert today.stats(0).is_exact == (distinct == 30) == (drift.ks_error < 1e-9)

    baseline.flush(20)
    model = baseline.bucketizer()
    found = today.bucket_weights(model, "x")
    truth = p[[int(text) for text in model.feature_spec(0).categories]]
    assert np.abs(found.weights - [*truth, 0]).max() <= found.error <= 0.002 * p.sum()
    assert abs(found.unseen - (p.sum() - truth.sum())) <= found.error


@pytest.mark.parametrize("seed", range(40))
def test_bucket_weights_beside_full_counts(seed):
    random = np.random.default_rng(seed)
    (fitted, _), (values, weights) = draw(random, 500), draw(random, 6000)
    fitted = (fitted - fitted.mean() + values.mean()).astype(fitted.dtype)
    model = Bucketizer.fit(fitted[:, None], 16, mode=random.choice(["balanced", "observed"]))
    resource = sketch(values, weights, shards=5, epsilon=0.01)
    found = resource.bucket_weights(model, 0)

    # Ids under the two ends of the range say which values lie outside it.
    ends = np.array([fitted.min(), fitted.max(), fitted.max()], fitted.dtype)
    below = Bucketizer([ends], rule="lower_edge").bucketize(values[:, None])[:, 0] == 0
    above = Bucketizer([ends]).bucketize(values[:, None])[:, 0] == 2
    count = model.feature(0).num_buckets
    places = np.where(
        below, count, np.where(above, count + 1, model.bucketize(values[:, None])[:, 0])
    )
    truth = np.bincount(places, weights, count + 2)
    assert np.abs([*found.weights, found.below, found.above] - truth).max() <= found.error
    assert found.error <= 2 * resource.stats(0).certified_error * found.total * (1 + 1e-9)
    assert (found.unseen, found.total) == (0, pytest.approx(truth.sum()))


def test_bucket_weights_of_given_boundaries_and_finer_times():
    resource = sketch(np.array([0, 1, 2, 3, 4, math.nan]))
    upper = resource.bucket_weights(Bucketizer([[1.0, 3.0]]), 0)
    assert (upper.weights.tolist(), upper.below, upper.above, upper.error) == ([2, 2], 0, 1, 0)
    assert (upper.missing_rows, upper.rows) == (1, 6)
    lower = resource.bucket_weights(Bucketizer([[1.0, 3.0]], rule="lower_edge"), 0)
    assert (lower.weights.tolist(), lower.above) == ([1, 2, 2], 0)

    model = Bucketizer.fit(pa.table({"x": pa.array([1, 2], pa.timestamp("s"))}))
    found = sketch(pa.array([999, 1000, 1001, 2000, 2001], pa.timestamp("ms"))).bucket_weights(
        model, 0
    )
    assert (found.below, found.weights.tolist(), found.above) == (1, [1, 2], 1)


def test_features_are_matched_by_name_and_nothing_changes():
    today, baseline = QuantileResource(), QuantileResource()
    today.add({"b": [1, 2], "a": [1, 2]})
    baseline.add({"a": [5, 6], "extra": ["x", "y"], "b": [1, 2]})
    saved = today.save(), baseline.save()
    assert [(drift.name, drift.ks) for drift in today.compare(baseline)] == [("b", 0), ("a", 1)]
    assert saved == (today.save(), baseline.save())
    with pytest.raises(ValueError, match='the baseline lacks the feature "extra"'):
        baseline.compare(today)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (lambda: sketch(["a"]), "text"),
        (lambda: sketch(pa.array([1], pa.timestamp("s"))), "timestamp"),
        (lambda: sketch([1], missing_values=[-999]), "other missing values"),
        (lambda: QuantileResource(2), "2 features"),
        (lambda: QuantileResource(1, exact=True), "sketches only"),
    ],
)
def test_refusals(other, message):
    with pytest.raises((TypeError, ValueError, RuntimeError), match=message):
        sketch([1]).compare(other())
