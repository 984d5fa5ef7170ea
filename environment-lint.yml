# What ./dev lint and ./dev format install in .env/. A new release of a linter brings new findings.
channels:
  - conda-forge
dependencies:
  - clang-tools=22
  - clang-22  # Its built-in headers, for clang-tidy.
  - shellcheck=0.11
  - ruff=0.16
  - mypy=2
  - numpy  # Its types, for mypy on the benchmark.
