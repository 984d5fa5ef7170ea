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

core_dependency = declare_dependency(
  include_directories: include_directories('..', '../capi/include'),
  compile_args: [
    '-DHWY_HEADER_ONLY',
    '-DVQSORT_ONLY_STATIC=1',
    # Zen 4 runs this target too, and its compressing stores are microcoded.
    '-DHWY_X86_SLOW_COMPRESS_STORE=1',
    # A fused multiply-add rounds differently, and results must not depend on the CPU.
    '-ffp-contract=off',
  ],
  dependencies: [highway, eigen, threads],
)

core = static_library(
  'core',
  core_sources,
  dependencies: core_dependency,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
