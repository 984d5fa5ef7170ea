core_sources += files(
  'crc32c.cc',
  'parallel.cc',
  'quote.cc',
)
