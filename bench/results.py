"""What a workload reports: rows, each with the goals that it is held to."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Self


@dataclass(frozen=True)
class Timing:
    """The time of a peer or a yardstick on a row's job."""

    name: str
    seconds: float
    rank_error: float | None = None
    note: str = ""
    is_peer: bool = True


@dataclass(frozen=True)
class Goal:
    what: str
    value: float
    bound: float
    unit: str
    is_floor: bool
    met: bool

    @classmethod
    def at_least(cls, what: str, value: float, bound: float, unit: str = "x") -> Self:
        return cls(what, value, bound, unit, is_floor=True, met=value >= bound)

    @classmethod
    def at_most(cls, what: str, value: float, bound: float, unit: str = "x") -> Self:
        return cls(what, value, bound, unit, is_floor=False, met=value <= bound)


@dataclass
class Row:
    workload: str
    case: str
    interface: str
    threads: int
    target: str  # The SIMD target that the runner used.
    seconds: float
    peer: str | None = None  # The fastest.
    peer_seconds: float | None = None
    values: int | None = None  # How many the job handles, where a time per value makes sense.
    rank_error: float | None = None
    goals: list[Goal] = field(default_factory=list)
    others: list[Timing] = field(default_factory=list)  # Every peer and yardstick.

    def race(self, peers: Sequence[Timing], speedup: float | None) -> None:
        """Sets this row beside the fastest of `peers`, if any were timed, with a speedup to reach."""
        if peers:
            self.others += peers
            fastest = min(peers, key=lambda peer: peer.seconds)
            self.peer, self.peer_seconds = fastest.name, fastest.seconds
            if speedup is not None:
                self.must_beat(fastest.name, fastest.seconds, speedup)

    def must_beat(self, name: str, seconds: float, speedup: float) -> None:
        self.goals.append(Goal.at_least(f"speed / {name}", seconds / self.seconds, speedup))

    def must_stay_near(self, name: str, seconds: float, slowdown: float) -> None:
        self.goals.append(Goal.at_most(f"time / {name}", self.seconds / seconds, slowdown))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, line: str) -> Self:
        fields = json.loads(line)
        fields["goals"] = [Goal(**goal) for goal in fields["goals"]]
        fields["others"] = [Timing(**other) for other in fields["others"]]
        return cls(**fields)
