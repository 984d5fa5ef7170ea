# Each NAME is a libFuzzer target, built from NAME.cc. `./dev check fuzz` runs them.
fuzzers = ['calls', 'columns', 'load', 'load_sealed', 'slices', 'sparse', 'summaries', 'tables']

fuzz_arguments = {
  'dependencies': [core_dependency, gbtkit_static_dep],
  'cpp_args': test_args,
  'build_by_default': false,
}
fuzz_support = static_library('fuzz_support', 'input.cc', 'invariants.cc', kwargs: fuzz_arguments)

# Only the build of tests/check/address.ini can link them. The others serve the linter.
fuzz_programs = []
foreach name : fuzzers
  fuzz_programs += executable(
    name,
    name + '.cc',
    link_with: [fuzz_support, text_support],
    link_args: '-fsanitize=fuzzer',
    kwargs: fuzz_arguments,
  )
endforeach
alias_target('fuzzers', fuzz_programs)
