# What ./dev installs in .env/ on a machine that lacks Go 1.27 or later.
channels:
  - conda-forge
dependencies:
  - go-nocgo>=1.27  # cgo works with the system's C compiler, where CGO_ENABLED=1.
