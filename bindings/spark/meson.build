has_spark = get_option('spark').disable_auto_if(meson.is_subproject()).require(
  jni.found(),
  error_message: 'the Spark stages need Maven and the Java binding',
).allowed()

if not has_spark
  if java_tested
    skip = ['-c', 'echo "it needs the Java binding and -Dspark=enabled or auto"; exit 77']
    test('spark', find_program('sh'), args: skip, suite: 'spark')
  endif
  subdir_done()
endif

# Maven downloads Spark, so it runs only when asked for.
spark_maven = find_program('maven.sh')
spark_jar = custom_target(
  'spark',
  output: ['gbtkit-spark.jar', 'classpath.txt'],
  depfile: 'gbtkit-spark.jar.d',
  command: [spark_maven, maven, meson.current_build_dir(), 'package'],
  depends: java_jar,
  build_by_default: false,
)

if java_tested
  spark_serve = executable('serve', '../../examples/spark/serve.c', dependencies: gbtkit_static_dep)
  spark_test = [maven.full_path(), meson.current_build_dir(), 'test']
  test(
    'spark',
    spark_maven,
    args: spark_test,
    depends: [spark_jar, spark_serve],
    suite: 'spark',
    timeout: 900,
  )
  test(
    'spark loses a worker',
    spark_maven,
    args: [spark_test, '-Dtest=ClusterIT'],
    depends: spark_jar,
    suite: 'slow',
    timeout: 1800,
  )
endif
