core_sources += files(
  'access_lock.cc',
  'assign.cc',
  'copy.cc',
  'overlap.cc',
  'slice.cc',
  'slice_text.cc',
  'variable.cc',
  'view.cc',
)
