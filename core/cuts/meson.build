core_sources += files(
  'cuts.cc',
  'fair_share.cc',
  'limits.cc',
  'midway.cc',
  'partition.cc',
  'request.cc',
)
