"""sketches.py PROGRAM...: checks that each language loads and merges what the others save.

The first program is C's. Each takes:

  --sketch OUT FEATURES      Save a default sketch of the float32 rows, as text, on standard input.
  --merge OUT BUCKETS IN...  Merge the later sketches into the first, flush, save, and print each
                             feature's boundaries on a line.
"""

import random
import subprocess
import sys
import unittest
from array import array
from bisect import bisect_right
from pathlib import Path
from tempfile import TemporaryDirectory

PROGRAMS = sys.argv[1:]
ROWS = 20_000  # In a shard. Enough that a sketch must drop values.
FEATURES = 2
BUCKETS = 16


def shard(index: int) -> list[float]:
    """Shards differ, so that one that is left out moves the boundaries."""
    generator = random.Random(index)
    rows = ((generator.gauss(index, 1), generator.uniform(0, 10**index)) for _ in range(ROWS))
    return array("f", [value for row in rows for value in row]).tolist()


def run(program: str, *arguments: object, text: str = "") -> str:
    return subprocess.check_output([program, *map(str, arguments)], input=text, text=True)


def sketch(program: str, out: Path, values: list[float]) -> bytes:
    run(program, "--sketch", out, FEATURES, text=" ".join(map(repr, values)))
    return out.read_bytes()


def merge(program: str, out: Path, parts: list[Path]) -> tuple[list[list[float]], bytes]:
    lines = run(program, "--merge", out, BUCKETS, *parts).splitlines()
    return [array("f", map(float, line.split())).tolist() for line in lines], out.read_bytes()


class Sketches(unittest.TestCase):
    def test_every_language_merges_one_from_each(self) -> None:
        temporary = TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        folder = Path(temporary.name)
        shards = [shard(index) for index in range(len(PROGRAMS))]
        parts = [folder / f"part-{index}" for index in range(len(PROGRAMS))]
        for program, part, values in zip(PROGRAMS, parts, shards, strict=True):
            from_c = sketch(PROGRAMS[0], folder / "from-c", values)
            self.assertTrue(sketch(program, part, values) == from_c, f"{program} saves other bytes")

        boundaries, saved = merge(PROGRAMS[0], folder / "merged", parts)
        self.assertEqual([len(edges) for edges in boundaries], [BUCKETS] * FEATURES)
        for feature, edges in enumerate(boundaries):
            column = sorted(value for values in shards for value in values[feature::FEATURES])
            for bucket, edge in enumerate(edges, 1):
                share = bisect_right(column, edge) / len(column)
                self.assertAlmostEqual(share, bucket / BUCKETS, delta=0.005)

        for index, program in enumerate(PROGRAMS[1:]):
            their_boundaries, their_saved = merge(program, folder / f"merged-{index}", parts)
            self.assertEqual(their_boundaries, boundaries, program)
            self.assertTrue(their_saved == saved, f"{program} merges to other bytes")


if __name__ == "__main__":
    if len(PROGRAMS) < 2:
        print("no binding is built")
        sys.exit(77)
    unittest.main(argv=sys.argv[:1])
