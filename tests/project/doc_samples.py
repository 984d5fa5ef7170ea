"""doc_samples.py ROOT: checks that each code sample in the docs is an excerpt of a real file.

The line before the sample's fence is `<!-- from: path/to/file -->`. Indentation may differ.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

SAMPLE = re.compile(
    r"^(?:[ ]*<!-- from: (?P<source>\S+) -->\n)?"
    r"[ ]*```(?P<language>\S*)\n(?P<code>.*?)^[ ]*```$",
    re.MULTILINE | re.DOTALL,
)
NEED_A_SOURCE = {"c", "cpp", "c++", "go", "java", "python", "rust"}


def unindented(text: str) -> str:
    return "\n" + "".join(line.strip() + "\n" for line in text.splitlines())


def faults(root: Path, page: Path) -> Iterator[str]:
    text = page.read_text(encoding="utf-8")
    samples = list(SAMPLE.finditer(text))
    if text.count("<!-- from:") != sum(sample["source"] is not None for sample in samples):
        yield f"{page}: a `from:` comment is not on the line before a fence"
    for sample in samples:
        line = text.count("\n", 0, sample.start()) + 1
        if sample["source"] is None:
            if sample["language"] in NEED_A_SOURCE:
                yield f"{page}:{line}: the sample names no source file"
        elif not (source := root / sample["source"]).is_file():
            yield f"{page}:{line}: {source} does not exist"
        elif unindented(sample["code"]) not in unindented(source.read_text(encoding="utf-8")):
            yield f"{page}:{line}: the sample is not an excerpt of {source}"


def pages_in(root: Path) -> list[Path]:
    patterns = ["*.md", "bench/*.md", "docs/**/*.md", "bindings/*/*.md", "tests/*/*.md"]
    patterns += ["tools/**/*.md"]
    pages = [page for pattern in patterns for page in root.glob(pattern)]
    if not pages:
        sys.exit(f"{root} has no docs")
    return pages


def main(root: Path) -> None:
    if found := [fault for page in pages_in(root) for fault in faults(root, page)]:
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
