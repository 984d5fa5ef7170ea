# Only the headers are needed.
project('dlpack', version: '1.3')
meson.override_dependency('dlpack', declare_dependency(include_directories: 'include'))
