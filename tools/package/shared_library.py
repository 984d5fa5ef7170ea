"""Links a shared library that needs only the system's C library."""

import functools
from pathlib import Path

from tools.package import symbols, zig
from tools.package.inspection import check_shared
from tools.package.platforms import OLDEST_MACOS, Platform
from tools.package.project import ROOT, run


@functools.cache
def runtime(platform: Platform) -> list[Path]:
    """Zig's compiler_rt also has a slow memcpy, memset and libm, which would displace the system's.
    This has a copy in which only the compiler's own helpers keep their names."""
    files = zig.runtime_files(platform)
    (original,) = [file for file in files if "compiler_rt" in file.name]
    others = [file for file in files if file != original]
    if platform.system == "macos":  # The system has the helpers.
        return others
    if platform.system == "linux":
        # Unlike the pthread_atfork of libc.so, that of libc_nonshared.a is undone at unloading.
        others.sort(key=lambda file: file.suffix != ".a")
        others += zig.compile_all(platform, [ROOT / "tools/package/unload.c"])
    helpers = platform.folder / original.name
    of_libc = [name for name in symbols.defined(original) if not name.startswith(("_", "."))]
    symbols.make_private(original, of_libc, helpers)
    return [*others, helpers]


def link_shared(
    platform: Platform, inputs: list[Path], exports: set[str], output: Path, *flags: str
) -> None:
    """Links it and checks it. The flags are in the syntax of the platform's linker."""
    output.parent.mkdir(parents=True, exist_ok=True)
    listing = platform.folder / "exports.txt"
    names = sorted(symbols.spelled(platform, exports))
    if platform.is_linux:
        listing.write_text(f"{{ global: {'; '.join(names)}; local: *; }};\n")
        command = ["ld.lld", "-shared", "-o", str(output), f"--version-script={listing}"]
        command += ["--gc-sections", "--eh-frame-hdr", "--as-needed", "-s", "-znow"]
    elif platform.system == "macos":
        listing.write_text("\n".join(names))
        command = ["ld64.lld", "-o", str(output), "-exported_symbols_list", str(listing)]
        command += ["-arch", platform.apple_cpu, "-dead_strip", "-x"]
        command += ["-platform_version", "macos", OLDEST_MACOS, OLDEST_MACOS]
        command.append(str(zig.own_folder("lib_dir") / "libc/darwin/libSystem.tbd"))
        if "-bundle" not in flags:
            command += ["-dylib", "-install_name", f"@rpath/{output.name}"]
    else:
        listing.write_text("\n".join(["EXPORTS", *names]))
        command = ["lld-link", "-lldmingw", "-dll", f"-out:{output}", f"-def:{listing}"]
        command += ["-nodefaultlib", "-entry:DllMainCRTStartup", "-opt:ref", "-Brepro"]
        command.append("-alternatename:__image_base__=__ImageBase")
    run(*command, *flags, *inputs, *runtime(platform))
    check_shared(platform, output, exports)
