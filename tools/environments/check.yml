# What ./dev check installs in .env/, beside build.yml.
channels:
  - conda-forge
dependencies:
  - clangxx=22
  - compiler-rt=22  # The sanitizers and libFuzzer.
  - llvm-tools=22  # Its symbolizer, for their reports.
  - gxx_impl_linux-aarch64=15
