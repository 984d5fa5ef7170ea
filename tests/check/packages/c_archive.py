"""Checks both libraries of a C archive, as unpacked from dist/."""

import shutil
import tempfile
from pathlib import Path

from packages.machines import BUILD, CASES, run_on
from tools.package import zig
from tools.package.platforms import Platform
from tools.package.project import DIST, ROOT, VERSION, run
from tools.package.static_library import system_flags

PROGRAMS = {
    "conformance": [*ROOT.glob("tests/conformance/*.cc")],
    "save_samples": [
        ROOT / "tests/reliability/save_samples.cc",
        ROOT / "tests/reliability/samples.cc",
        ROOT / "tests/support/text.cc",
    ],
}


def unpack(platform: Platform, work: Path) -> Path:
    name = f"gbtkit-{VERSION}-{platform.name}"
    (archive,) = DIST.glob(f"{name}.*")
    shutil.unpack_archive(archive, work)
    return work / name


def link_flags(platform: Platform, prefix: Path) -> dict[str, list[str]]:
    """For each kind of library that can run here."""
    static = [f"{prefix}/lib/libgbtkit.a", *system_flags(platform)]
    if platform.system == "windows":
        return {"shared": [f"{prefix}/lib/gbtkit.lib"], "static": static}
    if platform.name == "linux-musl-aarch64":  # There is no loader for it at hand.
        return {"static": static}
    shared = [f"{prefix}/lib/libgbtkit.so", f"-Wl,-rpath,{prefix}/lib"]
    # Otherwise Zig would first compile all of musl.
    return {"shared": shared, "static": static + ["-dynamic"] * (platform.system == "linux-musl")}


def check_libraries(platform: Platform, prefix: Path) -> None:
    """The programs have a libc++ of their own, which the library's must not clash with."""
    json = run("pkg-config", "--variable=includedir", "nlohmann_json").strip()
    # Tests spend longer in the compiler than running.
    flags = ["-I.", "-Icapi/include", f"-idirafter{json}", "-Xclang", "-O0", "-w"]
    objects = {name: zig.compile_all(platform, files, *flags) for name, files in PROGRAMS.items()}
    expected = prefix / "expected"
    run(BUILD / "tests/reliability/save_samples", expected / "small", expected / "large")

    for kind, libraries in link_flags(platform, prefix).items():
        programs = {name: prefix / f"bin/{name}-{kind}.exe" for name in PROGRAMS}
        for name, program in programs.items():
            program.parent.mkdir(exist_ok=True)
            run(
                "zig", "c++", *zig.target_flags(platform), *objects[name], *libraries, "-o", program
            )
        # A program fails if it is not on the target that it is asked for.
        for target in ["avx2", "portable"] if platform.cpu == "x86_64" else ["neon"]:
            run_on(platform, programs["conformance"], *CASES, GBTKIT_SIMD=target)
            with tempfile.TemporaryDirectory() as saved:
                folders = [f"{saved}/small", f"{saved}/large"]
                run_on(platform, programs["save_samples"], *folders, GBTKIT_SIMD=target)
                run("diff", "--recursive", "--brief", expected, saved)


def check_system_compilers(platform: Platform, prefix: Path) -> None:
    """This machine's C compilers link the static library as pkg-config says to."""
    pkg_config = ["env", f"PKG_CONFIG_PATH={prefix}/lib/pkgconfig", "pkg-config", "--static"]
    flags = run(*pkg_config, "--cflags", "--libs", "gbtkit").split()
    for compiler in ["gcc", "clang"]:
        program = prefix / f"bin/quickstart-{compiler}"
        run(compiler, "examples/quickstart.c", *flags, "-o", program)
        run_on(platform, program)


def check_msvc_program(platform: Platform, prefix: Path) -> None:
    (kernel,) = [file for file in zig.runtime_files(platform) if file.name == "kernel32.lib"]
    for language in ["TC", "TP"]:
        program = prefix / f"bin/msvc-{language}.exe"
        compiled = program.with_suffix(".obj")
        run(
            *["clang-cl", "--target=x86_64-pc-windows-msvc", f"/{language}", "/W4", "/WX", "/GS-"],
            *["/O2", "/clang:-ffreestanding", f"/I{prefix}/include", f"/Fo{compiled}"],
            *["/c", "tests/check/packages/msvc_program.c"],
        )
        run(
            *["lld-link", "/nodefaultlib", "/entry:Start", "/subsystem:console"],
            *[f"/out:{program}", str(compiled), f"{prefix}/lib/gbtkit.lib", str(kernel)],
        )
        run_on(platform, program)


def check_c_archive(platform: Platform, work: Path) -> None:
    prefix = unpack(platform, work)
    check_libraries(platform, prefix)
    if platform.name == "linux-x86_64":
        check_system_compilers(platform, prefix)
        # It unloads the library, and then forks.
        process_test = BUILD / "tests/reliability/process_test"
        run_on(platform, process_test, "--minimal", GBTKIT_LIBRARY=f"{prefix}/lib/libgbtkit.so")
    if platform.system == "windows":
        check_msvc_program(platform, prefix)
