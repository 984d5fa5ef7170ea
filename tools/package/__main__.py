"""Builds the C archives, the wheels, the sdist, the jar and the Go modules in dist/."""

import argparse

from backend import build_sdist

from tools.package.c_archive import make_c_archive
from tools.package.core import compile_core
from tools.package.go_module import make_go_modules
from tools.package.jar import make_jar, make_jni_library
from tools.package.platforms import PLATFORMS, native_name
from tools.package.project import BUILT_PLATFORMS, DIST
from tools.package.wheels import make_wheel

parser = argparse.ArgumentParser(prog="./dev package", description=__doc__)
parser.add_argument("platforms", nargs="*", choices=[*PLATFORMS, "native"], help="default: all")
names = [native_name() if name == "native" else name for name in parser.parse_args().platforms]
platforms = [platform for name, platform in PLATFORMS.items() if name in names or not names]

DIST.mkdir(exist_ok=True)
for platform in platforms:
    print(f"Building for {platform.name}", flush=True)
    core = compile_core(platform)
    make_c_archive(platform, core)
    make_jni_library(platform, core)
    make_wheel(platform, core)
make_jar(platforms)
make_go_modules(platforms)
build_sdist(str(DIST))
BUILT_PLATFORMS.write_text("".join(f"{platform.name}\n" for platform in platforms))
