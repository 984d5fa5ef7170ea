doctest = dependency('doctest', include_type: 'system')
python = find_program('python3', version: '>=3.14')

# The API's structs are meant to be filled in part.
test_args = cpp.get_supported_arguments('-Wno-missing-field-initializers')

# A test that touches kernels runs once for each of these, and is skipped where the CPU lacks it.
simd_targets = {
  'x86_64': ['avx512', 'avx512bw', 'avx2', 'portable'],
  'aarch64': ['neon'],
}.get(host_machine.cpu_family(), ['portable'])

# In seconds. It is there to end a hang, not to judge speed.
test_timeout = 900

# `meson test --suite slow --setup all` runs what the default leaves out.
add_test_setup('default', exclude_suites: 'slow', is_default: true)
add_test_setup('all')

subdir('unit')
subdir('reliability')
subdir('fuzz')
subdir('conformance')
subdir('examples')
subdir('project')
subdir('go')
subdir('languages')
