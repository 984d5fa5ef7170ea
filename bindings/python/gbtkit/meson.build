python_sources = files(
  '__init__.py',
  '_arrays.py',
  '_bucketizer.py',
  '_columns.py',
  '_discretizer.py',
  '_display.py',
  '_features.py',
  '_native.pyi',
  '_options.py',
  '_resource.py',
  '_slices.py',
  '_snapshot.py',
  '_tables.py',
  '_trainer_inputs.py',
  '_values.py',
  '_variable.py',
  'py.typed',
  'spark.py',
  'trainers.py',
)

# Installing the C library leaves Python's folders alone, unless the binding was asked for.
if get_option('python').enabled()
  py.install_sources(python_sources, subdir: 'gbtkit')
endif

python_exports = meson.current_source_dir() / '../src/exports.map'

# All that `import gbtkit` needs in the build folder.
python_package = [
  py.extension_module(
    '_native',
    files(
      '../src/arrow.cc',
      '../src/batch.cc',
      '../src/bucketizer.cc',
      '../src/module.cc',
      '../src/resource.cc',
      '../src/scalar.cc',
      '../src/tensor.cc',
    ),
    include_directories: '../../..',
    dependencies: [gbtkit_static_dep, dlpack, nanobind_headers],
    link_with: nanobind,
    cpp_args: cpp.get_supported_arguments('-Wno-missing-field-initializers'),
    link_args: host_machine.system() == 'linux' ? '-Wl,--version-script=' + python_exports : [],
    link_depends: python_exports,
    limited_api: '3.14',
    override_options: ['optimization=2'],
    install: get_option('python').enabled(),
    install_tag: 'python-runtime',
    subdir: 'gbtkit',
  ),
]
foreach source : python_sources
  python_package += import('fs').copyfile(source)
endforeach
alias_target('python', python_package)
bindings += {'python': python_package}
