"""Runs examples/python/flights.py. GBTKIT_GO_IDS names the Go program that it calls."""

import os
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[3] / "examples/python/flights.py"


def test_the_example_goes_the_whole_way(tmp_path):
    command = [sys.executable, EXAMPLE, os.environ["GBTKIT_GO_IDS"]]
    *_, go, duckdb, scores, auc = subprocess.check_output(
        command, cwd=tmp_path, text=True
    ).splitlines()
    assert go == "Go gives the same ids: True"
    assert duckdb == "DuckDB gives the same ids: True"
    assert scores == "The saved model gives the same scores: True"
    assert float(auc.removeprefix("AUC: ")) > 0.9
