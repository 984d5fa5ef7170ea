# What ./dev installs in .env/ to build and test. The library needs none of it at run time.
channels:
  - conda-forge
dependencies:
  - libhwy=1.4
  - eigen=5
  - dlpack=1
  - doctest=2
  - nlohmann_json=3
  - libduckdb=1.5  # The demo reads CSV and Parquet with it.
  - postgresql>=18  # The tests run exported SQL on it.
  - cmake>=4.4  # The install test builds a CMake project.
  - meson>=1.4
  - ninja
  - pkg-config
