core_sources += files(
  'domain.cc',
  'names.cc',
)
