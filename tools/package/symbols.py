"""Lists and renames the symbols of objects and archives, in any platform's format."""

from collections.abc import Iterable
from pathlib import Path

from tools.package.platforms import Platform
from tools.package.project import run


def spelled(platform: Platform, names: Iterable[str]) -> set[str]:
    """Names in C, as the platform's objects spell them."""
    return {f"_{name}" if platform.system == "macos" else name for name in names}


def listed(files: Iterable[Path], *options: str) -> set[str]:
    lines = run("llvm-nm", "--just-symbol-name", "--quiet", *options, *files).splitlines()
    return {line for line in lines if line and not line.endswith(":")}


def defined(*files: Path) -> set[str]:
    """Those that other objects can refer to."""
    return listed(files, "--defined-only", "--extern-only")


def make_private(archive: Path, names: Iterable[str], output: Path) -> None:
    """Gives the names an ending that no program's have, and that debuggers can still decode."""
    table = output.with_suffix(".names")
    table.write_text("".join(f"{name} {name}.gbtkit\n" for name in sorted(names)))
    run("llvm-objcopy", f"--redefine-syms={table}", archive, output)
    table.unlink()
