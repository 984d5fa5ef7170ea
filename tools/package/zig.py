"""Compiles for any platform with Zig's Clang, whose cache skips what has not changed."""

import functools
import os
import re
import subprocess
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.package.platforms import OLDEST_GLIBC, OLDEST_MACOS, Platform
from tools.package.project import ROOT, run

# Zig tells Clang of each feature that the plainest x86-64 lacks. Clang then leaves these out of the
# AVX2 and AVX-512 kernels too, and counts bits in software. This edit of its command prevents that.
CLANG_EDITS = "# s/^-(popcnt|crc32)$/+sse2/"


def target_flags(platform: Platform) -> list[str]:
    """Without -O2, Zig would add UBSan. Any other change here makes it build libc++ again."""
    system = {
        "linux": f"linux-gnu.{OLDEST_GLIBC}",
        "linux-musl": "linux-musl",
        "macos": f"macos.{OLDEST_MACOS}",
        "windows": "windows-gnu",
    }[platform.system]
    return ["-target", f"{platform.cpu}-{system}", "-mcpu=baseline", "-O2", "-s", "-fPIC"]


@functools.cache
def own_folder(name: str) -> Path:
    """`lib_dir` has the sources of what Zig compiles in, such as libc++."""
    (folder,) = re.findall(rf'\.{name} = "(.*)"', run("zig", "env"))
    return (ROOT / str(folder)).resolve()


def compile_all(platform: Platform, sources: Iterable[Path], *flags: str) -> list[Path]:
    """Returns the objects. It reports the errors of every file before it fails."""
    folder = platform.folder / "objects"
    folder.mkdir(parents=True, exist_ok=True)
    common = [*target_flags(platform), "-ffunction-sections", "-fdata-sections", *flags]
    if platform.system != "windows":
        common += ["-fvisibility=hidden", "-fvisibility-inlines-hidden"]
    if platform.system != "macos":  # Apple's ABI requires the frame pointer.
        common.append("-fomit-frame-pointer")

    def compile_one(source: Path) -> Path:
        # A relative path keeps the name of this machine's folder out of the packages.
        source = source.relative_to(ROOT) if source.is_relative_to(ROOT) else source
        output = folder / f"{'-'.join(source.with_suffix('').parts[-3:])}.o"
        language = ["cc", "-std=c23"] if source.suffix == ".c" else ["c++", "-std=c++23"]
        result = subprocess.run(
            ["zig", *language, *common, "-c", source, "-o", output],
            cwd=ROOT,
            env=os.environ | {"CCC_OVERRIDE_OPTIONS": CLANG_EDITS},
            check=False,
        )
        if result.returncode != 0:
            raise SystemExit(
                f"package: Zig exited with {result.returncode} on {source} for {platform.name}"
            )
        return output

    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        jobs = [pool.submit(compile_one, source) for source in sorted(sources)]
    return [job.result() for job in jobs]


@functools.cache
def runtime_files(platform: Platform) -> list[Path]:
    """What Zig links into a shared library, in order. It builds these in its cache, and names them
    only in its linker's command."""
    source = platform.folder / "empty.cc"
    source.write_text("void Empty() {}\n")
    output = source.with_suffix(platform.shared_suffix)
    log = subprocess.check_output(
        ["zig", "c++", *target_flags(platform), "-shared", source, "-o", output],
        cwd=ROOT,
        env=os.environ | {"ZIG_VERBOSE_LINK": "1"},
        stderr=subprocess.STDOUT,
        text=True,
    )
    command = next(line for line in reversed(log.splitlines()) if str(output) in line)
    files = [(ROOT / word).resolve() for word in command.split()]
    cache = own_folder("global_cache_dir")
    return [file for file in files if file.is_relative_to(cache) and file.stem != "empty"]
