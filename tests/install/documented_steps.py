"""Installs gbtkit as the docs say, from the packages in dist/ and from a git URL, and uses it.

A step is the `sh` fence that follows `<!-- install: NAME -->` on a page in docs/.
"""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = tempfile.TemporaryDirectory(prefix="gbtkit-install-")

QUICKSTART_PRINTS = "0 0\n1 3\n0 1\n3 2\n"
PYTHON_PRINTS = "[[0, 0], [1, 3], [0, 1], [3, 2]]\n"
RUST_PRINTS = "[0, 0, 1, 3, 0, 1, 3, 2]\n"


def step(page: str, name: str) -> str:
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    (code,) = re.findall(rf"<!-- install: {name} -->\n```sh\n(.*?)```", text, re.DOTALL)
    return str(code)


def new_folder(*examples: str) -> Path:
    """A folder outside the checkout that holds only these files of it."""
    folder = Path(tempfile.mkdtemp(dir=WORK.name))
    for example in examples:
        shutil.copy(ROOT / example, folder)
    return folder


def run(script: str, folder: Path, **variables: object) -> str:
    environment = {name: value for name, value in os.environ.items() if "GBTKIT" not in name}
    environment["DIST"] = str(ROOT / "dist")
    environment |= {name: str(value) for name, value in variables.items()}
    command = ["bash", "-euo", "pipefail", "-c", script]
    result = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        raise AssertionError(f"{script}failed:\n{result.stdout}{result.stderr}")
    return result.stdout


@cache
def git_url() -> str:
    """A repository of the source archive, which is thus tested too."""
    folder = new_folder()
    run(step("install", "source"), folder)
    for headers in folder.glob("gbtkit/subprojects/*-*/"):
        shutil.rmtree(headers)  # The archive carries these, and the repository does not.
    identity = "-c user.name=test -c user.email=test@gbtkit.invalid -c commit.gpgsign=false"
    run(f"git init && git add --force . && git {identity} commit -m Source", folder / "gbtkit")
    return (folder / "gbtkit").as_uri()


@cache
def installed_prefix(route: str) -> Path:
    prefix = new_folder() / "prefix"
    script = step("install", route) + (step("install", "build") if route == "git" else "")
    folder = new_folder()
    run(script, folder, PREFIX=prefix, GBTKIT_GIT=git_url())
    shutil.rmtree(folder)  # What is installed must not lean on it.
    return prefix


class FromPackages(unittest.TestCase):
    route = "package"

    def with_library(self, script: str, folder: Path, **variables: object) -> str:
        script = step("install", "environment") + script
        prefix = installed_prefix(self.route)
        return run(script, folder, PREFIX=prefix, GBTKIT_GIT=git_url(), **variables)

    def check_c(self, tool: str, *build_files: str) -> None:
        folder = new_folder("examples/quickstart.c", *build_files)
        self.with_library(step("install", tool), folder)
        self.assertEqual(self.with_library("build/quickstart", folder), QUICKSTART_PRINTS)
        self.assertEqual(run("build/quickstart-static", folder), QUICKSTART_PRINTS)
        shared = self.with_library("ldd build/quickstart", folder)
        self.assertIn(str(installed_prefix(self.route)), shared)
        self.assertNotRegex(shared, "libhwy|libgomp")
        self.assertNotRegex(run("ldd build/quickstart-static", folder), "libgbtkit|libhwy|libgomp")

    def test_cc(self) -> None:
        self.check_c("cc")

    def test_cmake(self) -> None:
        self.check_c("cmake", "examples/with-cmake/CMakeLists.txt")

    def test_meson(self) -> None:
        self.check_c("meson", "examples/with-meson/meson.build")

    def test_go(self) -> None:
        folder = new_folder("examples/go/main.go")
        # conda-forge's Go defaults to no cgo, and to a compiler that it lacks.
        printed = self.with_library(step("go", self.route), folder, CGO_ENABLED=1, CC="cc")
        self.assertEqual(printed, "[0 0 1 3 0 1 3 2]\n")

    def test_java(self) -> None:
        folder = new_folder("examples/java/Buckets.java")
        printed = run(step("java", self.route), folder, GBTKIT_GIT=git_url())
        self.assertIn("[0, 0, 1, 3, 0, 1, 3, 2]", printed)

    def check_python(self, route: str) -> None:
        folder = new_folder("examples/python/buckets.py")
        script = "python3 -m venv venv && . venv/bin/activate\n" + step("python", route)
        run(script, folder, GBTKIT_GIT=git_url())
        self.assertEqual(run("venv/bin/python -I buckets.py", folder), PYTHON_PRINTS)
        installed = run("venv/bin/pip freeze", folder).splitlines()
        self.assertEqual([re.split("[= ]", line)[0] for line in installed], ["gbtkit", "numpy"])

    def test_python(self) -> None:
        self.check_python(self.route)

    def test_rust_builds_the_library(self) -> None:
        folder = new_folder("examples/rust/buckets.rs")
        printed = run(
            step("rust", self.route), folder, GBTKIT_GIT=git_url(), GBTKIT_NO_PKG_CONFIG=1
        )
        self.assertEqual(printed, RUST_PRINTS)
        self.assertNotEqual(list(folder.rglob("libgbtkit.a")), [])

    def test_rust_finds_the_library(self) -> None:
        folder = new_folder("examples/rust/buckets.rs")
        self.assertEqual(self.with_library(step("rust", self.route), folder), RUST_PRINTS)
        self.assertEqual(list(folder.rglob("libgbtkit.a")), [])


class FromGit(FromPackages):
    route = "git"

    def test_python_from_the_sdist(self) -> None:
        """It is here because it compiles the library, as this class's other tests do."""
        self.check_python("sdist")


if __name__ == "__main__":
    with WORK:
        unittest.main(verbosity=2)
