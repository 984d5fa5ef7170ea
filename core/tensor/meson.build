core_sources += files(
  'assign.cc',
  'copy.cc',
  'overlap.cc',
  'slice.cc',
  'slice_text.cc',
  'variable.cc',
  'view.cc',
)
