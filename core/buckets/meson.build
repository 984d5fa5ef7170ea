core_sources += files(
  'boundaries.cc',
  'bucketize.cc',
  'bucketize_sparse.cc',
  'bucketizer.cc',
  'thresholds.cc',
)
