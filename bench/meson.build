bench_sources = files(
  'native/heap.cc',
  'native/job.cc',
  'native/main.cc',
  'native/memory_jobs.cc',
  'native/named_jobs.cc',
  'native/slice_job.cc',
  'native/sparse_job.cc',
  'native/table_jobs.cc',
  'native/task_log.cc',
  'native/yardsticks.cc',
)

# Eigen chooses its instructions when it is compiled, so it gets all that this CPU has.
# GCC 12 then warns about its own AVX-512 header.
eigen_peer = static_library(
  'eigen_peer',
  'native/eigen_job.cc',
  cpp_args: ['-DNDEBUG'] + cpp.get_supported_arguments('-march=native', '-Wno-maybe-uninitialized'),
  dependencies: [eigen, gbtkit_static_dep],
  build_by_default: false,
)

# native/task_log.cc says why.
renamed_pool = static_library(
  'renamed_pool',
  '../core/base/parallel.cc',
  cpp_args: [
    '-DParallelFor=PooledParallelFor',
    '-DCountAllowedCores=PretendedCores',
    '-DReadCpuQuota=PretendedCpuQuota',
  ],
  dependencies: core_dependency,
  build_by_default: false,
)

# Linked statically, so that the library's allocations reach the operator new in heap.cc.
bench_runner = executable(
  'runner',
  bench_sources,
  link_with: eigen_peer,
  link_whole: renamed_pool,
  dependencies: gbtkit_static_dep,
  include_directories: '..',
  build_by_default: false,
)

bench_runners = [bench_runner]

if jni.found()
  bench_runners += custom_target(
    'java-runner',
    output: 'java-arguments.txt',
    command: [find_program('java/build.sh'), maven, java_jar[1], '@OUTPUT@'],
    depend_files: files(
      'java/ArrowColumns.java',
      'java/Job.java',
      'java/Kll.java',
      'java/Runner.java',
      'java/SliceJob.java',
      'java/SparseJob.java',
      'java/TableJobs.java',
      'java/pom.xml',
    ),
    build_by_default: false,
  )
endif

if has_spark
  bench_runners += custom_target(
    'spark-runner',
    output: 'spark-arguments.txt',
    command: [
      find_program('spark/build.sh'),
      spark_jar[1],
      files('../bindings/spark/src/test/jvm-options'),
      '@OUTPUT@',
    ],
    depend_files: files('java/Job.java', 'spark/SparkRunner.java'),
    build_by_default: false,
  )
endif

if has_go
  bench_runners += go_programs['runner']
endif

if cargo.found()
  bench_runners += rust_builds['runner']
endif

bench_runners += bindings.get('python', [])

alias_target('bench', bench_runners)

# Every job and check of the harness, on small tables. It installs the driver's environment.
test(
  'bench',
  find_program('python3', required: false, disabler: true),
  args: [files('run.py'), '--no-peers', '--shrink=100', '--interface=c']
  + (bindings.has_key('python') ? ['--interface=python'] : []),
  env: {'GBTKIT_BUILD': meson.project_build_root()},
  depends: [bench_runner, bindings.get('python', [])],
  suite: 'slow',
  timeout: test_timeout,
)
