# What the driver needs to make inputs, check results and draw the chart.
channels:
  - conda-forge
dependencies:
  - python=3.14
  - numpy>=2
  - matplotlib-base
