python_env = {
  'PYTHONPATH': meson.project_build_root() / 'bindings/python',
  'PYTHONDONTWRITEBYTECODE': '1',
}
pytest = ['-m', 'pytest', '-q', '-p', 'no:cacheprovider']

foreach name : [
  'bucketizer',
  'decimals',
  'discretizer',
  'inputs',
  'merged_summaries',
  'pyarrow',
  'resource',
  'scipy',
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
