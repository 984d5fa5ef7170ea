"""The program behind bindings/python/conformance."""

import json
import sys
from pathlib import Path

import drift_cases
import export_cases
import fit_cases
import numpy as np
import quantile_cases
import tensor_cases
from checks import Case, attempt
from gbtkit import QuantileResource

OPS = {
    "assign": tensor_cases.run_assign,
    "slice": tensor_cases.run_slice,
    **dict.fromkeys(["add", "gather", "scatter", "scatter_add"], tensor_cases.run_update),
    "bins": quantile_cases.run_bins,
    "bucketize": quantile_cases.run_bucketize,
    "quantiles": quantile_cases.run_quantiles,
    "fit": fit_cases.run_fit,
    "table": fit_cases.run_table,
    "export": export_cases.run_export,
    "drift": drift_cases.run_drift,
}


def run_cases(paths):
    passed = failed = 0
    for path in paths:
        for line in filter(str.strip, Path(path).read_bytes().decode().split("\n")):
            name = line[:60]
            try:
                case = json.loads(line, object_pairs_hook=Case)
                name = case["name"]
                run = OPS[case["op"]]
                attempt(case, run, case)
                passed += 1
            except Exception as error:  # noqa: BLE001 (one case's failure must not hide the rest)
                print(f"FAILED {name}: {error!r}")
                failed += 1
    print(f"{passed} passed, {failed} failed")
    return failed > 0


def sketch(out, features):
    resource = QuantileResource()
    resource.add(np.array(sys.stdin.read().split(), np.float32).reshape(-1, int(features)))
    Path(out).write_bytes(resource.save())


def merge(out, buckets, *parts):
    resource, *others = (QuantileResource.load(Path(part).read_bytes()) for part in parts)
    for other in others:
        resource.merge(other)
    resource.flush(int(buckets))
    Path(out).write_bytes(resource.save())
    for feature in range(resource.num_features):
        print(*resource.bucketizer().feature(feature).boundaries.tolist())


match sys.argv[1:]:
    case ["--sketch", *arguments]:
        sketch(*arguments)
    case ["--merge", *arguments]:
        merge(*arguments)
    case paths:
        sys.exit(run_cases(paths))
