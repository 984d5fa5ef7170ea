"""One module per peer library, with a function per job. They also run on Python 3.10."""
