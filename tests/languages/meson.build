c_sketch_files = executable(
  'sketch_files',
  'sketch_files.cc',
  include_directories: '../..',
  dependencies: gbtkit_dep,
  cpp_args: test_args,
  override_options: ['optimization=0'],
)

foreach language : ['java', 'go', 'rust', 'python']
  if language not in bindings
    skip = ['-c', f'print("the @language@ binding is not built"); exit(77)']
    test(f'sketches cross to @language@', python, args: skip, suite: 'languages')
  endif
endforeach

sketch_programs = [c_sketch_files]
sketch_targets = []
foreach language, targets : bindings
  sketch_programs += files('../../bindings' / language / 'conformance')
  sketch_targets += targets
endforeach

test(
  'sketches cross languages',
  python,
  args: [files('sketches.py'), sketch_programs],
  env: {'GBTKIT_BUILD': meson.project_build_root()},
  depends: sketch_targets,
  suite: 'languages',
  timeout: test_timeout,
)
