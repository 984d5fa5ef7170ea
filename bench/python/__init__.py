"""The runner for the Python binding: `python -m python.runner`."""
