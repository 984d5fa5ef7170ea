core_sources += files(
  'cells.cc',
  'choice.cc',
  'feature.cc',
  'fixed_point.cc',
  'histogram.cc',
  'passes.cc',
  'plan.cc',
  'selector.cc',
  'tally.cc',
)
