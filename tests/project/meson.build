test(
  'doc samples',
  python,
  args: [files('doc_samples.py'), meson.project_source_root()],
  suite: 'project',
  timeout: test_timeout,
)

test(
  'shared library',
  python,
  args: [
    files('shared_library.py'),
    libgbtkit.get_shared_lib(),
    meson.project_source_root() / 'capi/include/gbtkit',
    dlpack.found() ? [] : 'dlpack.h',
  ],
  suite: 'project',
  timeout: test_timeout,
)
