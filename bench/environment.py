"""Conda environments under .cache/bench, installed at first use from environments/NAME.yml."""

from __future__ import annotations

import fcntl
import functools
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent


class BenchError(Exception):
    """Something could not be installed or run, or gave a wrong result."""


def python(name: str) -> Path:
    """The interpreter of an environment that is up to date with its recipe."""
    prefix = (ROOT / ".cache/bench").resolve() / name
    if failure := _install(HERE / f"environments/{name}.yml", prefix):
        raise BenchError(f"could not install the {name} environment: {failure}")
    return prefix / "bin/python"


@functools.cache
def _install(recipe: Path, prefix: Path) -> str | None:
    """Returns why it failed, so that the cache keeps a failure from being retried."""
    prefix.parent.mkdir(parents=True, exist_ok=True)
    installed = prefix / recipe.name
    with prefix.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if installed.exists() and installed.read_text() == recipe.read_text():
            return None
        conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
        if conda is None:
            return "it needs micromamba, mamba or conda on the PATH"
        log = prefix.with_suffix(".log")
        print(f"Installing {recipe.name} in {prefix}; this happens once.", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        with log.open("w") as output:
            command = [conda, "env", "create", "--yes", f"--prefix={prefix}", f"--file={recipe}"]
            if subprocess.run(command, stdout=output, stderr=output, check=False).returncode:
                return f"see {log}"
        shutil.copy(recipe, installed)
        return None
