"""Starts the benchmark in an environment that has what the driver imports."""

import os
import sys

import environment

if __name__ == "__main__":
    try:
        python = environment.python("driver")
    except environment.BenchError as error:
        sys.exit(f"bench: {error}")
    os.execv(python, [str(python), str(environment.HERE / "driver.py"), *sys.argv[1:]])
