go_option = get_option('go').disable_auto_if(meson.is_subproject()).require(
  not meson.is_cross_build() and get_option('b_sanitize') == 'none',
  error_message: 'it is tested in native builds without sanitizers',
)
go = find_program('go', required: go_option)
go_pkg_config = find_program('pkg-config', 'pkgconf', required: go_option)
go_module = meson.current_source_dir()

has_go = go.found() and go_pkg_config.found() and go_option.require(
  run_command(go, '-C', go_module, 'list', '-m', check: false).returncode() == 0,
  error_message: 'the installed Go is older than go.mod asks for',
).allowed()
if not has_go
  subdir_done()
endif

go_script = find_program('go.sh')
go_tags = dlpack.found() ? [] : '-tags=gbtkit_nodlpack'
go_env = {
  'GBTKIT_BUILD': meson.project_build_root(),
  'GO': go.full_path(),
  'PKG_CONFIG': go_pkg_config.full_path(),
}
# The strictest pointer checks. All but the benchmark use them, so Go's own library compiles once.
go_checked_env = go_env + {'GOEXPERIMENT': 'cgocheck2'}

go_programs = {}
foreach name, folder : {
  'conformance': meson.project_source_root() / 'tests/go/conformance',
  'example': meson.project_source_root() / 'examples/go',
  'runner': meson.project_source_root() / 'bench/go',
}
  program = custom_target(
    'go-' + name,
    output: name,
    command: [go_script, '-C', folder, 'build', go_tags, '-o', meson.current_build_dir() / name],
    env: name == 'runner' ? go_env : go_checked_env,
    depends: libgbtkit.get_shared_lib(),
    build_always_stale: true, # Go knows best what has changed.
    build_by_default: name == 'conformance' and (go_option.enabled() or get_option('tests').allowed()),
  )
  go_programs += {name: program}
endforeach

bindings += {'go': [go_programs['conformance']]}
