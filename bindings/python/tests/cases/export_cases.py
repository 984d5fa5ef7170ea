"""The op `export`: a model as text, its fitted ranges and its representatives."""

from checks import attempt
from fit_cases import fit_table
from inputs import read_scalar

DIALECTS = {1: "duckdb", 2: "postgresql", 3: "spark"}


def check_sql(wanted, bucketizer):
    dialect = DIALECTS.get(wanted["dialect"], wanted["dialect"])
    expressions = bucketizer.to_sql(dialect, wanted.get("columns"))
    assert wanted.get("error") or expressions == wanted["expressions"], f"it wrote {expressions}"


def check_exports(case, bucketizer):
    for field in "json", "lightgbm_bins", "catboost_borders":
        assert getattr(bucketizer, f"to_{field}")() == case[field], f"{field} differs"
    for wanted in case["sql"]:
        attempt(wanted, check_sql, wanted, bucketizer)
    for feature, wanted in enumerate(case["features"]):
        got = {"representatives": [bucket.representative for bucket in bucketizer.buckets(feature)]}
        if "range" in wanted:
            got["range"] = list(bucketizer.fitted_range(feature))
        for field, values in got.items():
            assert values == list(map(read_scalar, wanted[field])), f"{field} is {values}"


def run_export(case):
    fit_table(case, check_exports)
