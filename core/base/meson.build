core_sources += files(
  'cores.cc',
  'cpu_features.cc',
  'crc32c.cc',
  'exact_sum.cc',
  'fair_mutex.cc',
  'host_process.cc',
  'parallel.cc',
  'quote.cc',
)
