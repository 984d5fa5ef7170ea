"""What the examples print, beside what SciPy and pandas make of the same rows."""

import runpy
from pathlib import Path

import pytest
from scipy import stats

EXAMPLES = Path(__file__).resolve().parents[3] / "examples/python"


def test_the_first_example(capsys):
    runpy.run_path(str(EXAMPLES / "buckets.py"))
    assert capsys.readouterr().out == "[[0, 0], [1, 3], [0, 1], [3, 2]]\n"


def test_the_tour_keeps_its_assertions():
    assert runpy.run_path(str(EXAMPLES / "tour.py"))["streamed"].num_features == 4


def test_the_blizzard_shows_in_missing_times(capsys):
    february = runpy.run_path(str(EXAMPLES / "drift.py"))["february"]
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    unknown_if_cancelled = {"dep_time", "dep_delay", "arr_time", "arr_delay", "air_time"}
    assert {line[0] for line in lines[:5]} == unknown_if_cancelled

    week, day = february[february["day"] < 8], february[february["day"] == 8]
    printed = {name: float(ks) for name, _, ks, *_ in lines}
    for name in ("dep_delay", "distance"):
        ks = stats.ks_2samp(day[name].dropna(), week[name].dropna()).statistic
        assert printed[name] == pytest.approx(ks, abs=0.0005)
    p, q = (rows["carrier"].value_counts(normalize=True) for rows in (day, week))
    assert printed["carrier"] == pytest.approx(p.sub(q, fill_value=0).abs().sum() / 2, abs=0.0005)


def test_the_warehouse_gives_the_same_ids(capsys):
    runpy.run_path(str(EXAMPLES / "warehouse.py"))
    ids = "(0, 0) (1, 1) (3, 0) (2, 3)"
    assert capsys.readouterr().out == f"DuckDB: {ids}\ngbtkit: {ids}\n"
