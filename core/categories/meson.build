core_sources += files(
  'category_counts.cc',
  'category_sketch.cc',
  'heaviest.cc',
)
