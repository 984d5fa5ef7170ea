core_sources += files(
  'boundaries.cc',
  'bucketize.cc',
  'bucketize_forms.cc',
  'bucketizer.cc',
  'thresholds.cc',
)
