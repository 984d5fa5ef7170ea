# Only the headers are needed.
project('nlohmann_json', version: '3.12.0')
meson.override_dependency('nlohmann_json', declare_dependency(include_directories: 'single_include'))
