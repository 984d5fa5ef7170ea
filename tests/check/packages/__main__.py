"""Runs what the last `./dev package` built, as far as x86-64 Linux can."""

import sys
import tempfile
from pathlib import Path
from subprocess import CalledProcessError

from packages.bindings import check_jar, check_jar_on_windows, check_symbols_on_musl, check_wheel
from packages.c_archive import check_c_archive
from packages.machines import stop_wine
from tools.package.platforms import PLATFORMS, Platform
from tools.package.project import BUILT_PLATFORMS


def check(platform: Platform, work: Path) -> None:
    if platform.system == "macos":
        print(f"{platform.name}: not run, as that takes a Mac")
        return
    check_c_archive(platform, work)
    match platform.name:
        case "linux-x86_64":
            check_jar(platform)
            check_wheel(platform, work)
        case "windows-x86_64":
            check_jar_on_windows(platform, work)
            check_wheel(platform, work)
        case "linux-musl-x86_64":
            check_symbols_on_musl(platform, work)
        case _:
            print(f"{platform.name}: the jar and the wheel are not run")


failed = []
try:
    for name in BUILT_PLATFORMS.read_text().split():
        with tempfile.TemporaryDirectory() as folder:
            try:
                check(PLATFORMS[name], Path(folder))
            except (SystemExit, CalledProcessError) as error:  # The others are still worth a run.
                print(error, file=sys.stderr)
                failed.append(name)
finally:
    stop_wine()
if failed:
    sys.exit(f"check: the packages of {', '.join(failed)} failed")
