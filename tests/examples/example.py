"""example.py PROGRAM LINE...: checks that the program succeeds and prints exactly these lines."""

import subprocess
import sys

program, *wanted = sys.argv[1:]
printed = subprocess.check_output([program], text=True).splitlines()
if printed != wanted:
    sys.exit(f"{program} printed {printed}, not {wanted}")
