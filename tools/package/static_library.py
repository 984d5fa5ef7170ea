"""Makes a static library that a C compiler can link with no C++ runtime."""

from pathlib import Path

from tools.package import symbols, zig
from tools.package.platforms import Platform
from tools.package.project import public_functions, run


def system_flags(platform: Platform) -> list[str]:
    """What it needs beyond a C compiler's defaults, which include an unwinder."""
    return ["-lm", "-pthread"] if platform.is_linux else []


def make_static(platform: Platform, objects: list[Path], output: Path) -> None:
    """It holds libc++, and all but the public functions are renamed. So it can share a program with
    any other C++ runtime."""
    cxx_runtime = [file for file in zig.runtime_files(platform) if "c++" in file.name]
    whole = platform.folder / "whole.a"
    whole.unlink(missing_ok=True)
    kind = "darwin" if platform.system == "macos" else "gnu"
    run("llvm-ar", f"--format={kind}", "qcsL", whole, *objects, *cxx_runtime)
    # A linker also merges groups of sections by the name of a local symbol.
    groups = {name for name in symbols.listed([whole], "--defined-only") if name.startswith("_Z")}
    public = symbols.spelled(platform, public_functions())
    symbols.make_private(whole, (symbols.defined(whole) | groups) - public, output)
