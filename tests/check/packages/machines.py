"""Runs another platform's programs on x86-64 Linux."""

import os
import subprocess
from pathlib import Path

from tools.package.platforms import Platform
from tools.package.project import ROOT, WORK, run

BUILD = Path(os.environ.get("GBTKIT_BUILD", ROOT / "build"))
CASES = sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("tests/conformance/*.jsonl"))
WINE = {"WINEPREFIX": str(WORK / "wine"), "WINEDEBUG": "-all"}


def launcher(platform: Platform) -> list[str]:
    if platform.system == "windows":
        return ["wine"]
    if platform.name == "linux-aarch64":
        loader = run("aarch64-conda-linux-gnu-g++", "-print-file-name=ld-linux-aarch64.so.1")
        return ["qemu-aarch64", "-L", str(Path(loader.strip()).parent.parent)]
    return ["qemu-aarch64"] if platform.cpu == "aarch64" else []


def run_on(platform: Platform, *command: str | Path, **variables: str) -> None:
    environment = os.environ | WINE | variables
    # Python on Wine needs all three streams to be files or pipes.
    result = subprocess.run(
        [*launcher(platform), *command],
        cwd=ROOT,
        env=environment,
        input="",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if result.returncode != 0:
        output = result.stdout + result.stderr
        raise SystemExit(f"{output}\ncheck: {command[0]} exited with {result.returncode}")
    print(f"{platform.name}: {Path(command[0]).name}: {result.stdout.strip() or 'ok'}", flush=True)


def stop_wine() -> None:
    if Path(WINE["WINEPREFIX"]).exists():
        subprocess.run(["wineserver", "--kill"], env=os.environ | WINE, check=False)
