core_sources += files(
  'cores.cc',
  'crc32c.cc',
  'exact_sum.cc',
  'fair_mutex.cc',
  'parallel.cc',
  'quote.cc',
)
