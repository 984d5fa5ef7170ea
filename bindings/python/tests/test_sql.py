"""Exported SQL gives the library's ids on each real engine."""

import datetime
import decimal
import itertools
import math
import re

import numpy as np
import pyarrow as pa
import pytest
import sql_engines
from gbtkit import Bucketizer, FeatureSpec, Time, Unit

RANDOM = np.random.default_rng(15)
BIG = 2**62
SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


@pytest.fixture(scope="module", params=["duckdb", "postgresql", "spark"])
def engine(request):
    with getattr(sql_engines, request.param)() as run:
        run.dialect = request.param
        yield run


def check(engine, cases):
    """Each case is a bucketizer of one feature and an Arrow array. One query takes them all."""
    rows = max(len(column) for _, column in cases) + 1
    table, expressions, wanted = {}, [], []
    for index, (bucketizer, column) in enumerate(cases):
        column = pa.concat_arrays([column, pa.nulls(rows - len(column), column.type)])
        name = bucketizer.feature_names[0] if bucketizer.feature_names else "x"
        wanted.append(bucketizer.bucketize(pa.table({name: column}))[:, 0].tolist())
        if column.type == pa.uint64() and engine.dialect != "duckdb":
            column = column.cast(pa.decimal128(20, 0))
        table[f"c{index}"] = column
        expressions += bucketizer.to_sql(engine.dialect, [f"c{index}"])
    got = engine(pa.table(table), expressions)
    for index, (column, ids, right) in enumerate(zip(table.values(), got, wanted, strict=True)):
        wrong = [
            (column[row], ids[row], right[row]) for row in range(rows) if ids[row] != right[row]
        ]
        assert not wrong, f"case {index}, {column.type}: {expressions[index][:600]}"


def fit(column, num_buckets=12, mode="balanced", **spec):
    table = pa.table({"x": column})
    return Bucketizer.fit(table, num_buckets, mode=mode, specs=[FeatureSpec("x", **spec)])


def columns_around(numbers):
    """For each type of number, its values that are nearest to these, and its extremes."""
    with np.errstate(over="ignore"):
        singles = np.array([*numbers, 0, math.inf, -math.inf, math.nan], np.float32)
        singles = np.concatenate([singles, *(np.nextafter(singles, end) for end in singles[-3:-1])])
        # Float64 values round to another float32 from halfway between two.
        halfway = (singles.astype(float) + np.nextafter(singles, np.float32(math.inf))) / 2
        doubles = np.concatenate([np.array(numbers, float), singles, halfway, [-0.0]])
        doubles = np.concatenate([doubles, *(np.nextafter(doubles, e) for e in (-np.inf, np.inf))])
    finite = [number for number in [*numbers, *halfway.tolist()] if math.isfinite(number)]
    wholes = {math.floor(number) + step for number in finite for step in (-1, 0, 1, 2)}

    def integers(dtype):
        limits = np.iinfo(dtype)
        inside = sorted(whole for whole in wholes if limits.min <= whole <= limits.max)
        return pa.array(np.array([limits.min, *inside, limits.max], dtype))

    with decimal.localcontext(prec=38):
        places = decimal.Decimal("1e-20")
        long = [decimal.Decimal(x).quantize(places) for x in doubles.tolist() if abs(x) < 1e17]
    return [
        pa.array(singles),
        pa.array(doubles),
        *map(integers, (np.int32, np.int64, np.uint64)),
        integers(np.int64).cast(pa.decimal128(19, 0)),
        pa.array(long, pa.decimal128(38, 20)),
    ]


def number_models():
    tenths = np.round(RANDOM.normal(size=300), 1)
    wide = RANDOM.normal(size=300) * 10.0 ** RANDOM.integers(-12, 25, 300)
    yield fit(tenths, mode="observed")
    yield fit(tenths.astype(np.float32), mode="observed", missing_values=[0.1, -999])
    yield fit(tenths, missing_values=[np.float32(0.3), math.inf])
    yield fit(wide)
    yield fit(wide.astype(np.float32), mode="quantiles")
    yield fit(RANDOM.integers(-50, 50, 300, np.int16))
    yield fit(BIG + RANDOM.integers(0, 30, 300), missing_values=[BIG + 7])
    yield fit(np.array([5, 2**63 - 1, 2**63, 2**63 + 1, 2**64 - 2, 2**64 - 1], np.uint64))
    edges = [-math.inf, -1e300, -5e-324, 0.0, 0.0, 1e-40, 0.7, 2.0**64, math.inf]
    for rule in ("upper_edge", "lower_edge"):
        yield Bucketizer([edges], rule=rule, missing_id=-1)
    yield Bucketizer([np.array([], float)])


def test_numbers_of_every_type_meet_models_of_every_type(engine):
    cases = []
    for model in number_models():
        missing = model.feature_spec(0).missing_values
        numbers = [*model.feature(0).boundaries.tolist(), *(np.asarray(x).item() for x in missing)]
        cases += [(model, column) for column in columns_around(numbers)]
    check(engine, cases)


def test_booleans(engine):
    flags = pa.array([True, False, None, True])
    models = [fit(flags), fit(flags[:1]), fit(pa.array([0, 1, 1], pa.int8()))]
    others = [pa.array([0.0, 1e-300, 0.5, 1.0, math.nan]), pa.array([-1, 0, 1, BIG])]
    check(engine, list(itertools.product(models, [flags, *others])))


def test_times_in_any_tick(engine):
    has_nanos = engine.dialect == "duckdb"
    clocks = [
        (pa.timestamp, -(10**9), has_nanos),
        # The hour in which New York's clocks went forward.
        (pa.timestamp, 1_362_880_800, has_nanos),
        (lambda tick: pa.timestamp(tick, "UTC"), 1_383_456_600, False),
        (pa.duration, -1800, False),
        (pa.duration, 9 * 10**9, False),
        (pa.time64, 0, has_nanos),
    ]
    cases = []
    for kind, start, serves_nanos in clocks:
        for fitted in ("us", "ns") if kind is pa.time64 else ("s", "us", "ns"):
            ticks = start * SECOND[fitted] + RANDOM.integers(0, 3600 * SECOND[fitted], 6)
            first = fit(pa.array(ticks, kind(fitted)))
            spec = FeatureSpec("x", unit=first.feature_spec(0).unit, missing_values=[int(ticks[0])])
            second = Bucketizer([np.sort(ticks)], rule="lower_edge", specs=[spec])
            for served in ("us", "ns")[: 1 + serves_nanos]:
                near = [int(tick) * SECOND[served] // SECOND[fitted] for tick in ticks]
                near = [tick + step for tick in near for step in (-1000, -1, 0, 1, 999, 1000)]
                cases += [(model, pa.array(near, kind(served))) for model in (first, second)]
    days = pa.array([-719_162, -200_000, -1, 0, 15_000, 15_001, 2_932_895, 2_932_896], pa.date32())
    cases += [(fit(days), days), (fit(days[1:-1].cast(pa.date64())), days)]
    cases += [(fit(days, missing_values=[datetime.date.min, datetime.date.max]), days)]
    check(engine, cases)


def test_categories_stay_text(engine):
    texts = ["", " ", "a", "A", "a ", "é", "e\u0301", "日本", "😀", "1", "01", "NULL", "NA", "\n"]
    texts += ["O'Hare", '"', "`", "\\", "\\'", "'; DROP TABLE rows; --", "${env:HOME}", "%s", "@#?"]
    unseen = pa.array([*texts, "b", "É", "O''Hare", "OHare", "\\\\", "zzz"])
    blobs = pa.array([b"\xff", b"\x00", b"a\x00b", b"a", b"\x80a", b"\\x00", b"\xfe", b""])
    codes = fit(pa.array([0, 1, 7, 10**7, 2**31, -999]), kind="categorical", missing_values=[-999])
    numbers = [0, 1, 7, 8, 10**7, 2**31, -999]
    cases = [
        (fit(pa.array(texts), 255), unseen),
        (fit(pa.array(texts * 2 + texts[:5]), 4, missing_values=["NA", "\\"]), unseen),
        (fit(blobs[:-2], 255), blobs),
        (fit(pa.array([None], pa.string())), unseen),
        (codes, pa.array(numbers)),
        (codes, pa.array([*numbers, -0.0, math.nan], pa.float64())),
        (codes, pa.array(np.array([*numbers, math.nan], np.float32))),
        (codes, pa.array(numbers, pa.decimal128(18, 2))),
        (codes, pa.array([True, False])),
        (codes, pa.array(["7", "7.0", "true", "-999"])),
    ]
    check(engine, cases)


def test_names_stay_names(engine):
    names = ["v", "t", "select", "a.b", 'say "no"', "it's", "`", "a\\", "@#", "größe", "; -- /*"]
    table = pa.table({name: RANDOM.permutation(20) for name in names})
    bucketizer = Bucketizer.fit(table, 4)
    got = engine(table, bucketizer.to_sql(engine.dialect))
    assert got == bucketizer.bucketize(table).T.tolist()


def test_many_buckets_are_few_comparisons_deep(engine):
    numbers = pa.array(RANDOM.normal(size=2048))
    cases = [(fit(column, 2048), column) for column in (numbers, numbers.cast(pa.string()))]
    check(engine, cases)
    for model, _ in cases:
        # The most conditions on any path: those before it in its own CASE, and in each outer one.
        paths, longest = [0], 0
        for word in re.findall(r"\b(?:CASE|WHEN|END)\b", model.to_sql(engine.dialect)[0]):
            if word == "CASE":
                paths.append(paths[-1])
            elif word == "END":
                paths.pop()
            else:
                paths[-1] += 1
            longest = max(longest, paths[-1])
        assert 11 <= longest <= 11 + 4


def test_refusals():
    unit = Unit.LOCAL_SECONDS
    far = Bucketizer([[10**12, 10**12 + 5]], specs=[FeatureSpec("when", unit=unit)])
    assert far.bucketize_row([Time(10**12 + 1, unit)]) == [1]
    with pytest.raises((ValueError, OverflowError), match='"when".*years 1 to 9999'):
        far.to_sql("duckdb")
    with pytest.raises(ValueError, match="empty"):
        Bucketizer([[1.0]]).to_sql("duckdb", [""])
    assert '"x1"' in Bucketizer([[1.0], [1.0]]).to_sql("postgresql")[1]
