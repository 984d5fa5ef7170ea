core_sources += files(
  'category_passes.cc',
  'cell_counter.cc',
  'cells.cc',
  'choice.cc',
  'feature_passes.cc',
  'histogram.cc',
  'passes.cc',
  'passes_format.cc',
  'plan.cc',
  'selector.cc',
)
