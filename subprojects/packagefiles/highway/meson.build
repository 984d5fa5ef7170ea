# Only the headers are needed.
project('highway', version: '1.4.0')
meson.override_dependency('libhwy', declare_dependency(include_directories: '.'))
