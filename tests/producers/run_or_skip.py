"""run_or_skip.py PACKAGE: runs test_PACKAGE.py, or tells Meson that it is skipped and why."""

import importlib.util
import sys
import unittest

if __name__ == "__main__":
    package = sys.argv[1]
    if importlib.util.find_spec(package) is None:
        print(f"skipped: {sys.executable} has no {package}; ./dev test installs it")
        sys.exit(77)
    unittest.main(f"test_{package}", argv=sys.argv[:1])
