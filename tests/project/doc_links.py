"""doc_links.py ROOT: checks that each link in the docs leads to a file, and to a heading if it names one."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from doc_samples import pages_in

FENCE = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)
CODE = re.compile(r"`[^`]*`")
LINK = re.compile(r"\]\(([^)]*)\)")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)


def prose_of(page: Path) -> str:
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors_in(page: Path) -> set[str]:
    """As GitHub names them: no punctuation, dashes for spaces, and a number after a repeat."""
    titles = HEADING.findall(prose_of(page))
    names = Counter(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)
    return {f"{name}-{i}" if i else name for name, count in names.items() for i in range(count)}


def faults(page: Path) -> Iterator[str]:
    for link in LINK.findall(CODE.sub("", prose_of(page))):
        url = urlsplit(link)
        if url.scheme:
            continue
        target = page.parent / unquote(url.path) if url.path else page
        if not target.exists():
            yield f"{page}: {link} leads to no file"
        elif url.fragment and unquote(url.fragment) not in anchors_in(target):
            yield f"{page}: {link} leads to no heading"


if __name__ == "__main__":
    if found := [fault for page in pages_in(Path(sys.argv[1])) for fault in faults(page)]:
        sys.exit("\n".join(found))
