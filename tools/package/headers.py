"""The other projects whose headers the library is compiled with."""

from pathlib import Path

from backend import fetch_headers, folder_of

from tools.package.project import ROOT


def source_of(wrap: str) -> Path:
    fetch_headers()
    return folder_of(wrap)


def include_flags() -> list[str]:
    folders = [source_of("highway"), source_of("eigen"), source_of("dlpack") / "include"]
    return ["-I.", "-Icapi/include", *(f"-isystem{path.relative_to(ROOT)}" for path in folders)]
