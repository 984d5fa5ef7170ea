"""Runs what the last `./dev package` built, as far as x86-64 Linux can."""

import tempfile
from pathlib import Path

from packages.bindings import check_jar, check_wheel
from packages.c_archive import check_c_archive
from packages.machines import stop_wine
from tools.package.platforms import PLATFORMS, Platform
from tools.package.project import BUILT_PLATFORMS


def check(platform: Platform, work: Path) -> None:
    if platform.system == "macos":
        print(f"{platform.name}: not run, as that takes a Mac")
        return
    check_c_archive(platform, work)
    if platform.name in ("linux-x86_64", "windows-x86_64"):
        check_jar(platform, work)
        check_wheel(platform, work)
    else:
        print(f"{platform.name}: the jar and the wheel are not run, for want of a JVM and a Python")


try:
    for name in BUILT_PLATFORMS.read_text().split():
        with tempfile.TemporaryDirectory() as folder:
            check(PLATFORMS[name], Path(folder))
finally:
    stop_wine()
