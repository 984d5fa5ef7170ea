bench_sources = files(
  'native/heap.cc',
  'native/job.cc',
  'native/main.cc',
  'native/memory_jobs.cc',
  'native/table_jobs.cc',
  'native/yardsticks.cc',
)

# Linked statically, so that the library's allocations reach the operator new in heap.cc.
bench_runner = executable(
  'runner',
  bench_sources,
  dependencies: gbtkit_static_dep,
  build_by_default: false,
)

alias_target('bench', bench_runner)

# Every job and check of the harness, on small tables. It installs the driver's environment.
test(
  'bench',
  find_program('python3', required: false, disabler: true),
  args: [files('run.py'), '--no-peers', '--shrink=100', '--interface=c'],
  env: {'GBTKIT_BUILD': meson.project_build_root()},
  depends: bench_runner,
  suite: 'slow',
  timeout: test_timeout,
)
