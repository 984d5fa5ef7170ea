# What ./dev installs in .env/ on a machine that lacks Maven or a JDK of version 17 or later.
channels:
  - conda-forge
dependencies:
  - openjdk=17
  - maven=3
