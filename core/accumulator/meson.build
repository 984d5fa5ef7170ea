core_sources += files(
  'feature.cc',
)
