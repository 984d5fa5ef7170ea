"""The programs that time jobs, and the driver's side of their protocol (see README.md)."""

import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import environment
from environment import HERE, ROOT, BenchError

BUILD = Path(os.environ.get("GBTKIT_BUILD", ROOT / "build")).resolve()

Command = Sequence[str | Path]
Job = Mapping[str, object]
Reply = dict[str, str]

# The other runners ask for huge pages themselves, as NumPy does.
HUGE_PAGES = ["-XX:+UseTransparentHugePages"] if sys.platform == "linux" else []
JAVA: Command = ["java", *HUGE_PAGES, f"@{BUILD}/bench/java-arguments.txt"]

# glibc raises its thresholds to these as a process frees large blocks. Every runner starts there.
SETTLED_MALLOC = f"glibc.malloc.mmap_threshold={32 << 20}:glibc.malloc.trim_threshold={64 << 20}"

# The runner of each interface to gbtkit. Meson's `bench` target builds them.
INTERFACES: dict[str, Callable[[], Command]] = {
    "c": lambda: [BUILD / "bench/runner"],
    "java": lambda: [*JAVA, "Runner"],
    "go": lambda: [BUILD / "bindings/go/runner"],
    "rust": lambda: [BUILD / "bindings/rust/target/release/runner"],
    # The Python on the PATH is the one that the binding was built for.
    "python": lambda: [
        "env",
        f"PYTHONPATH={BUILD}/bindings/python",
        "python3",
        "-m",
        "python.runner",
    ],
}


def _command(runner: str) -> Command:
    """Any runner that is not an interface or in Java is a module in peers/."""
    if runner in INTERFACES:
        return INTERFACES[runner]()
    if runner == "java-kll":
        return [*JAVA, "Kll"]
    if runner == "spark":
        arguments = f"@{BUILD}/bench/spark-arguments.txt"
        return ["env", "SPARK_LOCAL_IP=127.0.0.1", "java", arguments, "SparkRunner"]
    python = environment.python("tensorflow" if runner == "tensorflow" else "peers")
    return [python, "-m", "peers.serve", runner]


class Runners(ExitStack):
    """Keeps a peer's runner alive between jobs, as some take seconds to start.

    An interface gets a new one for each job: what earlier jobs left in the heap would decide
    whether malloc keeps the pages that a repeat frees.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._log = folder / "runners.log"
        self._processes: dict[tuple[str, int, str], subprocess.Popen[str]] = {}

    def ask(self, runner: str, job: Job, threads: int = 1, target: str = "best") -> Reply:
        key = runner, threads, target
        if key not in self._processes:
            self._processes[key] = self._start(*key)
        process = self._processes[key]
        assert process.stdin and process.stdout
        fields = {**job, "threads": threads}
        request = "\t".join(f"{name}={value}" for name, value in fields.items()) + "\n"
        with suppress(BrokenPipeError):  # The empty reply below reports it.
            os.write(process.stdin.fileno(), request.encode())
        line = process.stdout.readline().rstrip("\n")
        if not line:
            del self._processes[key]
            last_words = "\n".join(self._log.read_text(errors="replace").splitlines()[-8:])
            raise BenchError(f"the {runner} runner ended with code {process.wait()}\n{last_words}")
        if runner in INTERFACES:
            self._processes.pop(key).communicate()
        reply = dict(field.partition("=")[::2] for field in line.split("\t"))
        if "error" in reply:
            raise BenchError(reply["error"])
        return reply

    def _start(self, runner: str, threads: int, target: str) -> subprocess.Popen[str]:
        # OPENBLAS_* settings can hold a peer's NumPy to an older instruction set.
        variables = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
        variables["OMP_NUM_THREADS"] = variables["POLARS_MAX_THREADS"] = str(threads)
        variables["GLIBC_TUNABLES"] = SETTLED_MALLOC
        if target != "best":
            variables["GBTKIT_SIMD"] = target
        try:
            with self._log.open("a") as log:
                process = subprocess.Popen(
                    _command(runner),
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    cwd=HERE,
                    env=variables,
                    text=True,
                )
        except OSError as error:
            raise BenchError(f"could not start the {runner} runner: {error}") from error
        return self.enter_context(process)
