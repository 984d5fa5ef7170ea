core_sources += files(
  'block.cc',
  'budget.cc',
  'common_key.cc',
  'exchange.cc',
  'grid_counter.cc',
  'queries.cc',
  'row_selector.cc',
  'sketching.cc',
  'stream.cc',
  'stream_format.cc',
  'summary.cc',
  'summary_cuts.cc',
)
