"""Builds the packages that carry a compiled library. `./dev package` runs it."""

import sys
from pathlib import Path

# For the Python binding's build backend.
sys.path.append(str(Path(__file__).resolve().parents[2] / "bindings/python"))
