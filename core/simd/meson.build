core_sources += files(
  'ids.cc',
  'keys.cc',
  'search.cc',
  'search_tree.cc',
  'sort.cc',
  'sums.cc',
  'target.cc',
)
