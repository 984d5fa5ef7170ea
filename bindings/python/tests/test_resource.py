import copy
import itertools
import pickle
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pytest
from gbtkit import Bucketizer, QuantileResource, Summary, make_quantile_summaries
from numpy.testing import assert_array_equal
from oracle import check_ranks
from scipy.stats import ks_2samp

RANDOM = np.random.default_rng(1)
VALUES = RANDOM.normal(size=(30_000, 2))
WEIGHTS = RANDOM.lognormal(size=len(VALUES))
BATCH = pa.record_batch({"a": VALUES[:, 0], "b": VALUES[:, 1]})


def fed(table=BATCH, **options):
    resource = QuantileResource(**options)
    resource.add(table)
    return resource


def test_merged_shards_keep_the_bound():
    resource = QuantileResource()
    resource.merge(QuantileResource())
    for values, weights in zip(np.split(VALUES, 3), np.split(WEIGHTS, 3)):
        shard = QuantileResource(2)
        shard.add(values, weights)
        resource.merge(shard)
    check_ranks(resource, 1, VALUES[:, 1], np.zeros(len(VALUES), bool), WEIGHTS)


def test_counting_the_features_first_changes_no_byte():
    assert fed(num_features=2).save() == fed().save() == fed(feature_names=["a", "b"]).save()


def test_a_refused_first_table_decides_nothing():
    resource = QuantileResource()
    for table in BATCH, iter([BATCH]):
        with pytest.raises(ValueError, match="weight"):
            resource.add(table, -1)
    assert (resource.num_features, resource.is_ready, resource.epsilon) == (None, False, 0.0005)
    with pytest.raises(RuntimeError, match="no features yet"):
        resource.flush()


@pytest.mark.parametrize(
    "options",
    [
        {"epsilon": 0},
        {"epsilon": 2},
        {"num_features": 0},
        {"missing_id": 2**31},
        {"max_threads": -1},
    ],
)
def test_bad_options_are_refused_at_once(options):
    with pytest.raises(ValueError):
        QuantileResource(**options)


def test_queries():
    resource = fed({"n": [2**60 + 1, 2**60 + 3, None, 2**60 + 2], "text": list("abca")})
    stats = resource.stats("n")
    assert (stats.rows, stats.missing_rows, stats.min, stats.max) == (4, 1, 2**60 + 1, 2**60 + 3)
    assert resource.stats("text").min is None
    assert (resource.quantiles("n", [0, 0.5, 1]) - 2**60).tolist() == [1, 2, 3]
    assert resource.quantiles("n", 0.5) == 2**60 + 2
    assert resource.ranks("n", [[2**60], [2**60 + 2]]).tolist() == [[0], [2]]
    assert resource.select(["text", 0]).feature_names == ("text", "n")


def test_compare_agrees_with_scipy_and_matches_by_name():
    moved = np.where(np.arange(30_000) % 4, VALUES[:, 1] + 0.5, np.nan)
    b, a = fed({"b": moved, "a": VALUES[:, 0]}).compare(fed())
    distance = ks_2samp(moved, VALUES[:, 1], nan_policy="omit").statistic
    assert abs(b.ks - distance) <= b.ks_error < 0.003
    assert (b.name, b.kind, b.missing_share, b.baseline_missing_share) == ("b", "numeric", 0.25, 0)
    assert a.psi < 0.001 < b.psi


def test_bucket_weights_set_apart_what_the_fit_never_saw():
    bucketizer = Bucketizer.fit({"text": list("aabb"), "n": [1, 2, 3, 4]}, [3, 2])
    resource = fed({"n": [0, 1, 4, 4, 9, 9, 9, None], "text": list("abbzzzzz")})
    numbers, text = (resource.bucket_weights(bucketizer, name) for name in ("n", "text"))
    assert (numbers.weights.tolist(), numbers.below, numbers.above) == ([1, 2], 1, 3)
    assert (numbers.total, numbers.error, numbers.missing_rows, numbers.rows) == (7, 0, 1, 8)
    assert (text.weights.tolist(), text.unseen) == ([1, 2, 0], 5)


def test_exact_mode_ignores_order_and_batches():
    resource = QuantileResource(exact=True)
    while resource.needs_pass:
        resource.add_all(np.split(RANDOM.permutation(VALUES), 5))
        resource.flush(100)
    assert resource.bucketizer() == Bucketizer.fit(VALUES, 100, exact=True)
    assert np.bincount(resource.bucketize(VALUES)[:, 0]) == pytest.approx([300] * 100, rel=0.1)
    with pytest.raises(ValueError, match="several times"):
        Bucketizer.fit(iter([VALUES]), exact=True)


def test_fit_replaces_the_rows():
    for table in VALUES, iter(np.split(VALUES, 2)):
        resource = fed(VALUES + 100)
        assert resource.fit(table, 10) == resource.bucketizer()
        assert (resource.stats(0).rows, resource.stats(0).max) == (30_000, VALUES[:, 0].max())


def test_summaries_carry_the_rows_and_deserialize_installs_lists():
    source, resource = fed(VALUES), QuantileResource()
    resource.add_summaries(source.flush_summaries())
    assert source.stats(0).rows == 0
    check_ranks(resource, 0, VALUES[:, 0], np.zeros(30_000, bool), np.ones(30_000))
    resource.deserialize([[0.0], [0.0]], "lower_edge")
    resource.reset()
    assert_array_equal(resource.bucketize(VALUES), VALUES >= 0)
    with pytest.raises(ValueError, match="four columns"):
        Summary.from_matrix(VALUES)


def test_summaries_of_one_table_have_its_weights():
    (summary,) = make_quantile_summaries({"x": [2, None, 1, 2]}, [1, 5, 2, 3], epsilon=0.1)
    assert (summary.values.tolist(), summary.rows, summary.missing_rows) == ([1, 2], 4, 1)
    assert summary.ranks.tolist() == [[2, 0, 2], [4, 2, 6]]


def test_a_stream_is_sketched_as_finely_as_its_buckets_need():
    ids = Bucketizer.fit(iter(np.split(VALUES, 2)), 100, epsilon=0.1).bucketize(VALUES)
    assert np.bincount(ids[:, 0], minlength=100) == pytest.approx(np.full(100, 300), abs=75)


def test_a_stream_reports_progress_and_may_reuse_its_array():
    def refill(array):
        for array[...] in np.split(VALUES, 3):
            yield array

    resource, seen = QuantileResource(), []
    resource.add(refill(np.empty((10_000, 2))), WEIGHTS, progress=seen.append)
    assert seen == [10_000, 20_000, 30_000]
    check_ranks(resource, 0, VALUES[:, 0], np.zeros(30_000, bool), WEIGHTS)


class OnlyStream:
    def __init__(self, reader):
        self.__arrow_c_stream__ = reader.__arrow_c_stream__


def reader_of(batches):
    return pa.RecordBatchReader.from_batches(BATCH.schema, batches)


@pytest.mark.parametrize("wrap", [iter, reader_of, lambda batches: OnlyStream(reader_of(batches))])
@pytest.mark.parametrize("call", ["add", "fit"])
def test_ctrl_c_stops_an_endless_stream_and_changes_nothing(wrap, call):
    resource, started = fed(), threading.Event()
    saved = resource.save()

    def interrupt():
        started.wait()
        signal.raise_signal(signal.SIGINT)

    # A shell starts a background job with SIGINT ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with ThreadPoolExecutor() as pool, pytest.raises(KeyboardInterrupt):
        pool.submit(interrupt)
        getattr(resource, call)(wrap(itertools.repeat(BATCH)), progress=lambda _: started.set())
    signal.signal(signal.SIGINT, previous)
    assert resource.save() == saved


def test_a_failing_stream_gives_its_cause_and_changes_nothing():
    def failing():
        yield BATCH
        raise ZeroDivisionError("the disk is gone")

    resource = fed()
    saved = resource.save()
    with pytest.raises(ZeroDivisionError):
        resource.add(reader_of(failing()))
    with pytest.raises(OSError, match="the disk is gone"):
        resource.add(OnlyStream(reader_of(failing())))
    with pytest.raises(ValueError) as refusal:
        resource.add(iter([BATCH, BATCH]), np.where(np.arange(60_000) == 30_007, np.nan, 1))
    assert refusal.value.row == 30_007
    assert resource.save() == saved


def test_a_transaction_is_whole_or_absent():
    resource = QuantileResource()
    with resource.begin() as transaction:
        transaction.add(BATCH, 2)
        with pytest.raises(ValueError):
            transaction.add(BATCH, -1)
        assert resource.num_features is None
    assert resource.stats("a").total_weight == 60_000
    with pytest.raises(RuntimeError, match="committed"):
        transaction.add(BATCH)
    transaction = resource.begin()
    with pytest.raises(TypeError):
        transaction.add(iter([BATCH, None]))
    with pytest.raises(RuntimeError, match="abandoned"):
        transaction.commit()
    assert resource.stats("a").rows == 30_000


def test_threads_lose_no_rows_even_before_the_features_are_known():
    resource = QuantileResource()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(resource.add, [BATCH] * 16))
    assert resource.stats("b").rows == 16 * 30_000


def test_a_call_releases_the_gil():
    """With switching put off, another thread can run only if the call lets it."""
    resource, may_run, ran = fed(), threading.Event(), []
    thread = threading.Thread(target=lambda: ran.append(may_run.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        may_run.set()
        for _ in itertools.takewhile(lambda _: not ran, range(5000)):
            resource.add(VALUES)
        assert ran
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda r: pickle.loads(pickle.dumps(r))]
)
def test_a_copy_carries_on_apart(duplicate):
    for resource in fed(epsilon=0.01, max_threads=1), QuantileResource(epsilon=0.01, max_threads=1):
        other = duplicate(resource)
        other.add(BATCH)
        resource.add(BATCH)
        assert other.save() == resource.save() == QuantileResource.load(other.save()).save()
        assert (other.epsilon, other.max_threads) == (0.01, 1)
        other.add(BATCH)
        assert other.stats(0).rows == resource.stats(0).rows + 30_000


def test_it_shows_itself_and_escapes_text():
    resource = fed({"<b>": np.array(["2013-06-01"], "M8[D]"), "text": ["a"]})
    assert repr(resource) == (
        "<QuantileResource of 2 features ('<b>', 'text'): 1 rows, epsilon 0.0005, not flushed>"
    )
    assert "<td>&lt;b&gt;</td>" in resource._repr_html_()
    assert "<td>2013-06-01</td>" in resource._repr_html_()
    assert "no features" in repr(QuantileResource())
    assert "<tbody></tbody>" in QuantileResource()._repr_html_()
