core_sources += files(
  'driver.cc',
  'feed.cc',
  'resource.cc',
  'resource_format.cc',
  'resource_queries.cc',
  'transaction.cc',
  'type_changes.cc',
)
