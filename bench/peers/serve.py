"""The runner for a Python peer: `python -m peers.serve MODULE`."""

import importlib
import os
import sys
from collections.abc import Callable

from peers.job import Job, UnsupportedError


def serve(answer: Callable[[Job], dict[str, object]]) -> None:
    # Libraries print, so the replies get a descriptor of their own.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    for line in sys.stdin:
        job = Job(dict(field.partition("=")[::2] for field in line.rstrip("\n").split("\t")))
        print(*(f"{name}={value}" for name, value in answer(job).items()), sep="\t", file=replies)


def answer_as_peer(job: Job) -> dict[str, object]:
    module = importlib.import_module(f"peers.{sys.argv[1]}")
    try:
        seconds = getattr(module, job["job"].replace("-", "_"))(job)
    except UnsupportedError as reason:
        return {"unsupported": reason}
    return {"seconds": seconds, "version": module.VERSION}


if __name__ == "__main__":
    serve(answer_as_peer)
