"""The platforms that have packages."""

import platform
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tools.package.project import WORK

OLDEST_GLIBC = "2.28"
OLDEST_MACOS = "13.0"


@dataclass(frozen=True)
class Platform:
    system: Literal["linux", "linux-musl", "macos", "windows"]
    cpu: Literal["x86_64", "aarch64"]

    @property
    def name(self) -> str:
        return f"{self.system}-{self.cpu}"

    @property
    def is_linux(self) -> bool:
        return self.system.startswith("linux")

    @property
    def apple_cpu(self) -> str:
        return self.cpu.replace("aarch64", "arm64")

    @property
    def shared_suffix(self) -> str:
        return {"macos": ".dylib", "windows": ".dll"}.get(self.system, ".so")

    @property
    def folder(self) -> Path:
        """Where it is built."""
        return WORK / self.name

    @property
    def prefix(self) -> Path:
        """Its C archive, unpacked."""
        return self.folder / "prefix"


PLATFORMS = {
    each.name: each
    for each in [
        Platform("linux", "x86_64"),
        Platform("linux", "aarch64"),
        Platform("linux-musl", "x86_64"),
        Platform("linux-musl", "aarch64"),
        Platform("macos", "x86_64"),
        Platform("macos", "aarch64"),
        Platform("windows", "x86_64"),
    ]
}


def native_name() -> str:
    linux = "linux" if platform.libc_ver()[0] == "glibc" else "linux-musl"
    system = "macos" if sys.platform == "darwin" else linux
    return f"{system}-{platform.machine().replace('arm64', 'aarch64')}"
