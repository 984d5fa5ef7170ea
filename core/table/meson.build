core_sources += files(
  'absent_weights.cc',
  'arrow.cc',
  'arrow_type.cc',
  'column.cc',
  'runs.cc',
  'sparse.cc',
  'sparse_reader.cc',
  'table.cc',
  'tile_reader.cc',
  'weights.cc',
)
