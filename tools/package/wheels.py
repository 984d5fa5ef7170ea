"""A platform's wheel, which serves every Python from OLDEST_PYTHON on."""

import shutil
import sys
from importlib.metadata import distribution
from pathlib import Path

from pyproject_metadata import StandardMetadata

from tools.package import conda, zig
from tools.package.headers import include_flags
from tools.package.notices import library_notices, nanobind_notices, write_notices
from tools.package.platforms import OLDEST_GLIBC, OLDEST_MACOS, Platform
from tools.package.project import DIST, PYPROJECT, ROOT, VERSION, run
from tools.package.shared_library import link_shared

BINDING = ROOT / "bindings/python"
OLDEST_PYTHON = 14
PYTHON_PACKAGE = f"python=3.{OLDEST_PYTHON}.*=*_cp3{OLDEST_PYTHON}"  # Not the free-threaded one.


def tag_of(platform: Platform) -> str:
    system = {
        "linux": f"manylinux_{OLDEST_GLIBC}_{platform.cpu}",
        "linux-musl": f"musllinux_1_2_{platform.cpu}",
        "macos": f"macosx_{OLDEST_MACOS}_{platform.apple_cpu}",
        "windows": "win_amd64",
    }[platform.system]
    return f"cp3{OLDEST_PYTHON}-abi3-{system.replace('.', '_')}"


def compile_extension(platform: Platform, python: Path) -> list[Path]:
    nanobind = Path(str(distribution("nanobind").locate_file("nanobind")))
    (header,) = python.glob("include/**/Python.h")
    folders = [header.parent, nanobind / "include", nanobind / "ext/robin_map/include"]
    flags = [*include_flags(), *(f"-isystem{folder}" for folder in folders)]
    flags += [f"-DPy_LIMITED_API=0x03{OLDEST_PYTHON:02x}0000", "-DNB_COMPACT_ASSERTIONS"]
    flags += ["-include", "cstdio"]  # nanobind uses it, and only libstdc++ includes it unasked.
    if platform.system == "windows":  # Python's headers define it only for MSVC.
        flags.append("-DMS_WIN64=")
    sources = [*BINDING.glob("src/*.cc"), nanobind / "src/nb_combined.cpp"]
    return zig.compile_all(platform, sources, *flags, "-fno-strict-aliasing")


def make_extension(platform: Platform, core: list[Path], folder: Path) -> None:
    python = conda.install(platform, "python", "--no-deps", PYTHON_PACKAGE)
    inputs = compile_extension(platform, python) + core
    output, flags = folder / "_native.abi3.so", []
    if platform.system == "windows":
        output, flags = folder / "_native.pyd", ["-noimplib"]
        inputs.append(python / "libs/python3.lib")
    elif platform.system == "macos":
        flags = ["-bundle", "-undefined", "dynamic_lookup"]
    link_shared(platform, inputs, {"PyInit__native"}, output, *flags)


def make_wheel(platform: Platform, core: list[Path]) -> None:
    top = platform.folder / "wheel"
    shutil.rmtree(top, ignore_errors=True)
    unwanted = shutil.ignore_patterns("meson.build", "__pycache__")
    shutil.copytree(BINDING / "gbtkit", top / "gbtkit", ignore=unwanted)
    make_extension(platform, core, top / "gbtkit")

    info = top / f"gbtkit-{VERSION}.dist-info"
    write_notices(library_notices(platform) | nanobind_notices(), info / "licenses")
    metadata = StandardMetadata.from_pyproject(PYPROJECT, ROOT)
    (info / "METADATA").write_bytes(bytes(metadata.as_rfc822()))
    (info / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: gbtkit\nRoot-Is-Purelib: false\nTag: {tag_of(platform)}\n"
    )
    run(sys.executable, "-m", "wheel", "pack", "--dest-dir", DIST, top)
