core_sources += files(
  'crc32c.cc',
  'fair_mutex.cc',
  'parallel.cc',
  'quote.cc',
)
