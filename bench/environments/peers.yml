# The peers, unpinned so that a fresh install races their latest releases.
channels:
  - conda-forge
dependencies:
  - python=3.13 # The newest that datasketches has builds for.
  - pytorch-cpu # PyPI's build brings gigabytes of CUDA.
  - pip
  - pip:
      - catboost
      - datasketches
      - lightgbm
      - polars
      - pyarrow
      - scikit-learn
      - scipy
      - xgboost-cpu
