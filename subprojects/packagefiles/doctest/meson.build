# Only the headers are needed.
project('doctest', version: '2.5.2')
meson.override_dependency('doctest', declare_dependency(include_directories: '.'))
