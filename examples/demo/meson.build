# DuckDB installs no pkg-config file, so look for its library beside Highway's too.
highway_libdir = highway.get_variable(pkgconfig: 'libdir', default_value: '')
duckdb = cpp.find_library(
  'duckdb',
  dirs: highway_libdir == '' ? [] : highway_libdir,
  required: false,
)
has_duckdb = duckdb.found() and cpp.has_function('duckdb_to_arrow_schema', dependencies: duckdb)
summary('Demo reads files (with DuckDB)', has_duckdb, bool_yn: true)

demo = executable(
  'demo',
  'main.cc',
  'generated.cc',
  'report.cc',
  has_duckdb ? ['csv.cc', 'csv_grid.cc', 'database.cc', 'file.cc'] : 'no_duckdb.cc',
  dependencies: [gbtkit_static_dep, has_duckdb ? duckdb : []],
  include_directories: '../..',
  # DuckDB from conda may come with a newer libstdc++ than the compiler's, and finds it at run time.
  link_args: cpp.get_supported_link_arguments('-Wl,--allow-shlib-undefined'),
)
