"""The Java binding's jar, with a JNI library for each platform."""

import re
import shutil
import subprocess
from pathlib import Path

from tools.package import symbols, zig
from tools.package.headers import include_flags
from tools.package.notices import library_notices, write_notices
from tools.package.platforms import Platform
from tools.package.project import DIST, ROOT, VERSION, WORK, run
from tools.package.shared_library import link_shared

JAVA = ROOT / "bindings/java"


def jni_library(platform: Platform) -> Path:
    """NativeLibrary.java looks for this name."""
    return platform.folder / f"libgbtkit-jni-{platform.name}{platform.shared_suffix}"


def jni_flags() -> list[str]:
    """This machine's jni_md.h suits every platform, as they all have 64 bits."""
    settings = subprocess.getoutput("java -XshowSettings:properties -version")
    (home,) = re.findall(r"java\.home = (.*)", settings)
    return [f"-isystem{header.parent}" for header in Path(home).glob("include/**/jni*.h")]


def make_jni_library(platform: Platform, core: list[Path]) -> None:
    objects = zig.compile_all(platform, JAVA.glob("src/main/c/*.c"), *include_flags(), *jni_flags())
    names = {name.removeprefix("_") for name in symbols.defined(*objects)}
    exports = {name for name in names if name.startswith(("Java_", "JNI_"))}
    flags = ["-zdefs"] if platform.is_linux else []
    link_shared(platform, objects + core, exports, jni_library(platform), *flags)


def make_jar(platforms: list[Platform]) -> None:
    """Also its sources, Javadoc and POM."""
    work = WORK / "jar"
    shutil.rmtree(work, ignore_errors=True)
    for platform in platforms:
        write_notices(library_notices(platform), work / "native/licenses")
        shutil.copy(jni_library(platform), work / "native")
    run(
        *["mvn", "--batch-mode", "--quiet", f"--file={JAVA}/pom.xml", "-Dmaven.test.skip"],
        *[f"-Dgbtkit.native={work}/native", f"-Dgbtkit.target={work}/maven"],
        "-Denforcer.skipRules=requireFilesExist",  # This machine's library need not be there.
        *["package", "source:jar-no-fork", "javadoc:jar"],
    )
    for jar in work.glob("maven/gbtkit-*.jar"):
        shutil.copy(jar, DIST)
    shutil.copy(JAVA / "pom.xml", DIST / f"gbtkit-{VERSION}.pom")
