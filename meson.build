project(
  'gbtkit',
  'c',
  'cpp',
  version: '0.2.0',
  meson_version: '>=1.4',
  default_options: [
    'buildtype=release',
    'b_ndebug=if-release',
    'c_std=c23',
    'cpp_std=c++23',
    'warning_level=3',
  ],
)

cpp = meson.get_compiler('cpp')

# Only the headers of these are used, so the library needs neither at run time.
highway = dependency('libhwy', version: '>=1.4', include_type: 'system').partial_dependency(
  compile_args: true,
  includes: true,
)
eigen = dependency('eigen3', version: '>=5', include_type: 'system')
threads = dependency('threads')

# DLPack installs no pkg-config file, so look for its header beside Highway's first.
has_dlpack_header = cpp.has_header_symbol(
  'dlpack/dlpack.h',
  'DLManagedTensorVersioned',
  dependencies: highway.type_name() == 'internal' ? [] : highway,
)
if has_dlpack_header and get_option('dlpack').allowed()
  dlpack = declare_dependency(dependencies: highway)
else
  dlpack = dependency('dlpack', allow_fallback: true, required: get_option('dlpack'))
endif

subdir('core')
subdir('capi')

# Each binding that is enabled, and the targets that its `conformance` program needs.
bindings = {}
subdir('bindings/java')
subdir('bindings/spark')
subdir('bindings/go')
subdir('bindings/rust')
subdir('bindings/python')

if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('examples')
  subdir('tests')
  subdir('bench')
endif
