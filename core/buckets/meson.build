core_sources += files(
  'boundaries.cc',
  'bucketize.cc',
  'bucketize_row.cc',
  'bucketize_sparse.cc',
  'bucketizer.cc',
  'category_ids.cc',
  'describe.cc',
  'feature_buckets.cc',
  'fitted_range.cc',
  'thresholds.cc',
)
