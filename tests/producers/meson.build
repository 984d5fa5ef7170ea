# Real producers of each input form feed the shared library, through ctypes.
foreach package : ['numpy', 'pyarrow', 'scipy']
  args = ['-B', files('run_or_skip.py'), package]
  if get_option('b_sanitize') not in ['none', '', []]
    args = ['-c', 'print("skipped: Python cannot load a sanitized library"); exit(77)']
  elif package == 'numpy' and not dlpack.found()
    args = ['-c', 'print("skipped: it needs DLPack"); exit(77)']
  endif
  test(
    package,
    python,
    args: args,
    env: {'GBTKIT_LIBRARY': libgbtkit.get_shared_lib().full_path()},
    depends: libgbtkit.get_shared_lib(),
    suite: 'producers',
    timeout: test_timeout,
  )
endforeach
