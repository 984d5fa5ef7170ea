core_sources += files(
  'cuts.cc',
  'partition.cc',
  'water_level.cc',
)
