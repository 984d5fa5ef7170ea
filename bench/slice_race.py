"""Racing on a slice: all take short turns at one job, and every result must equal NumPy's."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from operator import attrgetter
from statistics import geometric_mean

from environment import BenchError
from harness import Bench, is_avx512
from results import Row, Timing
from runners import Job

TARGETS = "best", "avx2"
# The speedup over the fastest peer: on average with AVX-512 and without, and at worst.
MEAN_SPEEDUPS = {"slice": (3.8, 2.6), "slice-update": (3.0, 2.0)}
LEAST_SPEEDUP = 0.95
TURNS = 5


@dataclass
class SliceRace:
    bench: Bench
    workload: str
    job: Job
    values: int
    expected: bytes
    peers: dict[str, tuple[str, Job]]  # The runner and the job, by name.

    def ours(self, case: str, interface: str = "c", target: str = "best") -> Row:
        reply = self.bench.ask(interface, self.job, target=target)
        self._check("gbtkit")
        seconds = float(reply["seconds"])
        return Row(self.workload, case, interface, 1, reply["target"], seconds, values=self.values)

    def theirs(self) -> Iterator[Timing]:
        """One that gives no time is not asked again."""
        for name, (runner, job) in list(self.peers.items()):
            if reply := self.bench.ask_peer(name, runner, job):
                self._check(name)
                yield Timing(f"{name} {reply['version']}", float(reply["seconds"]))
            else:
                del self.peers[name]

    def run(self, case: str, targets: list[str]) -> Iterator[tuple[str, Row]]:
        theirs: dict[str, list[Timing]] = defaultdict(list)
        ours: dict[str, list[Row]] = defaultdict(list)
        for _ in range(TURNS):
            for timing in self.theirs():
                theirs[timing.name].append(timing)
            for target in targets:
                ours[target].append(self.ours(case, target=target))
        peers = [min(turns, key=attrgetter("seconds")) for turns in theirs.values()]
        for target, turns in ours.items():
            row = min(turns, key=attrgetter("seconds"))
            # Eigen is compiled for a tiny slice's shape, and checks nothing.
            row.race(peers, None if case == "tiny" else LEAST_SPEEDUP)
            yield target, row

    def _check(self, name: str) -> None:
        if (self.bench.out / "result").read_bytes() != self.expected:
            raise BenchError(f"{name} gave a wrong result")


def race_patterns[Pattern](
    bench: Bench,
    workload: str,
    prepare: Callable[[Bench, Pattern], SliceRace],
    reference: Mapping[str, Pattern],
    variations: Mapping[str, Pattern],
) -> Iterator[Row]:
    """A row for each pattern that is wanted, and one for the geometric mean of the reference."""

    def rows(patterns: Mapping[str, Pattern]) -> Iterator[tuple[str, Row]]:
        for case, pattern in patterns.items():
            if targets := [t for t in TARGETS if bench.wants(workload, case, target=t)]:
                with bench.attempt(f"{workload} {case}"):
                    yield from prepare(bench, pattern).run(case, targets)

    raced: dict[str, list[Row]] = defaultdict(list)
    for target, row in rows(reference):
        raced[target].append(row)
        yield row
    for own in raced.values():
        peer_times = [row.peer_seconds for row in own if row.peer_seconds]
        if len(peer_times) == len(reference):
            seconds = geometric_mean(row.seconds for row in own)
            mean = Row(workload, "geometric-mean", "c", 1, own[0].target, seconds)
            fastest = Timing("the fastest on each", geometric_mean(peer_times))
            speedup = MEAN_SPEEDUPS[workload][0 if is_avx512(mean.target) else 1]
            mean.race([fastest], speedup)
            yield mean
    yield from (row for _, row in rows(variations))
