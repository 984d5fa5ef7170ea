core_sources += files(
  'absent_weights.cc',
  'arrow.cc',
  'arrow_type.cc',
  'domain.cc',
  'names.cc',
  'quote.cc',
  'runs.cc',
  'sparse.cc',
  'sparse_reader.cc',
  'table.cc',
  'tile_reader.cc',
  'weights.cc',
)
