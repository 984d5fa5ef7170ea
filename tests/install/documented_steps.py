"""Installs gbtkit as the docs say, from the packages in dist/ and from a git URL, and uses it.

A step is the `sh` fence that follows `<!-- install: NAME -->` on a page in docs/.
"""

import os
import platform
import re
import shlex
import shutil
import subprocess
import tarfile
import tempfile
import unittest
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from zipfile import ZipFile

ROOT = Path(__file__).resolve().parents[2]
DIST = ROOT / "dist"
WORK = tempfile.TemporaryDirectory(prefix="gbtkit-install-")

IDS = [0, 0, 1, 3, 0, 1, 3, 2]  # What each language's example prints.
# What a user of the packages need not have, unless a step says so.
BUILD_TOOLS = re.compile(r"meson|ninja|cmake|pkg-?conf|conda|mamba|zig|\+\+")
SEARCH_PATHS = re.compile(r"GBTKIT|PKG_CONFIG|LIBRARY_PATH|CPATH|PYTHONPATH|^CXX$")
# conda-forge's Go defaults to no cgo, and to a compiler that it lacks.
CGO = {"CGO_ENABLED": 1, "CC": "cc"}

# For each kind of package, the projects in it, and some words of each one's licence.
HEADERS = {"highway": b"Apache License", "eigen": b"Mozilla Public", "dlpack": b"Apache License"}
COMPILED = HEADERS | {"libcxx": b"LLVM Exceptions"}
NOTICES = {
    r"gbtkit-[\d.]+\.crate": HEADERS,
    r"gbtkit-[\d.]+\.tar\.gz": HEADERS,
    r"gbtkit-[\d.]+-.*\.(tar\.gz|zip)": COMPILED,
    r"gbtkit-[\d.]+\.jar": COMPILED,
    r"go/.*/gbtkit/@v/.*\.zip": COMPILED,
    r".*\.whl": COMPILED | {"nanobind": b"Redistribution", "robin-map": b"MIT License"},
}


def step(page: str, name: str) -> str:
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    (code,) = re.findall(rf"<!-- install: {name} -->\n```sh\n(.*?)```", text, re.DOTALL)
    return str(code)


def new_folder(*examples: str) -> Path:
    """A folder outside the checkout that holds only these files, or these folders' contents."""
    folder = Path(tempfile.mkdtemp(dir=WORK.name))
    for example in examples:
        if (path := ROOT / "examples" / example).is_dir():
            shutil.copytree(path, folder, dirs_exist_ok=True)
        else:
            shutil.copy(path, folder)
    return folder


@cache
def path_with(*tools: str) -> Path:
    """A folder to be the PATH. It has every program of this one, but only these build tools."""
    folder = new_folder()
    entries = reversed(os.get_exec_path())  # The first program of a name is the one that stays.
    programs = {path.name: path for entry in entries for path in Path(entry).absolute().glob("*")}
    for name, program in programs.items():
        if name in tools or not BUILD_TOOLS.search(name):
            # Not a link, as some programs look for their files beside the path that ran them.
            (folder / name).write_text(f'#!/bin/sh\nexec {shlex.quote(str(program))} "$@"\n')
            (folder / name).chmod(0o755)
    return folder


def run(script: str, folder: Path, **variables: object) -> str:
    environment = {name: text for name, text in os.environ.items() if not SEARCH_PATHS.search(name)}
    defaults = {"DIST": DIST, "PATH": path_with()}
    environment |= {name: str(value) for name, value in (defaults | variables).items()}
    command = ["bash", "-euo", "pipefail", "-c", script]
    result = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        raise AssertionError(f"{script}\nfailed:\n{result.stdout}{result.stderr}")
    return result.stdout


@cache
def from_git() -> dict[str, object]:
    """The variables of a build from source. Its repository is made from the source archive, which
    is thus tested too."""
    folder = new_folder()
    run(step("install", "source"), folder)
    for headers in folder.glob("gbtkit/subprojects/*-*/"):
        shutil.rmtree(headers)  # The archive carries these, and the repository does not.
    identity = "-c user.name=test -c user.email=test@gbtkit.invalid -c commit.gpgsign=false"
    run(f"git init && git add --force . && git {identity} commit -m Source", folder / "gbtkit")
    tools = {name: os.environ.get(name, "") for name in ["PATH", "PKG_CONFIG_PATH"]}
    return {"GBTKIT_GIT": (folder / "gbtkit").as_uri(), **tools}


@cache
def installed_prefix(route: str) -> Path:
    prefix, folder = new_folder() / "prefix", new_folder()
    if route == "git":
        run(step("install", "git") + step("install", "build"), folder, PREFIX=prefix, **from_git())
    else:
        run(step("install", "archive"), folder, PREFIX=prefix)
    shutil.rmtree(folder)  # What is installed must not lean on it.
    return prefix


@cache
def with_jars() -> dict[str, object]:
    """Installs the jars in a local repository, which leaves the user's as it was, and returns the
    variables that name it."""
    option = f"-Dmaven.repo.local={new_folder()}"
    plugins = f"-Dmaven.repo.local.tail={Path.home()}/.m2/repository"
    variables: dict[str, object] = {
        "MAVEN_ARGS": f"--batch-mode --quiet {option} {plugins}",
        "GRADLE_OPTS": f"{option} -Dorg.gradle.daemon=false",
        "GRADLE_USER_HOME": new_folder(),
    }
    run(step("install", "jars"), new_folder(), **variables)
    return variables


def with_python(script: str, folder: Path, **variables: object) -> str:
    """Runs the script in the folder's virtual environment."""
    activate = "[[ -d venv ]] || python3 -m venv venv\n. venv/bin/activate\n"
    return run(activate + script, folder, **variables)


def with_go(script: str, folder: Path, **variables: object) -> str:
    """Go's own cache of modules would keep an earlier build of this version."""
    modules = {"GOMODCACHE": Path(WORK.name, "go"), "GOFLAGS": "-modcacherw -trimpath"}
    return run(script, folder, **(CGO | modules | variables))


def licences_in(package: Path) -> Iterator[tuple[str, bytes]]:
    is_licence = re.compile("license|copying", re.IGNORECASE).search
    if package.suffix in {".gz", ".crate"}:
        with tarfile.open(package) as tar:
            for entry in tar:
                if is_licence(entry.name) and (file := tar.extractfile(entry)):
                    yield entry.name, file.read()
    else:
        with ZipFile(package) as archive:
            for name in filter(is_licence, archive.namelist()):
                yield name, archive.read(name)


class Steps(unittest.TestCase):
    """What both routes do with an installed C library, and with Python."""

    route: str

    def check_ids(self, printed: str) -> None:
        self.assertEqual([int(number) for number in re.findall(r"\d+", printed)], IDS, printed)

    def with_library(self, script: str, folder: Path, *tools: str, **variables: object) -> str:
        usual = {"PREFIX": installed_prefix(self.route), "PATH": path_with("pkg-config", *tools)}
        return run(step("install", "environment") + script, folder, **(usual | variables))

    def check_c(self, name: str, example: str, *tools: str) -> None:
        folder = new_folder(example)
        self.with_library(step("install", name), folder, *tools)
        self.check_ids(self.with_library("build/quickstart", folder))
        self.check_ids(run("build/quickstart-static", folder))
        shared = self.with_library("ldd build/quickstart", folder)
        self.assertIn(str(installed_prefix(self.route)), shared)
        self.assertNotRegex(shared, "libhwy|libgomp")
        self.assertNotRegex(run("ldd build/quickstart-static", folder), "libgbtkit|libhwy|libgomp")

    def check_python(self, script: str, **variables: object) -> None:
        folder = new_folder("python/buckets.py")
        with_python(script, folder, **variables)
        self.check_ids(with_python("python -I buckets.py", folder))
        installed = with_python("pip freeze", folder).splitlines()
        self.assertEqual([re.split("[= ]", line)[0] for line in installed], ["gbtkit", "numpy"])

    def test_cc(self) -> None:
        self.check_c("cc", "quickstart.c")

    def test_cmake(self) -> None:
        self.check_c("cmake", "with-cmake", "cmake")

    def test_meson(self) -> None:
        self.check_c("meson", "with-meson", "meson", "ninja")

    def test_rust_finds_the_library(self) -> None:
        for variables in [{}, {"GBTKIT_DYNAMIC": 1}]:
            folder = new_folder("rust/buckets.rs")
            self.check_ids(self.with_library(step("install", "rust"), folder, **variables))
            needed = run("ldd buckets/target/debug/buckets", folder)
            self.assertEqual("libgbtkit" in needed, bool(variables))

    def test_go_from_a_checkout(self) -> None:
        folder = new_folder("go/main.go")
        self.check_ids(self.with_library(step("go", "git"), folder, **CGO, **from_git()))


class FromPackages(Steps):
    route = "package"

    def test_java(self) -> None:
        self.check_ids(run(step("install", "java"), new_folder("java/Buckets.java")))

    def test_maven(self) -> None:
        folder = new_folder("with-maven")
        run("mvn compile dependency:copy-dependencies", folder, **with_jars())
        self.check_ids(run("java -cp 'target/classes:target/dependency/*' Buckets", folder))

    def test_maven_finds_the_spark_stages(self) -> None:
        folder = new_folder("with-maven")
        pom = folder / "pom.xml"
        pom.write_text(pom.read_text().replace(">gbtkit<", ">gbtkit-spark<"))
        run("mvn dependency:copy-dependencies", folder, **with_jars())
        jars = {jar.name.rpartition("-")[0] for jar in folder.glob("target/dependency/*")}
        self.assertEqual(jars, {"gbtkit", "gbtkit-spark"})

    def test_gradle(self) -> None:
        self.check_ids(
            run("gradle --quiet --offline run", new_folder("with-gradle"), **with_jars())
        )

    def test_spark(self) -> None:
        folder = new_folder("spark/job.py")
        with_python(step("install", "python"), folder)
        spark = run(
            "python3 -c 'import pyspark; print(*pyspark.__path__)'", folder, PATH=os.environ["PATH"]
        ).strip()
        script = step("install", "spark")
        self.check_ids(with_python(script, folder, SPARK_HOME=spark, SPARK_LOCAL_IP="127.0.0.1"))

    def test_python(self) -> None:
        self.check_python(step("install", "python"))

    def test_go(self) -> None:
        folder = new_folder("go/main.go")
        self.check_ids(with_go(step("install", "go"), folder))
        self.assertNotIn("replace", (folder / "go.mod").read_text())
        self.check_ids(with_go("go mod vendor && go run .", folder, GOPROXY="off"))
        self.assertNotEqual(list(folder.glob("vendor/**/licenses/highway.txt")), [])

    def test_go_on_musl(self) -> None:
        """Zig stands in for Alpine's GCC, which adds the unwinder by itself. It needs musl's loader."""
        musl = f"{shutil.which('zig')} cc -target {platform.machine()}-linux-musl -dynamic"
        script = step("install", "go")
        self.check_ids(
            with_go(script, new_folder("go/main.go"), CC=musl, CGO_LDFLAGS="-O2 -lunwind")
        )

    def test_gbtarrow_resolves(self) -> None:
        script = "go mod init buckets\n" + step("go", "gbtarrow")
        script += "go list -deps gbtkit.invalid/gbtkit/gbtarrow"
        self.assertIn(
            "gbtkit.invalid/gbtkit/internal/native", with_go(script, new_folder()).split()
        )

    def test_rust_compiles_the_library(self) -> None:
        """Cargo has no crate in its cache. Optimizing would only double the time."""
        cargo = {"CARGO_HOME": new_folder(), "CARGO_NET_OFFLINE": "true", "CXXFLAGS": "-O0"}
        folder = new_folder("rust/buckets.rs")
        self.check_ids(run(step("install", "rust"), folder, PATH=path_with("c++"), **cargo))

    def test_rust_names_a_compiler_that_is_too_old(self) -> None:
        old = {"PATH": path_with("c++"), "CXXFLAGS": "-std=c++20"}
        with self.assertRaisesRegex(AssertionError, "`c\\+\\+` is missing or too old"):
            run(step("install", "rust"), new_folder("rust/buckets.rs"), **old)

    def test_notices(self) -> None:
        packages = [path.relative_to(DIST).as_posix() for path in DIST.rglob("*")]
        for pattern, notices in NOTICES.items():
            matches = [package for package in packages if re.fullmatch(pattern, package)]
            self.assertNotEqual(matches, [], pattern)
            for package in matches:
                found = dict(licences_in(DIST / package))
                for project, words in notices.items():
                    texts = [text for name, text in found.items() if project in name]
                    self.assertIn(words, b"".join(texts), f"{package} lacks {project}'s licence")


class FromGit(Steps):
    route = "git"

    def test_java(self) -> None:
        printed = run(step("java", "git"), new_folder("java/Buckets.java"), **from_git())
        self.check_ids(printed.splitlines()[-1].rpartition("[")[2])

    def test_python(self) -> None:
        self.check_python(step("python", "git"), **from_git())

    def test_python_from_the_sdist(self) -> None:
        """It is here because it compiles the library, as this class's other tests do."""
        self.check_python(step("python", "sdist"), PATH=os.environ["PATH"])

    def test_rust(self) -> None:
        self.check_ids(run(step("rust", "git"), new_folder("rust/buckets.rs"), **from_git()))


del Steps  # It has no route of its own.

if __name__ == "__main__":
    with WORK:
        unittest.main(verbosity=2)
