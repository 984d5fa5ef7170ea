# What ./dev test-install installs in .env/, beside build.yml.
channels:
  - conda-forge
dependencies:
  - gradle>=9.3
  - openjdk=25
