core_sources += files(
  'domain.cc',
  'held_type.cc',
  'rules.cc',
  'scalar.cc',
  'schema.cc',
  'text_index.cc',
  'units.cc',
  'vocabulary.cc',
)
