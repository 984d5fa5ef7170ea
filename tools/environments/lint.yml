# What ./dev lint and ./dev format install in .env/. A new release of a linter brings new findings.
channels:
  - conda-forge
dependencies:
  - clang-tools=22
  - clang-22  # Its built-in headers, for clang-tidy.
  - shellcheck=0.11
