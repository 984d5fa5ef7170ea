capi_sources = files(
  'arguments.cc',
  'base.cc',
  'bucketizer.cc',
  'call.cc',
  'drift.cc',
  'export.cc',
  'quantile.cc',
  'summaries.cc',
  'tensor.cc',
  'transaction.cc',
)
if dlpack.found()
  capi_sources += files('dlpack.cc')
endif

# Hidden visibility does not reach the standard library's templates, so the linker hides those.
exports = meson.current_source_dir() / 'exports.map'
link_args = cpp.get_supported_link_arguments('-Wl,--version-script=' + exports)

libgbtkit = both_libraries(
  'gbtkit',
  capi_sources,
  dependencies: [core_dependency, dlpack],
  link_whole: core,
  link_args: link_args,
  link_depends: exports,
  gnu_symbol_visibility: 'inlineshidden',
  version: meson.project_version(),
  soversion: 0,
  install: true,
)

public_headers = include_directories('include')
install_subdir(
  'include/gbtkit',
  exclude_files: dlpack.found() ? [] : 'dlpack.h',
  install_dir: get_option('includedir'),
)

gbtkit_dep = declare_dependency(
  include_directories: public_headers,
  link_with: libgbtkit.get_shared_lib(),
)
gbtkit_static_dep = declare_dependency(
  include_directories: public_headers,
  link_with: libgbtkit.get_static_lib(),
  dependencies: threads,
)
meson.override_dependency('gbtkit', gbtkit_dep, static: false)
meson.override_dependency('gbtkit', gbtkit_static_dep, static: true)

subdir('packaging')
