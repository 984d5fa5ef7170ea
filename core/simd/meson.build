core_sources += files(
  'columns_to_rows.cc',
  'copy_blocks.cc',
  'copy_shuffled.cc',
  'fill.cc',
  'ids.cc',
  'keys.cc',
  'rows_to_columns.cc',
  'search.cc',
  'search_tree.cc',
  'sort.cc',
  'sums.cc',
  'target.cc',
)
