"""Compiles the library, once for all of a platform's packages."""

from pathlib import Path

from tools.package import zig
from tools.package.headers import include_flags
from tools.package.platforms import Platform
from tools.package.project import ROOT


def compile_core(platform: Platform) -> list[Path]:
    lines = (ROOT / "core/flags.txt").read_text().splitlines()
    flags = [line for line in lines if line.startswith("-")]
    sources = [*ROOT.glob("core/*/*.cc"), *ROOT.glob("capi/*.cc")]
    # Zig turns a plain -O3 into -O2.
    return zig.compile_all(platform, sources, *flags, *include_flags(), "-Xclang", "-O3")
