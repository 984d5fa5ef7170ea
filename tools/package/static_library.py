"""Makes a static library that a C compiler can link with no C++ runtime."""

import re
from pathlib import Path

from tools.package import symbols, zig
from tools.package.platforms import Platform
from tools.package.project import public_functions, run


def system_flags(platform: Platform) -> list[str]:
    """What it needs beyond a C compiler's defaults, which include an unwinder."""
    return ["-lm", "-pthread"] if platform.is_linux else []


def suit_mingw(archive: Path) -> None:
    """GNU's linker cannot use a weak definition from another COFF object, and libc++'s operator new
    is one. So its body takes the plain name, and libc++abi's second copy goes."""
    members = run("llvm-ar", "t", archive).splitlines()
    (second_copy,) = [name for name in members if name.endswith("stdlib_new_delete.obj")]
    run("llvm-ar", "dP", archive, second_copy)
    bodies = (re.match(r"\.weak\.(\w+)\.default\.", name) for name in symbols.defined(archive))
    renames = [f"--redefine-sym={body.string}={body[1]}" for body in bodies if body]
    # Some releases of MinGW have swprintf only in its headers.
    run("llvm-objcopy", *renames, "--redefine-sym=swprintf=__mingw_snwprintf", archive)


def make_static(platform: Platform, objects: list[Path], output: Path) -> None:
    """It holds libc++, and all but the public functions are renamed. So it can share a program with
    any other C++ runtime."""
    cxx_runtime = [file for file in zig.runtime_files(platform) if "c++" in file.name]
    whole = platform.folder / "whole.a"
    whole.unlink(missing_ok=True)
    kind = "darwin" if platform.system == "macos" else "gnu"
    run("llvm-ar", f"--format={kind}", "qcsL", whole, *objects, *cxx_runtime)
    if platform.system == "windows":
        suit_mingw(whole)
    if platform.system != "macos":
        # Go refuses objects with sections of options for the linker, even Clang's empty ones.
        run("llvm-objcopy", "--remove-section=.linker-options", "--remove-section=.drectve", whole)
    # A linker also merges groups of sections by the name of a local symbol.
    groups = {name for name in symbols.listed([whole], "--defined-only") if name.startswith("_Z")}
    public = symbols.spelled(platform, public_functions())
    symbols.make_private(whole, (symbols.defined(whole) | groups) - public, output)
