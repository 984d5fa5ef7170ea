"""A platform's C archive: the headers, both libraries, and the notices."""

import shutil
import tarfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from backend import anonymous

from tools.package.build_files import write_cmake, write_pkg_config
from tools.package.headers import source_of
from tools.package.notices import library_notices, write_notices
from tools.package.platforms import Platform
from tools.package.project import DIST, ROOT, VERSION, public_functions
from tools.package.shared_library import link_shared
from tools.package.static_library import make_static


def make_shared(platform: Platform, core: list[Path], lib: Path) -> Path:
    major = VERSION.partition(".")[0]
    if platform.system == "windows":
        shared = platform.prefix / "bin/gbtkit.dll"
        link_shared(platform, core, public_functions(), shared, f"-implib:{lib}/gbtkit.lib")
        shutil.copy(lib / "gbtkit.lib", lib / "libgbtkit.dll.a")  # MinGW's name for it.
        return shared
    if platform.system == "macos":
        shared = lib / f"libgbtkit.{major}.dylib"
        link_shared(platform, core, public_functions(), shared, "-current_version", VERSION)
    else:
        shared = lib / f"libgbtkit.so.{major}"
        link_shared(platform, core, public_functions(), shared, f"-soname={shared.name}", "-zdefs")
    (lib / f"libgbtkit{platform.shared_suffix}").symlink_to(shared.name)
    return shared


def pack(platform: Platform) -> None:
    name = f"gbtkit-{VERSION}-{platform.name}"
    if platform.system == "windows":
        with ZipFile(DIST / f"{name}.zip", "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            for path in sorted(platform.prefix.rglob("*")):
                archive.write(path, name / path.relative_to(platform.prefix))
    else:
        with tarfile.open(DIST / f"{name}.tar.gz", "w:gz") as tar:
            tar.add(platform.prefix, name, filter=anonymous)


def make_c_archive(platform: Platform, core: list[Path]) -> None:
    prefix, lib = platform.prefix, platform.prefix / "lib"
    shutil.rmtree(prefix, ignore_errors=True)
    lib.mkdir(parents=True)
    shutil.copytree(ROOT / "capi/include", prefix / "include")
    shutil.copytree(source_of("dlpack") / "include/dlpack", prefix / "include/dlpack")
    make_static(platform, core, lib / "libgbtkit.a")
    write_cmake(lib, make_shared(platform, core, lib))
    write_pkg_config(platform, lib)
    write_notices(library_notices(platform), prefix / "licenses")
    pack(platform)
