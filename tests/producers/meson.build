# Real producers of each input form feed the shared library, through ctypes.
packages = {
  'decimals': 'pyarrow',
  'merged_summaries': 'numpy',
  'numpy': 'numpy',
  'pyarrow': 'pyarrow',
  'scipy': 'scipy',
}
foreach name, package : packages
  args = ['-B', files('run_or_skip.py'), name, package]
  if get_option('b_sanitize') not in ['none', '', []]
    args = ['-c', 'print("skipped: Python cannot load a sanitized library"); exit(77)']
  elif name == 'numpy' and not dlpack.found()
    args = ['-c', 'print("skipped: it needs DLPack"); exit(77)']
  endif
  test(
    name,
    python,
    args: args,
    env: {'GBTKIT_LIBRARY': libgbtkit.get_shared_lib().full_path()},
    depends: libgbtkit.get_shared_lib(),
    suite: 'producers',
    timeout: test_timeout,
  )
endforeach
