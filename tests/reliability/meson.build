# What docs/reliability.md promises. Each NAME is the program NAME_test, with these further libraries.
reliability_tests = {
  'arguments': [],
  'concurrency': [],
  'fixtures': [],
  'float_mode': [],
  'limits': heap,
  'out_of_memory': heap,
  'saved_bytes': heap,
}
if host_machine.system() == 'linux'
  reliability_tests += {'process': [], 'waiting': []}
endif

reliability_arguments = {
  'dependencies': unit_dependencies + dependency('dl'),
  'cpp_args': [test_args, dlpack.found() ? '-DWITH_DLPACK' : []],
  # Tests spend longer in the compiler than running.
  'override_options': ['optimization=0'],
}
samples = static_library(
  'samples',
  'samples.cc',
  link_with: text_support,
  kwargs: reliability_arguments,
)

foreach name, libraries : reliability_tests
  test(
    name,
    executable(
      name + '_test',
      name + '_test.cc',
      link_with: [libraries, samples, unit_main],
      kwargs: reliability_arguments,
    ),
    env: {
      'GBTKIT_FIXTURES': meson.current_source_dir(),
      'GBTKIT_LIBRARY': libgbtkit.get_shared_lib().full_path(),
    },
    depends: name == 'process' ? libgbtkit.get_shared_lib() : [],
    suite: 'reliability',
    timeout: test_timeout,
  )
endforeach

# `./dev check` runs these two.
save_samples = executable(
  'save_samples',
  'save_samples.cc',
  link_with: samples,
  build_by_default: false,
  kwargs: reliability_arguments,
)
executable(
  'growth',
  'growth.cc',
  link_with: [heap, unit_main],
  dependencies: unit_dependencies,
  cpp_args: test_args,
  build_by_default: false,
)

# Writes the fixtures of a format that is not yet released. Those of a released one never change.
run_target('fixtures', command: [save_samples, meson.current_source_dir() / 'format2'])
