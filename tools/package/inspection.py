"""Checks what a shared library exports and needs, without running it."""

import hashlib
import re
import struct
from pathlib import Path

from tools.package import symbols
from tools.package.platforms import OLDEST_GLIBC, Platform
from tools.package.project import run

SYSTEM_LIBRARIES = {
    "linux": r"lib(c|m|dl|pthread)\.so\.\d|ld-linux-[\w-]+\.so\.\d",
    "linux-musl": r"libc\.so",
    "macos": r"/usr/lib/libSystem\.B\.dylib",
    "windows": r"(?i)(api-ms-win-crt-[\w-]+|kernel32|python3)\.dll",
}


def found(pattern: str, *command: str | Path) -> set[str]:
    return set(re.findall(pattern, run(*command), re.MULTILINE))


def exports_of(platform: Platform, library: Path) -> set[str]:
    if platform.system == "windows":
        # nanobind exports the vtables of its exceptions, which in a DLL can clash with nothing.
        return found(r"Name: (?!_ZTVN8nanobind)(\S+)$", "llvm-readobj", "--coff-exports", library)
    if platform.system == "macos":
        return found(r"^0x\w+ +_(\S+)", "llvm-objdump", "--macho", "--exports-trie", library)
    return symbols.listed([library], "--dynamic", "--defined-only")


def imports_of(platform: Platform, library: Path) -> set[str]:
    if platform.system == "windows":
        return found(r"Symbol: (\S+)", "llvm-readobj", "--coff-imports", library)
    if platform.system == "macos":
        return found(r"^_(\S+)", "llvm-nm", "--just-symbol-name", "--undefined-only", library)
    return symbols.listed([library], "--dynamic", "--undefined-only")


def is_signed(image: bytes, offset: int) -> bool:
    """Whether the ad hoc signature at that offset of a Mach-O file has the hash of each page."""
    (directory,) = struct.unpack_from(">I", image, offset + 16)
    directory += offset
    magic, _, _, _, hashes, _, _, pages, end = struct.unpack_from(">9I", image, directory)
    size = 1 << image[directory + 39]
    wanted = [
        hashlib.sha256(image[at : min(at + size, end)]).digest() for at in range(0, end, size)
    ]
    stored = image[directory + hashes :][: 32 * pages]
    return magic == 0xFADE0C02 and end == offset and stored == b"".join(wanted)


def check_shared(platform: Platform, library: Path, exports: set[str]) -> None:
    def require(condition: bool, fault: str) -> None:
        if not condition:
            raise SystemExit(f"package: {library} {fault}")

    differences = exports_of(platform, library) ^ exports
    require(not differences, f"lacks or should not export {sorted(differences)}")

    needed = found(r"^  (\S+)$", "llvm-readobj", "--needed-libs", library)
    others = {name for name in needed if not re.fullmatch(SYSTEM_LIBRARIES[platform.system], name)}
    require(not others - {f"@rpath/{library.name}"}, f"needs {sorted(others)}")

    imports = imports_of(platform, library)
    require("memcpy" in {name.partition("@")[0] for name in imports}, "has a memcpy of its own")
    versions = re.findall(r"@GLIBC_2\.(\d+)", " ".join(imports))
    newest = max(map(int, versions), default=0)
    require(newest <= int(OLDEST_GLIBC.removeprefix("2.")), f"needs glibc 2.{newest}")

    if platform.name == "macos-aarch64":
        signature = r"LC_CODE_SIGNATURE\s+cmdsize \d+\s+dataoff (\d+)"
        offsets = found(signature, "llvm-objdump", "--macho", "--private-headers", library)
        image = library.read_bytes()
        require(any(is_signed(image, int(at)) for at in offsets), "has no valid signature")
