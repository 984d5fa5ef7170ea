"""What every workload is handed: the user's choices, the runners and the reference table."""

import argparse
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from environment import BenchError
from results import Row
from runners import INTERFACES, Job, Reply, Runners
from tables import Spec, Table

# How long a runner keeps repeating a job in search of its best time.
BUDGET_SECONDS = 0.4
# The same, where runners take turns at a job. A shared machine has slow spells of up to seconds,
# which would otherwise fall on one runner alone.
TURN_SECONDS = 0.02

Workload = Callable[["Bench"], Iterator[Row]]


def is_avx512(target: str) -> bool:
    return target.startswith("avx512")


class Options(argparse.Namespace):
    only: list[str] | None
    case: list[str] | None
    interface: list[str] | None
    threads: list[int] | None
    target: list[str] | None
    no_peers: bool
    seed: int
    shrink: int
    json: Path | None
    markdown: Path | None
    chart: Path | None
    replay: Path | None


class Bench:
    def __init__(self, options: Options, folder: Path, runners: Runners) -> None:
        self.options = options
        self.folder = folder
        self.out = folder / "out"
        self.failures: list[str] = []
        self._runners = runners

    def run(self, workloads: Mapping[str, list[Workload]]) -> Iterator[Row]:
        chosen = [part for name in self.options.only or workloads for part in workloads[name]]
        for workload in dict.fromkeys(chosen):
            with self.attempt(workload.__module__):
                yield from workload(self)

    def wants(
        self, workload: str, case: str, interface: str = "c", threads: int = 1, target: str = "best"
    ) -> bool:
        options = self.options
        return (
            workload in (options.only or [workload])
            and case in (options.case or [case])
            and interface in (options.interface or INTERFACES)
            and threads in (options.threads or [threads])
            and target in (options.target or [target])
            # Unless it is asked for, a row held to AVX2 would repeat the best on any other CPU.
            and (target == "best" or options.target is not None or self._has_avx512)
        )

    @cached_property
    def _has_avx512(self) -> bool:
        table = self.table(Spec(rows=1000))
        return is_avx512(self.ask("c", table.job("memcpy") | {"budget": 0})["target"])

    def ask(self, runner: str, job: Job, threads: int = 1, target: str = "best") -> Reply:
        """Has a runner time one job. It writes its results in `self.out`, which starts empty."""
        shutil.rmtree(self.out, ignore_errors=True)
        self.out.mkdir()
        common = {"out": self.out, "budget": BUDGET_SECONDS / self.options.shrink}
        return self._runners.ask(runner, {**common, **job}, threads, target)

    def ask_peer(self, name: str, runner: str, job: Job, threads: int = 1) -> Reply | None:
        """As `ask`, but None under --no-peers, and after saying why a peer gave no time."""
        if not self.options.no_peers:
            with self.attempt(f"peer {name} on {job['job']}"):
                reply = self.ask(runner, job, threads)
                if "unsupported" not in reply:
                    return reply
                print(f"note: {name} sits this one out: {reply['unsupported']}", flush=True)
        return None

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """Reports a failure now and in the summary, and lets the other rows go on."""
        try:
            yield
        except BenchError as error:
            self.failures.append(f"{what}: {error}")
            print(f"FAILED {self.failures[-1]}", file=sys.stderr, flush=True)

    @cached_property
    def reference(self) -> Table:
        return self.table(Spec())

    def table(self, spec: Spec) -> Table:
        return Table.generate(self.shrunk(spec), self.options.seed, self.folder)

    def shrunk(self, spec: Spec) -> Spec:
        return replace(spec, rows=max(spec.rows // self.options.shrink, min(spec.rows, 1000)))
