core_sources += files(
  'cuts.cc',
  'fair_share.cc',
  'midway.cc',
  'partition.cc',
  'request.cc',
)
