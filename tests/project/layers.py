"""layers.py ROOT: checks that includes point down the library's layers, and form no cycle."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# From the top down. Folders on one line may not include each other.
LAYERS = [
    ["capi"],
    ["core/resource"],
    ["core/drift", "core/export"],
    ["core/exact", "core/sketch"],
    ["core/categories"],
    ["core/accumulator"],
    ["core/buckets"],
    ["core/cuts"],
    ["core/table"],
    ["core/schema"],
    ["core/format"],
    ["core/tensor"],
    ["core/simd"],
    ["core/base"],
    ["capi/include/gbtkit"],
]
DEPTHS = {Path(folder): depth for depth, layer in enumerate(LAYERS) for folder in layer}
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]((?:core|capi|gbtkit)/[^">]+)', re.MULTILINE)


def includes_of(source: Path) -> set[Path]:
    names = INCLUDE.findall(source.read_text(encoding="utf-8"))
    return {Path("capi/include" if name.startswith("gbtkit/") else "", name) for name in names}


def faults(includes: dict[Path, set[Path]]) -> Iterator[str]:
    for source, headers in includes.items():
        if source.parent not in DEPTHS:
            yield f"{source} is in no layer"
            continue
        for header in headers:
            is_below = DEPTHS.get(header.parent, -1) > DEPTHS[source.parent]
            if header.parent != source.parent and not is_below:
                yield f"{source} includes {header}, which is not in a lower layer"

    try:
        TopologicalSorter(includes).prepare()
    except CycleError as cycle:
        yield "these include each other: " + ", ".join(map(str, cycle.args[1]))


def main(root: Path) -> None:
    patterns = ["capi/**/*.h", "capi/**/*.cc", "core/**/*.h", "core/**/*.cc"]
    sources = [source for pattern in patterns for source in root.glob(pattern)]
    if not sources:
        sys.exit(f"{root} has no sources")
    if found := list(faults({path.relative_to(root): includes_of(path) for path in sources})):
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
