# Only the headers are needed.
project('eigen', version: '5.0.1')
meson.override_dependency('eigen3', declare_dependency(include_directories: '.'))
