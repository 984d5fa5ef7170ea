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
