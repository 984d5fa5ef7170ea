# Current TensorFlow has no kernels for the BoostedTrees ops.
channels:
  - conda-forge
dependencies:
  - python=3.9
  - tensorflow-cpu=2.8
  - numpy<1.24
