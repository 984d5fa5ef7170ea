if not has_go
  skip = ['-c', 'echo "it needs Go 1.27 or later, pkg-config and -Dgo=enabled or auto"; exit 77']
  test('go', find_program('sh'), args: skip, suite: 'go')
  subdir_done()
endif

# Go's cache of results cannot see the C library, hence -count. Vetting is left to the linter.
go_test = ['test', '-count=1', '-vet=off', go_tags]
# Optimizing arrow-go would take longer than all the rest, and one command compiles it only once.
go_unoptimized = []
foreach host : ['github.com', 'golang.org', 'google.golang.org']
  go_unoptimized += f'-gcflags=@host@/...=-N -l'
endforeach
go_parquet = ['-C', meson.project_source_root() / 'examples/go/parquet']
go_arrow_test = [go_parquet, go_test, go_unoptimized]
foreach name, args : {
  'go': ['-C', go_module, go_test],
  'go under the race detector': ['-C', go_module, go_test, '-race'],
  'go with Arrow and Parquet': [go_arrow_test, '.', 'gbtkit.invalid/gbtkit/gbtarrow'],
}
  test(
    name,
    go_script,
    args: args,
    env: go_checked_env,
    depends: go_programs['conformance'],
    priority: 1, # They are long, so they start first.
    suite: 'go',
    timeout: test_timeout,
  )
endforeach

test(
  'conformance via go',
  go_programs['conformance'],
  args: conformance_cases,
  suite: ['go', 'conformance'],
  timeout: test_timeout,
)

test(
  'go example',
  python,
  args: [files('../examples/example.py'), go_programs['example'], '[0 0 1 3 0 1 3 2]'],
  suite: ['go', 'examples'],
  timeout: test_timeout,
)

if bindings.has_key('python')
  go_ids = custom_target(
    'go-ids',
    output: 'ids',
    command: [
      go_script,
      go_parquet,
      ['build', go_tags, go_unoptimized, '-o', meson.current_build_dir() / 'ids', './ids'],
    ],
    env: go_checked_env,
    depends: libgbtkit.get_shared_lib(),
    build_always_stale: true,
    build_by_default: false,
  )
  test(
    'flights from Python to Go and DuckDB',
    py,
    args: [pytest, files('../../bindings/python/tests/test_flights_example.py')],
    env: python_env + {'GBTKIT_GO_IDS': go_ids.full_path()},
    depends: [python_package, go_ids],
    suite: 'slow',
    timeout: test_timeout,
  )
endif
