"""The runner for a Python peer: `python -m peers.serve MODULE`."""

import importlib
import os
import sys

from peers.job import Job, UnsupportedError


def main() -> None:
    # Libraries print, so the replies get a descriptor of their own.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    module = importlib.import_module(f"peers.{sys.argv[1]}")
    for line in sys.stdin:
        job = Job(dict(field.partition("=")[::2] for field in line.rstrip("\n").split("\t")))
        try:
            seconds = getattr(module, job["job"].replace("-", "_"))(job)
            print(f"seconds={seconds}\tversion={module.VERSION}", file=replies)
        except UnsupportedError as reason:
            print(f"unsupported={reason}", file=replies)


if __name__ == "__main__":
    main()
