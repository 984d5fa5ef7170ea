"""Files from conda-forge's packages."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from tools.package.platforms import OLDEST_MACOS, Platform
from tools.package.project import WORK


def install(platform: Platform, name: str, *arguments: str) -> Path:
    """Returns a folder of that name with the platform's build of the packages in it. conda-forge
    has none for musl, which gets glibc's."""
    subdir = {"macos": f"osx-{platform.apple_cpu}", "windows": "win-x86_64"}.get(
        platform.system, f"linux-{platform.cpu}"
    )
    subdir = subdir.replace("x86_64", "64")
    prefix = WORK / "conda" / f"{name}-{subdir}"
    if not any(prefix.glob("conda-meta/*.json")):
        conda = os.environ.get("GBTKIT_CONDA") or "micromamba"
        options = ["--quiet", "--yes", "--override-channels", "--channel=conda-forge"]
        subprocess.run(
            [conda, "create", *options, "--platform", subdir, "--prefix", prefix, *arguments],
            env=os.environ | {"CONDA_OVERRIDE_OSX": OLDEST_MACOS},
            check=True,
        )
    return prefix


def licenses_of(program: str) -> list[Path]:
    """Those of the package of that name, which has put the program on the PATH."""
    prefix = Path(shutil.which(program) or program).parent.parent
    (record,) = prefix.glob(f"conda-meta/{program}-[0-9]*.json")
    unpacked = Path(json.loads(record.read_bytes())["extracted_package_dir"])
    licenses = sorted(unpacked.glob("info/licenses/**/LICENSE*"))
    if not licenses:
        raise SystemExit(f"package: {unpacked} has no licence: remove {prefix} to install it anew")
    return licenses
