core_sources += files(
  'format.cc',
)
