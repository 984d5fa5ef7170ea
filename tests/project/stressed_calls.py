"""stressed_calls.py ROOT: checks that a fuzzer or a failed allocation reaches each call of the C API.

It reads the sources. A helper in tests/support counts once something that counts has named it.
"""

import re
import sys
from pathlib import Path

STRESS_TESTS = ["tests/fuzz/*.cc", "tests/fuzz/*.h", "tests/reliability/out_of_memory_test.cc"]
# A call that takes nothing cannot be given anything wrong.
CALL = re.compile(r"^GBT_API [^(]*?(\w+)\((?!void\))", re.MULTILINE)
# What a paragraph of a header defines: a function, an alias or a class.
DEFINED = re.compile(r"^(?:using|struct|class) (\w+)|^(?!template)\w.*?(\w+)\(", re.MULTILINE)


def code_in(root: Path, *patterns: str) -> str:
    texts = [path.read_text(encoding="utf-8") for name in patterns for path in root.glob(name)]
    return re.sub(r"//.*", "", "\n\n".join(texts))


def words_in(code: str) -> set[str]:
    return set(re.findall(r"\w+", code))


def reached_names(root: Path) -> set[str]:
    helpers = [
        ({kind or function for kind, function in DEFINED.findall(paragraph)}, words_in(paragraph))
        for paragraph in code_in(root, "tests/support/*.h").split("\n\n")
    ]
    reached = words_in(code_in(root, *STRESS_TESTS))
    while more := {word for names, words in helpers if names & reached for word in words} - reached:
        reached |= more
    return reached


def main(root: Path) -> None:
    calls = set(CALL.findall(code_in(root, "capi/include/gbtkit/*.h")))
    if not calls:
        sys.exit(f"{root} has no headers")
    if unreached := calls - reached_names(root):
        sys.exit("no fuzzer or failed allocation reaches " + ", ".join(sorted(unreached)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
