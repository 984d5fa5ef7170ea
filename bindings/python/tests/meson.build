python_env = {
  'PYTHONPATH': meson.project_build_root() / 'bindings/python',
  'PYTHONPYCACHEPREFIX': meson.project_build_root() / 'pycache',
}
pytest = ['-m', 'pytest', '-q', '-p', 'no:cacheprovider']

foreach name : [
  'bucketizer',
  'decimals',
  'discretizer',
  'drift',
  'examples',
  'inputs',
  'json',
  'merged_summaries',
  'pyarrow',
  'resource',
  'scipy',
  'trainer_files',
  'trainers',
  'variable',
]
  test(
    f'python @name@',
    py,
    args: [pytest, files(f'test_@name@.py')],
    env: python_env,
    depends: python_package,
    suite: 'python',
    timeout: 900,
  )
endforeach

# Spark takes long to start.
foreach name, engines : {'duckdb and postgresql': 'not spark', 'spark': 'spark'}
  test(
    f'python sql on @name@',
    py,
    args: [pytest, files('test_sql.py'), '-k', engines],
    env: python_env + {'SPARK_LOCAL_IP': '127.0.0.1'},
    depends: python_package,
    suite: name == 'spark' ? 'slow' : 'python',
    timeout: 900,
  )
endforeach

if has_spark
  test(
    'pyspark',
    py,
    args: [pytest, files('test_spark.py')],
    env: python_env + {
      'GBTKIT_JARS': ','.join(java_jar[0].full_path(), spark_jar[0].full_path()),
      'PYSPARK_PYTHON': py.full_path(),
      'SPARK_LOCAL_IP': '127.0.0.1',
    },
    depends: [python_package, spark_jar],
    suite: 'slow',
    timeout: 900,
  )
endif
