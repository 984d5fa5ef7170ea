checks = {
  'demo': [files('demo.py'), demo, 'Generated'],
  'demo on files': [files('demo.py'), demo, 'Csv', 'Parquet'],
}
if not has_duckdb
  checks += {'demo on files': ['-c', 'print("skipped: it needs DuckDB"); exit(77)']}
endif
foreach name, lines : examples
  checks += {name: [files('example.py'), example_programs[name], lines]}
endforeach

foreach name, args : checks
  test(name, python, args: args, suite: 'examples', timeout: test_timeout)
endforeach

# The first example of these languages. Those of Go and Python are among their own tests.
ids = '[0, 0, 1, 3, 0, 1, 3, 2]'
if bindings.has_key('java')
  test(
    'java example',
    python,
    args: [
      files('example.py'),
      [java.full_path(), '--enable-native-access=ALL-UNNAMED', '-cp', java_jar[0]],
      [files('../../examples/java/Buckets.java'), '--', ids],
    ],
    suite: ['java', 'examples'],
    timeout: test_timeout,
  )
endif
if bindings.has_key('rust')
  test(
    'rust example',
    python,
    args: [
      files('example.py'),
      [cargo_script.full_path(), 'run', '--package=gbtkit-tools', '--bin=example', '--', ids],
    ],
    env: cargo_env,
    depends: bindings['rust'],
    suite: ['rust', 'examples'],
    timeout: test_timeout,
  )
endif
