core_sources += files(
  'domain.cc',
  'held_type.cc',
  'schema.cc',
)
