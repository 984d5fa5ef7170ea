"""shared_library.py LIBRARY HEADERS [UNBUILT_HEADER...]: checks what the library brings into a process."""

import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

LIBRARY, HEADERS, *UNBUILT = sys.argv[1:]


def output(*command: str) -> str:
    return subprocess.check_output([*command, LIBRARY], text=True)


class SharedLibrary(unittest.TestCase):
    maxDiff = None

    def test_exports_what_the_headers_declare(self) -> None:
        paths = [path for path in Path(HEADERS).glob("*.h") if path.name not in UNBUILT]
        headers = "".join(path.read_text() for path in paths)
        declared = set(re.findall(r"^GBT_API [^(]*?(\w+)\(", headers, re.MULTILINE))
        symbols = output("nm", "--dynamic", "--defined-only").splitlines()
        exported = {line.split()[-1] for line in symbols}
        self.assertIn("gbt_version", declared)
        self.assertEqual(exported, declared)
        self.assertEqual({name for name in declared if not re.match("gbt_|tensor_", name)}, set())

    def test_has_no_static_constructors(self) -> None:
        symbols = output("nm")
        self.assertIn("gbt_version", symbols)
        self.assertEqual(re.findall(r"_GLOBAL__(?:sub_)?I_\S+", symbols), [])

    def test_initializes_no_statics_under_a_lock(self) -> None:
        # A child that was forked meanwhile would wait for that lock for ever.
        self.assertNotIn("__cxa_guard_acquire", output("nm", "--dynamic"))

    def test_needs_only_the_compiler_runtime(self) -> None:
        dynamic = output("readelf", "--dynamic")
        needed = set(re.findall(r"\(NEEDED\).*\[(.+?)\.so", dynamic))
        self.assertIn("libc", needed)
        runtime = r"lib(c|m|dl|pthread|gcc_s|stdc\+\+|c\+\+(abi)?|unwind|(a|t|ub)san)$|ld-"
        self.assertEqual({name for name in needed if not re.match(runtime, name)}, set())
        self.assertNotRegex(dynamic, r"\((RPATH|RUNPATH)\)")


if __name__ == "__main__":
    if sys.platform != "linux" or not (shutil.which("nm") and shutil.which("readelf")):
        print("needs Linux, nm and readelf")
        sys.exit(77)
    unittest.main(argv=sys.argv[:1])
