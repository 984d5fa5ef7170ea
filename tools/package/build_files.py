"""The files by which pkg-config and CMake find an unpacked C archive, wherever it is."""

import re
from pathlib import Path

from tools.package.platforms import Platform
from tools.package.project import PYPROJECT, ROOT, VERSION
from tools.package.static_library import system_flags


def write_pkg_config(platform: Platform, lib: Path) -> None:
    """capi/packaging/meson.build says why there are two files and a second folder."""
    (lib / "gbtkit-static").mkdir()
    (lib / "gbtkit-static/libgbtkit.a").symlink_to("../libgbtkit.a")
    files = {
        "gbtkit": [
            f"Description: {PYPROJECT['project']['description']}",
            f"Requires: gbtkit-link = {VERSION}",
            "Cflags: -I${includedir}",
            "Libs.private: -L${libdir}/gbtkit-static",
        ],
        "gbtkit-link": [
            "Description: Part of gbtkit: ask for that instead",
            "Libs: -L${libdir} -lgbtkit",
            f"Libs.private: {' '.join(system_flags(platform))}",
        ],
    }
    folders = ["prefix=${pcfiledir}/../..", "includedir=${prefix}/include", "libdir=${prefix}/lib"]
    (lib / "pkgconfig").mkdir()
    for name, fields in files.items():
        lines = [*folders, "", f"Name: {name}", f"Version: {VERSION}", *fields, ""]
        (lib / f"pkgconfig/{name}.pc").write_text("\n".join(lines))


def write_cmake(lib: Path, shared: Path) -> None:
    values = {
        "VERSION": VERSION,
        "MAJOR_VERSION": VERSION.partition(".")[0],
        "INCLUDE_FOLDER": "../../../include",
        "SHARED_NAME": shared.relative_to(lib, walk_up=True).as_posix(),
        "STATIC_NAME": "libgbtkit.a",
        "CXX_RUNTIME": "",
    }
    folder = lib / "cmake/gbtkit"
    folder.mkdir(parents=True)
    for template in ROOT.glob("capi/packaging/*.cmake.in"):
        text = re.sub(r"@(\w+)@", lambda match: values[match[1]], template.read_text())
        (folder / template.stem).write_text(text)
