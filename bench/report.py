"""Rows as text: for the terminal as they arrive, and as Markdown tables."""

from collections.abc import Iterable, Sequence

from results import Goal, Row, Timing

HEADINGS = {
    "workload": "<17",
    "case": "<25",
    "via": "<6",
    "thr": ">3",
    "target": "<8",
    "time": ">9",
    "ns/value": ">8",
    "rank error": ">10",
    "measure": "<40",
    "is": ">9",
    "goal": ">11",
    "met": "",
}


def _number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def _duration(seconds: float) -> str:
    units = ("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)
    unit, size = next((unit for unit in units if seconds >= unit[1]), units[-1])
    return f"{_number(seconds / size)} {unit}"


def _timing_cells(timed: Row | Timing, values: int | None) -> list[str]:
    return [
        _duration(timed.seconds),
        _number(timed.seconds * 1e9 / values) if values else "",
        "" if timed.rank_error is None else f"{timed.rank_error:.6f}",
    ]


def _goal_cells(goal: Goal) -> list[str]:
    bound = f"{'≥' if goal.is_floor else '≤'} {_number(goal.bound)}{goal.unit}"
    return [goal.what, _number(goal.value) + goal.unit, bound, "yes" if goal.met else "MISSED"]


def _lines(row: Row) -> list[list[str]]:
    """A line for each goal, of which the first has the row's own cells."""
    own = [row.workload, row.case, row.interface, str(row.threads), row.target]
    own += _timing_cells(row, row.values)
    goals = [_goal_cells(goal) for goal in row.goals] or [[""] * 4]
    return [own + goals[0]] + [[""] * len(own) + cells for cells in goals[1:]]


def _aligned(cells: Iterable[str], first: int = 0) -> str:
    return " ".join(map(format, cells, list(HEADINGS.values())[first:])).rstrip()


class Console:
    """Prints each row, after those of its peers and yardsticks that it has not shown before."""

    def __init__(self) -> None:
        self._has_headings = False
        self._shown: set[Timing] = set()

    def show(self, row: Row) -> None:
        if not self._has_headings:
            self._has_headings = True
            print(_aligned(HEADINGS))
        for other in row.others:
            if other not in self._shown:
                self._shown.add(other)
                cells = [str(row.threads), "", *_timing_cells(other, row.values), other.note]
                print(f"  {other.name:<48}", _aligned(cells, first=3))
        print("\n".join(map(_aligned, _lines(row))), flush=True)


def summary(rows: Sequence[Row], failures: Sequence[str]) -> str:
    goals = [(row, goal) for row in rows for goal in row.goals]
    lines = [f"\n{sum(goal.met for _, goal in goals)} of {len(goals)} goals met"]
    for row, goal in goals:
        if not goal.met:
            what, value, bound, _ = _goal_cells(goal)
            setting = f"{row.workload} {row.case} {row.interface} {row.threads} {row.target}"
            lines.append(f"missed  {setting}: {what} is {value}, not {bound}")
    return "\n".join(lines + [f"FAILED  {failure}" for failure in failures])


def _table(headings: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    """Leaves out the columns that are empty."""
    columns = [column for column in zip(headings, *lines, strict=True) if any(column[1:])]
    first, *rest = zip(*columns, strict=True)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [first, ["---"] * len(first), *rest])


def markdown(rows: Sequence[Row]) -> str:
    """For each workload, a table of our rows and one of the peers on its reference case."""
    sections = []
    for workload in dict.fromkeys(row.workload for row in rows):
        own = [row for row in rows if row.workload == workload]
        headings = [heading.replace("thr", "threads").capitalize() for heading in HEADINGS][1:]
        lines = [line[1:] for row in own for line in _lines(row)]
        sections += [f"## `{workload}`\n", _table(headings, lines)]
        others = {
            other: [other.name, str(row.threads), *_timing_cells(other, row.values), other.note]
            for row in own
            if row.case == "reference"
            for other in row.others
        }
        if others:
            headings = ["On the reference case", "Threads", *headings[4:7], "Note"]
            sections.append(_table(headings, others.values()))
    return "\n".join(sections)
