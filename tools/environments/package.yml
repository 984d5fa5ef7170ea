# What ./dev package installs in .env/ to compile for every platform.
channels:
  - conda-forge
dependencies:
  - zig=0.15.2  # Clang 20, with each platform's C library and libc++.
  - llvm-tools=20
  - lld=20  # It links for macOS.
