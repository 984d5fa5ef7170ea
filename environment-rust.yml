# What ./dev installs in .env/ on a machine that lacks Rust 1.88 or later, Clippy or rustfmt.
channels:
  - conda-forge
dependencies:
  - rust=1.95
