if not has_go
  skip = ['-c', 'echo "it needs Go 1.27 or later, pkg-config and -Dgo=enabled or auto"; exit 77']
  test('go', find_program('sh'), args: skip, suite: 'go')
  subdir_done()
endif

# Go's cache of results cannot see the C library, hence -count. Vetting is left to the linter.
go_test = ['test', '-count=1', '-vet=off', go_tags]
# Optimizing arrow-go would take longer than all the rest, and one command compiles it only once.
go_arrow_test = ['-C', meson.project_source_root() / 'examples/go/parquet', go_test]
foreach host : ['github.com', 'golang.org', 'google.golang.org']
  go_arrow_test += f'-gcflags=@host@/...=-N -l'
endforeach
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
  args: [files('../examples/example.py'), go_programs['example'], '[0 0]', '[1 1]', '[0 2]', '[1 0]'],
  suite: ['go', 'examples'],
  timeout: test_timeout,
)
