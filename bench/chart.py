"""The chart for the docs: time per value on the reference table, on one thread."""

from collections.abc import Sequence
from pathlib import Path

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from environment import BenchError
from results import Row

TITLES = {
    "sketch": "Sketch every row",
    "sketch-weighted": "Sketch with weights",
    "bucketize": "Bucketize rows",
    "fit-bucketize": "Fit and bucketize",
}
TARGET_NAMES = {"avx512": "AVX-512", "avx512bw": "AVX-512", "avx2": "AVX2", "neon": "NEON"}
OURS, PEER, INK = "#1f6feb", "#b6bec8", "#24292f"

# Text stays text, and the same rows give the same bytes.
STYLE = {"svg.fonttype": "none", "svg.hashsalt": "gbtkit", "font.size": 10, "text.color": INK}

Bar = tuple[str, float, str, str]  # label, ns per value, remark, colour


def _bars(rows: Sequence[Row]) -> list[Bar]:
    """The rows are of one workload, so they share their values and their peers."""
    to_ns = 1e9 / (rows[0].values or 1)
    bars = []
    for row in rows:
        assert row.peer_seconds
        label = f"gbtkit, {TARGET_NAMES.get(row.target, row.target)}"
        remark = f"{int(row.peer_seconds / row.seconds)}× the fastest peer"
        bars.append((label, row.seconds * to_ns, remark, OURS))
    peers = sorted((peer.seconds, peer.name) for peer in rows[0].others if peer.is_peer)
    return bars + [(name, seconds * to_ns, "", PEER) for seconds, name in peers]


def _draw_panel(axes: Axes, title: str, bars: list[Bar]) -> None:
    labels, times, remarks, colours = zip(*bars, strict=True)
    drawn = axes.barh(labels, times, color=colours, height=0.7)
    texts = [f"{t:.3g}   {remark}".strip() for t, remark in zip(times, remarks, strict=True)]
    axes.bar_label(drawn, texts, padding=4)
    axes.set_title(title, loc="left", fontsize=11, fontweight="bold")
    axes.set_ylim(len(bars) - 0.5, -0.5)
    axes.set_xticks([])
    axes.tick_params(length=0, labelcolor=INK)
    axes.spines[:].set_visible(False)


def draw(rows: Sequence[Row], path: Path) -> None:
    raced = [
        r for r in rows if (r.case, r.interface, r.threads) == ("reference", "c", 1) and r.peer
    ]
    groups = {title: [r for r in raced if r.workload == name] for name, title in TITLES.items()}
    panels = {title: _bars(group) for title, group in groups.items() if group}
    if not panels:
        raise BenchError("it needs a table workload's reference case with its peers")
    with mpl.rc_context(STYLE):
        heights = [len(bars) for bars in panels.values()]
        figure = Figure((8, 0.24 * sum(heights) + 0.45 * len(panels) + 0.4), layout="constrained")
        grid = figure.subplots(len(panels), sharex=True, squeeze=False, height_ratios=heights)
        for axes, (title, bars) in zip(grid.flat, panels.items(), strict=True):
            _draw_panel(axes, title, bars)
            axes.margins(x=0.08)
        figure.supxlabel("Nanoseconds per value on one thread; shorter is faster", fontsize=10)
        figure.savefig(path, metadata={"Date": None}, bbox_inches="tight", pad_inches=0.2)
