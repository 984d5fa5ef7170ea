"""example.py PROGRAM [ARGUMENT... --] LINE...: checks that it succeeds and prints just these lines."""

import subprocess
import sys

words = sys.argv[1:]
command = words[: words.index("--")] if "--" in words else words[:1]
wanted = words[len(command) + ("--" in words) :]
printed = subprocess.check_output(command, text=True).splitlines()
if printed != wanted:
    sys.exit(f"{' '.join(command)} printed {printed}, not {wanted}")
