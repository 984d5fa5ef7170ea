core_sources = files()
subdir('base')
subdir('simd')
subdir('tensor')
subdir('format')
subdir('schema')
subdir('table')
subdir('cuts')
subdir('buckets')
subdir('accumulator')
subdir('categories')
subdir('sketch')
subdir('exact')
subdir('drift')
subdir('export')
subdir('resource')

core_flags = []
foreach line : import('fs').read('flags.txt').splitlines()
  core_flags += line.startswith('-') ? line : []
endforeach

core_dependency = declare_dependency(
  include_directories: include_directories('..', '../capi/include'),
  compile_args: core_flags,
  dependencies: [highway, eigen, threads],
)

core = static_library(
  'core',
  core_sources,
  dependencies: core_dependency,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
