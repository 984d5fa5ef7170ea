"""Times jobs on one table, ours and the peers', each at most once."""

from dataclasses import dataclass, replace

import oracles
from harness import Bench
from results import Row, Timing
from runners import Job, Reply
from tables import Spec, Table

# Off the reference table, a peer is timed on a prefix and its time is scaled up.
PREFIX_VALUES = 3_000_000
PREFIX_VALUES_IF_SAMPLING = 32_000_000  # Any less would waste what sampling saves.
PREFIX_CALLS = 2_000


@dataclass(frozen=True)
class Task:
    """A job of the protocol, and the form that gbtkit gets the table in."""

    job: str
    layout: str = "rows"
    weighted: bool = False


@dataclass(frozen=True)
class Peer:
    name: str
    runner: str
    job: str = ""  # By default, the task's.
    samples: bool = False
    merges_ties: bool = False
    is_yardstick: bool = False


class Race:
    def __init__(
        self, bench: Bench, case: str, table: Table, whole_for_peers: bool = False
    ) -> None:
        self._whole_for_peers = whole_for_peers
        self.bench = bench
        self.case = case
        self.table = table
        self._boundaries = table.folder / "boundaries"
        self._ours: dict[object, tuple[Reply, float | None]] = {}
        self._peers: dict[object, Timing | None] = {}

    def job(self, task: Task) -> Job:
        return self.table.job(task.job, task.layout, task.weighted)

    def reply(
        self, task: Task, interface: str = "c", threads: int = 1, target: str = "best"
    ) -> tuple[Reply, float | None]:
        """gbtkit's reply and its rank error, once what it wrote has been checked."""
        key = task, interface, threads, target
        if key not in self._ours:
            table, out = self.table, self.bench.out
            reply, error = self.bench.ask(interface, self.job(task), threads, target), None
            boundaries = oracles.check_boundaries(table, out)
            if task.job != "bucketize":
                error = oracles.check_quantiles(table, out, task.weighted)
            if task.job.endswith("bucketize"):
                oracles.check_ids(table, out, task.layout, boundaries)
                boundaries.tofile(self._boundaries)
            self._ours[key] = reply, error
        return self._ours[key]

    def row(
        self,
        workload: str,
        task: Task,
        interface: str = "c",
        threads: int = 1,
        target: str = "best",
    ) -> Row:
        reply, error = self.reply(task, interface, threads, target)
        row = Row(workload, self.case, interface, threads, reply["target"], float(reply["seconds"]))
        return replace(row, values=self.table.spec.values, rank_error=error)

    def peers(self, peers: list[Peer], task: Task, threads: int = 1) -> list[Timing]:
        """Those that gave a time. To bucketize, they get the boundaries of our last such job."""
        timings = []
        for peer in peers:
            own = Task(peer.job) if peer.job else task
            key = peer, own.job, own.weighted, threads
            if key not in self._peers:
                self._peers[key] = self._time_peer(*key)
            timings.append(self._peers[key])
        return list(filter(None, timings))

    def _time_peer(self, peer: Peer, job_name: str, weighted: bool, threads: int) -> Timing | None:
        bench = self.bench
        if bench.options.no_peers and peer.runner != "c":
            return None
        part = self._part_for(peer)
        job = part.job(job_name, "columns", weighted) | {"boundaries": self._boundaries}
        if peer.runner == "c":
            reply: Reply | None = bench.ask("c", job, threads)
        else:
            reply = bench.ask_peer(peer.name, peer.runner, job, threads)
        if reply is None:
            return None
        notes = ["yardstick"] * peer.is_yardstick + ["fits on a sample"] * peer.samples
        if part is not self.table:
            notes.append(f"scaled from the first {part.spec.rows:,} x {part.spec.features}")
        error = None
        if (bench.out / "quantiles").exists():
            error = oracles.rank_error(part, bench.out, weighted, peer.merges_ties)
        name = f"{peer.name} {reply.get('version', '')}".strip()
        seconds = float(reply["seconds"]) * self.table.spec.values / part.spec.values
        return Timing(name, seconds, error, "; ".join(notes), is_peer=not peer.is_yardstick)

    def _part_for(self, peer: Peer) -> Table:
        spec = self.table.spec
        if self._whole_for_peers or spec == self.bench.shrunk(Spec()) or peer.runner == "c":
            return self.table
        # A wide table keeps its rows, so that the cost per feature keeps its share.
        features = min(spec.features, max(16, PREFIX_VALUES // spec.rows))
        values = PREFIX_VALUES_IF_SAMPLING if peer.samples else PREFIX_VALUES
        rows = min(spec.rows, values // features, PREFIX_CALLS * (spec.batch_rows or spec.rows))
        return self.table.head(rows, features)
