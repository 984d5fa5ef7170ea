"""The licences of what is compiled in, taken from those projects' own files."""

from importlib.metadata import distribution
from pathlib import Path

from tools.package import conda, zig
from tools.package.headers import source_of
from tools.package.platforms import Platform

type Notices = dict[str, str]  # The text of each file, by its name.


def read(*paths: Path) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def library_notices(platform: Platform) -> Notices:
    runtime = zig.own_folder("lib_dir")
    eigen = source_of("eigen")
    notices = {
        "highway.txt": read(source_of("highway") / "LICENSE"),
        # The MPL asks that recipients be told where the source is.
        "eigen.txt": f"The source of {eigen.name} is at https://gitlab.com/libeigen/eigen.\n\n"
        + read(eigen / "COPYING.MPL2"),
        "dlpack.txt": read(source_of("dlpack") / "LICENSE"),
        "libcxx.txt": read(runtime / "libcxx/LICENSE.TXT"),
        "libcxxabi.txt": read(runtime / "libcxxabi/LICENSE.TXT"),
    }
    if platform.system != "macos":
        notices["libunwind.txt"] = read(runtime / "libunwind/LICENSE.TXT")
        notices["zig-compiler-rt.txt"] = read(*conda.licenses_of("zig"))
    if platform.system == "linux":  # For its stubs, such as pthread_atfork.
        notices["glibc.txt"] = read(runtime / "libc/glibc/LICENSES")
    if platform.system == "linux-musl":
        notices["musl.txt"] = read(runtime / "libc/musl/COPYRIGHT")
    if platform.system == "windows":
        notices["mingw-w64.txt"] = read(runtime / "libc/mingw/COPYING")
    return notices


def nanobind_notices() -> Notices:
    nanobind = distribution("nanobind")
    (own,) = [file for file in nanobind.files or [] if file.match("*.dist-info/licenses/LICENSE")]
    # robin-map's is the comment that its header starts with.
    header = nanobind.locate_file("nanobind/ext/robin_map/include/tsl/robin_map.h").read_text()
    return {"nanobind.txt": own.read_text(), "robin-map.txt": "".join(header.partition("*/")[:2])}


def write_notices(notices: Notices, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in notices.items():
        (folder / name).write_text(text, encoding="utf-8")
