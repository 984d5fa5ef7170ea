"""run_or_skip.py NAME PACKAGE: runs test_NAME.py, or tells Meson that it lacks the package."""

import importlib.util
import sys
import unittest

if __name__ == "__main__":
    name, package = sys.argv[1:]
    if importlib.util.find_spec(package) is None:
        print(f"skipped: {sys.executable} has no {package}; ./dev test installs it")
        sys.exit(77)
    unittest.main(f"test_{name}", argv=sys.argv[:1])
