checks = {
  'demo': [files('demo.py'), demo, 'Generated'],
  'demo on CSV': [files('demo.py'), demo, 'Csv'],
}
if not arrow.found()
  checks += {'demo on CSV': ['-c', 'print("skipped: it needs Arrow"); exit(77)']}
endif
foreach name, lines : examples
  checks += {name: [files('example.py'), example_programs[name], lines]}
endforeach

foreach name, args : checks
  test(name, python, args: args, suite: 'examples', timeout: test_timeout)
endforeach
