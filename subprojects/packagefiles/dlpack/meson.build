# Only the headers are needed.
project('dlpack', version: '1.3')
variables = {'includedir': meson.current_source_dir() / 'include'}
meson.override_dependency(
  'dlpack',
  declare_dependency(include_directories: 'include', variables: variables),
)
