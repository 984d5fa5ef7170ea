# Each NAME is built from NAME.c and linked statically. The tests check that it prints these lines.
examples = {
  'bucketize_into_slices': [
    'tag 0: ids 3, 0',
    'tag 9: ids 2, 1',
    'tag 0: ids 1, 2',
    'tag 9: ids 0, 3',
  ],
  'exact': ['2 shards: 15000, 30000, 45000', '30 shards: 15000, 30000, 45000'],
  'quickstart': ['100, 0 -> 0, 0', '6000, 2 -> 2, 2', 'nan, 1 -> 4, 1'],
  'shards': ['ids: 2, 1'],
  'sparse': ['stored: 1, 0, 2, 1', 'absent: 0, 0, 1'],
  'tensorflow': ['boundaries: 1, 5, 8'],
}

example_programs = {}
foreach name, _ : examples
  example_programs += {name: executable(name, name + '.c', dependencies: gbtkit_static_dep)}
endforeach

subdir('demo')
