# What ./dev installs in .env/ on a machine that lacks a JDK of version 25 or later. Maven 3.10 is
# not on conda-forge, so it must be on the PATH already.
channels:
  - conda-forge
dependencies:
  - openjdk=25
