arrow = dependency('arrow-csv', version: '>=25', include_type: 'system', required: false)
summary('Demo reads CSV (with Arrow)', arrow.found(), bool_yn: true)

demo = executable(
  'demo',
  'main.cc',
  'generated.cc',
  arrow.found() ? 'csv.cc' : 'no_csv.cc',
  dependencies: [gbtkit_static_dep, arrow],
  # Arrow from conda comes with a newer libstdc++ than the compiler's, and finds it at run time.
  link_args: cpp.get_supported_link_arguments('-Wl,--allow-shlib-undefined'),
)
