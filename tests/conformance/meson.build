conformance_cases = files(
  'assign.jsonl',
  'bins.jsonl',
  'bucketize.jsonl',
  'drift.jsonl',
  'export.jsonl',
  'fit.jsonl',
  'quantiles.jsonl',
  'rules.jsonl',
  'slice.jsonl',
  'table.jsonl',
  'update.jsonl',
)

# It links the shared library, and so sees only what a user does.
conformance = executable(
  'conformance',
  'drift_cases.cc',
  'export_cases.cc',
  'fit_cases.cc',
  'main.cc',
  'quantile_cases.cc',
  'tensor_cases.cc',
  'update_cases.cc',
  include_directories: '../..',
  dependencies: [dependency('nlohmann_json', include_type: 'system'), gbtkit_dep],
  cpp_args: test_args,
  override_options: ['optimization=0'],
)

foreach target : simd_targets
  test(
    f'conformance on @target@',
    conformance,
    args: conformance_cases,
    env: {'GBTKIT_SIMD': target},
    suite: 'conformance',
    timeout: test_timeout,
  )
endforeach

if 'python' in bindings
  test(
    'python conformance',
    files('../../bindings/python/conformance'),
    args: conformance_cases,
    env: {'GBTKIT_BUILD': meson.project_build_root()},
    depends: bindings['python'],
    suite: 'python',
    timeout: test_timeout,
  )
endif
