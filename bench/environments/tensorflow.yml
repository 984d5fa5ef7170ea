# Current TensorFlow has no kernels for the BoostedTrees ops.
channels:
  - conda-forge
dependencies:
  - python=3.10 # The newest that TensorFlow 2.8 has builds for.
  - tensorflow-cpu=2.8
  - numpy<1.24
