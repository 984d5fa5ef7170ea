core_sources += files(
  'block.cc',
  'budget.cc',
  'common_key.cc',
  'exchange.cc',
  'queries.cc',
  'sketch_rows.cc',
  'sketches.cc',
  'stream.cc',
  'stream_format.cc',
  'summary.cc',
)
