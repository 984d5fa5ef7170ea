"""The project's folders, version and public names."""

import re
import subprocess
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build-package"
BUILT_PLATFORMS = WORK / "platforms.txt"  # Those of the last run, one to a line.
DIST = ROOT / "dist"
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
VERSION: str = PYPROJECT["project"]["version"]


def public_functions() -> set[str]:
    headers = "".join(path.read_text() for path in ROOT.glob("capi/include/gbtkit/*.h"))
    return set(re.findall(r"^GBT_API [^(]*?(\w+)\(", headers, re.MULTILINE))


def run(*command: str | Path) -> str:
    """Runs a command in the project's top folder, and returns what it prints."""
    return subprocess.check_output(command, cwd=ROOT, text=True)
