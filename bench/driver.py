"""Times gbtkit beside its peers, and says which goals it meets."""

import argparse
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import report
from harness import Bench, Options
from results import Row
from runners import INTERFACES, Runners
from workloads import WORKLOADS


def parse_options() -> Options:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument_group("which rows; repeat an option to ask for several").add_argument
    add("--only", action="append", choices=WORKLOADS, help="the workload")
    add("--case", action="append", help="reference, or a variation such as sorted")
    add("--interface", action="append", choices=INTERFACES)
    add("--threads", action="append", type=int, choices=(1, 2, 32))
    add("--target", action="append", choices=("best", "avx2"), help="the SIMD target")
    add = parser.add_argument_group("how").add_argument
    add("--no-peers", action="store_true", help="time gbtkit alone, and install no peer")
    add("--seed", type=int, default=1, help="for the inputs (default: 1)")
    add("--shrink", type=int, default=1, metavar="N", help="test the harness on 1/N of the rows")
    add = parser.add_argument_group("output").add_argument
    add("--json", type=Path, metavar="FILE", help="one object a line")
    add("--markdown", type=Path, metavar="FILE", help="tables for the docs")
    add("--chart", type=Path, metavar="FILE", help="the reference rows as .svg or .png")
    add("--replay", type=Path, metavar="FILE", help="report an earlier --json, and time nothing")
    options = parser.parse_args(namespace=Options())
    if options.seed < 0 or options.shrink < 1:
        parser.error("--seed must be at least 0, and --shrink at least 1")
    return options


def main() -> int:
    options = parse_options()
    replayed = options.replay.read_text().splitlines() if options.replay else None
    rows: list[Row] = []
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gbtkit-bench-")))
        bench = Bench(options, folder, stack.enter_context(Runners(folder)))
        json = stack.enter_context(options.json.open("w", buffering=1)) if options.json else None
        console = report.Console()
        for row in bench.run(WORKLOADS) if replayed is None else map(Row.from_json, replayed):
            rows.append(row)
            console.show(row)
            if json:
                print(row.to_json(), file=json)
    if not rows and not bench.failures:
        bench.failures.append("no row matches these options; bench/README.md lists the cases")
    if options.markdown:
        options.markdown.write_text(report.markdown(rows))
    if options.chart:
        import chart  # Matplotlib takes longer to load than one row takes to time.

        with bench.attempt("the chart"):
            chart.draw(rows, options.chart)
    print(report.summary(rows, bench.failures))
    return 1 if bench.failures else 0


if __name__ == "__main__":
    sys.exit(main())
