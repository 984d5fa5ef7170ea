core_sources += files(
  'domain.cc',
  'names.cc',
  'table.cc',
  'tile_reader.cc',
  'weights.cc',
)
