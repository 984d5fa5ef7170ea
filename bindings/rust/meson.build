rust_option = get_option('rust').disable_auto_if(meson.is_subproject()).require(
  not meson.is_cross_build() and get_option('b_sanitize') == 'none' and dlpack.found(),
  error_message: 'it is tested in native builds with the dlpack option and no sanitizers',
)
cargo = find_program('cargo', version: '>=1.100', required: rust_option)
rust_tested = get_option('tests').disable_auto_if(meson.is_subproject()).allowed()

if not cargo.found()
  if rust_tested
    skip = ['-c', 'echo "it needs Rust 1.100 or later and -Drust=enabled or auto"; exit 77']
    test('rust', find_program('sh'), args: skip, suite: 'rust')
  endif
  subdir_done()
endif

cargo_script = find_program('cargo.sh')
cargo_env = {'GBTKIT_BUILD': meson.project_build_root(), 'CARGO': cargo.full_path()}

rust_builds = {}
foreach name, arguments : {
  'tools': ['build', '--package=gbtkit-tools', '--bin=conformance', '--bin=example'],
  'runner': ['build', '--package=gbtkit-tools', '--bin=runner', '--features=arrow', '--release'],
  'tests': ['test', '--all-features', '--no-run'],
}
  rust_builds += {
    name: custom_target(
      'rust-' + name,
      output: name + '.log',
      capture: true,
      command: [cargo_script, arguments],
      env: cargo_env,
      depends: libgbtkit.get_static_lib(),
      build_always_stale: true, # Cargo knows best what has changed.
      # Cargo downloads crates, so it runs only when asked for.
      build_by_default: name == 'tools' and rust_option.enabled(),
    ),
  }
endforeach

bindings += {'rust': [rust_builds['tools']]}

if not rust_tested
  subdir_done()
endif

# The test of the declarations compiles the headers.
dlpack_owner = has_dlpack_header ? dependency('libhwy') : dlpack
rust_test_env = cargo_env + {
  'CXX': ' '.join(cpp.cmd_array()),
  'CPATH': dlpack_owner.get_variable('includedir', default_value: '.'),
}

rust_cases = []
foreach kind : [
  'assign',
  'bins',
  'bucketize',
  'drift',
  'export',
  'fit',
  'quantiles',
  'rules',
  'slice',
  'table',
  'update',
]
  rust_cases += meson.project_source_root() / 'tests/conformance' / kind + '.jsonl'
endforeach

foreach name, run : {
  'rust': ['tests', cargo_script, ['test', '--all-features', '--test=api']],
  'rust doc tests': ['tests', cargo_script, ['test', '--all-features', '--doc']],
  'rust conformance': ['tools', find_program('conformance'), rust_cases],
}
  test(
    name,
    run[1],
    args: run[2],
    env: rust_test_env,
    depends: rust_builds[run[0]],
    suite: 'rust',
    timeout: 900,
  )
endforeach
