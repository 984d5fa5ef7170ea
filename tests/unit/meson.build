# Each NAME is the program NAME_test, built from NAME_test.cc. They link the static library, so a
# test may include headers from core/.

# Run once on every SIMD target.
kernel_tests = [
  'add',
  'search',
  'bucketize',
  'copy',
  'described_columns',
  'exact',
  'forms',
  'gather_scatter',
  'guarantee',
  'held_type',
  'resource',
  'saving',
  'slice',
  'tie_joiner',
  'ties',
  'value_types',
]

# Run once, on the best target.
plain_tests = [
  'arrow',
  'sparse',
  'balance',
  'base',
  'blocks',
  'cpu_quota',
  'cuts',
  'errors',
  'exact_memory',
  'exact_state',
  'fit',
  'format',
  'locks',
  'refusals',
  'rules',
  'serving',
  'slice_text',
  'specs',
  'summaries',
  'tensor_refusal',
  'thresholds',
  'transaction',
  'variable',
]

# Tests of whole tables, which compile far sooner unoptimized.
table_kernel_tests = ['arrow_types', 'missing_values', 'rows', 'text_forms']
table_plain_tests = ['bad_tables', 'categories', 'describe', 'picking', 'units']
table_tests = table_kernel_tests + table_plain_tests
kernel_tests += table_kernel_tests
plain_tests += table_plain_tests

if dlpack.found()
  plain_tests += 'dlpack'
else
  test('dlpack', python, args: ['-c', 'print("skipped: it needs DLPack"); exit(77)'], suite: 'unit')
endif

# Left out of the default run.
slow_tests = [
  'huge_tensor',
]

unit_dependencies = [doctest, dlpack, core_dependency, gbtkit_static_dep]
unit_main = static_library('unit_main', 'main.cc', dependencies: unit_dependencies)

# For the tests that count or fail allocations.
heap_tests = ['categories', 'exact_memory', 'rows', 'transaction', 'variable']
heap = static_library('heap', '../support/heap.cc', dependencies: unit_dependencies)

text_support = static_library(
  'text_support',
  '../support/text.cc',
  dependencies: unit_dependencies,
  cpp_args: test_args,
  override_options: ['optimization=1'],
)

foreach name : kernel_tests + plain_tests + slow_tests
  program = executable(
    name + '_test',
    name + '_test.cc',
    link_with: [name in heap_tests ? heap : [], text_support, unit_main],
    dependencies: unit_dependencies,
    cpp_args: test_args,
    # Tests spend longer in the compiler than running.
    override_options: {'optimization': name in table_tests ? '0' : '1'},
  )
  if name in kernel_tests
    foreach target : simd_targets
      env = {'GBTKIT_SIMD': target}
      test(f'@name@ on @target@', program, env: env, suite: 'unit', timeout: test_timeout)
    endforeach
  else
    test(name, program, suite: name in slow_tests ? 'slow' : 'unit', timeout: test_timeout)
  endif
endforeach

# NumPy as the oracle, through the Python binding. Without that, its own test says what is missing.
if get_variable('has_nanobind', false)
  foreach target : simd_targets
    test(
      f'python updates on @target@',
      py,
      args: [pytest, files('../../bindings/python/tests/test_updates.py')],
      env: python_env + {'GBTKIT_SIMD': target},
      depends: python_package,
      suite: 'python',
      timeout: test_timeout,
    )
  endforeach
endif
