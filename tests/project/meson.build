foreach name : ['doc_links', 'doc_samples', 'layers', 'stressed_calls']
  test(
    name.replace('_', ' '),
    python,
    args: ['-B', files(name + '.py'), meson.project_source_root()],
    suite: 'project',
    timeout: test_timeout,
  )
endforeach

test(
  'C99 headers',
  executable(
    'c99_headers',
    'c99_headers.c',
    c_args: ['-pedantic-errors', dlpack.found() ? '-DWITH_DLPACK' : []],
    dependencies: [dlpack, gbtkit_dep],
    override_options: ['c_std=c99'],
  ),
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
