core_sources += files(
  'resource.cc',
  'resource_format.cc',
  'resource_queries.cc',
)
