"""Finds each job's function. The modules for real tables take seconds to import."""

import importlib

import gbtkit

from peers.job import Job
from peers.serve import serve

MODULES = {"frame": "frame", "data-set": "trainers", "train": "trainers"}


def answer(job: Job) -> dict[str, object]:
    module = importlib.import_module(f"python.{MODULES.get(job['job'], 'arrays')}")
    reply = getattr(module, job["job"].replace("-", "_"))(job)
    fields = reply if isinstance(reply, dict) else {"seconds": reply}
    return fields | {"target": gbtkit.simd_target()}


if __name__ == "__main__":
    serve(answer)
