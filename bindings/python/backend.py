"""The package's build backend: meson-python, and the headers that the library is compiled with.

The headers go in subprojects/, where Meson would download them from GitHub and GitLab. With
micromamba, mamba or conda on the PATH they come from conda-forge instead. An sdist carries them.
"""

import configparser
import io
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import mesonpy
from pyproject_metadata import StandardMetadata

ROOT = Path(__file__).resolve().parents[2]
SUBPROJECTS = ROOT / "subprojects"

# For each wrap: conda-forge's package, its folder of headers, and that folder's place in the wrap.
HEADERS = {
    "highway": ("libhwy", "include/hwy", "hwy"),
    "eigen": ("eigen", "include/eigen3/Eigen", "Eigen"),
    "dlpack": ("dlpack", "include/dlpack", "include/dlpack"),
}

get_requires_for_build_wheel = mesonpy.get_requires_for_build_wheel


def folder_of(wrap: str) -> Path:
    """Its name ends with the version."""
    parser = configparser.ConfigParser()
    parser.read(SUBPROJECTS / f"{wrap}.wrap")
    return SUBPROJECTS / parser["wrap-file"]["directory"]


def fetch_headers() -> None:
    """Fills the folders that are absent, each with its licence."""
    wraps = [wrap for wrap in HEADERS if not folder_of(wrap).exists()]
    if not wraps:
        return
    conda = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
    if conda is None:
        raise FileNotFoundError("none of micromamba, mamba and conda is on the PATH")
    specs = [f"{HEADERS[wrap][0]}={folder_of(wrap).name.rpartition('-')[2]}" for wrap in wraps]
    with tempfile.TemporaryDirectory(dir=SUBPROJECTS) as work:
        prefix = Path(work, "environment")
        options = ["--quiet", "--yes", "--no-deps", "--override-channels", "--channel=conda-forge"]
        subprocess.run([conda, "create", *options, "--prefix", prefix, *specs], check=True)
        for wrap in wraps:
            package, source, destination = HEADERS[wrap]
            (record,) = prefix.glob(f"conda-meta/{package}-*.json")
            unpacked = Path(json.loads(record.read_bytes())["extracted_package_dir"])
            draft = Path(work, wrap)
            shutil.copytree(SUBPROJECTS / "packagefiles" / wrap, draft)
            shutil.copytree(unpacked / "info/licenses", draft, dirs_exist_ok=True)
            shutil.copytree(prefix / source, draft / destination)
            draft.rename(folder_of(wrap))


def build_wheel(*arguments: Any, **options: Any) -> str:
    try:
        fetch_headers()
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"Meson must find or download the headers: {error}", file=sys.stderr)
    return str(mesonpy.build_wheel(*arguments, **options))


def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """The files that git tracks, as they are now. It is also the source archive of the C library."""
    fetch_headers()
    tracked = subprocess.check_output(["git", "-C", ROOT, "ls-files", "-z"], text=True)
    paths = [*tracked.split("\0")[:-1], *(f"subprojects/{folder_of(w).name}" for w in HEADERS)]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    metadata = StandardMetadata.from_pyproject(project, ROOT)
    name = f"{metadata.name}-{metadata.version}"

    with tarfile.open(Path(sdist_directory, f"{name}.tar.gz"), "w:gz") as archive:
        for path in paths:
            archive.add(ROOT / path, f"{name}/{path}", filter=anonymous)
        text = bytes(metadata.as_rfc822())
        entry = archive.gettarinfo(ROOT / "pyproject.toml", f"{name}/PKG-INFO")
        entry.size = len(text)
        archive.addfile(anonymous(entry), io.BytesIO(text))
    return f"{name}.tar.gz"
