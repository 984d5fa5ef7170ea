# Each NAME is built from NAME.c and linked statically. The tests check that it prints these lines.
examples = {
  'bucketize_into_slices': [
    'tag 0: ids 3, 0',
    'tag 9: ids 2, 1',
    'tag 0: ids 1, 2',
    'tag 9: ids 0, 3',
  ],
  'exact': ['2 shards: 15000, 30000, 45000', '30 shards: 15000, 30000, 45000'],
  'histogram': ['2.5 / 3', '-3 / 3', '2.5 / 3', '4 / 2', '-3 / 3'],
  'quickstart': ['0 0', '1 3', '0 1', '3 2'],
  'shards': ['ids: 2, 1'],
  'sparse': ['stored: 1, 0, 2, 1', 'absent: 0, 0, 1'],
  'table': [
    'feature "origin": 3 buckets of categories',
    '        id     share  holds',
    '         0    60.00%  "JFK"',
    '         1    20.00%  "EWR"',
    '         2    20.00%  other',
    '         3            missing, as were 16.67% of the rows',
    '',
    'feature "delay": 3 buckets of numbers',
    '        id     share  holds',
    '         0    40.00%  <= 0',
    '         1    40.00%  (0, 12]',
    '         2    20.00%  > 12',
    '         3            missing, as were 16.67% of the rows',
    '',
    'feature "departure": 3 buckets of timestamp[s] with a time zone',
    '        id     share  holds',
    '         0    33.33%  <= 2013-06-01 06:00:00Z',
    '         1    33.33%  (2013-06-01 06:00:00Z, 2013-06-01 08:00:00Z]',
    '         2    33.33%  > 2013-06-01 08:00:00Z',
    '         3            missing, as were 0.00% of the rows',
    'ids: 1, 3, 1',
  ],
  'tensorflow': ['boundaries: 1, 5, 8'],
}

example_programs = {}
foreach name, _ : examples
  example_programs += {name: executable(name, name + '.c', dependencies: gbtkit_static_dep)}
endforeach

subdir('demo')
