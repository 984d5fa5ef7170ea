# After a build, PYTHONPATH=build/bindings/python imports the package. The top pyproject.toml builds
# the same files into a wheel.

python_tested = get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
python_option = get_option('python').disable_auto_if(meson.is_subproject()).require(
  get_option('b_sanitize') in ['none', '', []] and dlpack.found(),
  error_message: 'it needs the dlpack option and no sanitizers',
)

interpreter = find_program('python', 'python3', version: '>=3.14', required: python_option)
has_nanobind = false
if interpreter.found()
  py = import('python').find_installation(
    interpreter.full_path(),
    modules: 'nanobind',
    pure: false,
    required: python_option,
  )
  has_nanobind = py.found() and py.dependency(required: python_option).found()
endif

if not has_nanobind
  if python_tested
    skip = ['-c', 'echo "it needs Python 3.14, nanobind and -Dpython=enabled or auto"; exit 77']
    test('python', find_program('sh'), args: skip, suite: 'python')
  endif
  subdir_done()
endif

nanobind_folder = run_command(
  py,
  ['-c', 'import nanobind; print(*nanobind.__path__)'],
  check: true,
).stdout().strip()
nanobind_headers = declare_dependency(
  compile_args: [
    # include_directories refuses these where the virtual environment is inside the checkout.
    '-isystem' + nanobind_folder / 'include',
    '-isystem' + nanobind_folder / 'ext/robin_map/include',
    '-DPy_LIMITED_API=0x030e0000',
    '-DNB_COMPACT_ASSERTIONS',
    '-includecstdio', # nanobind uses it, and only libstdc++ includes it unasked.
  ],
  dependencies: py.dependency(include_type: 'system').partial_dependency(
    compile_args: true,
    includes: true,
  ),
)
nanobind = static_library(
  'nanobind',
  nanobind_folder / 'src/nb_combined.cpp',
  dependencies: nanobind_headers,
  cpp_args: cpp.get_supported_arguments('-fno-strict-aliasing'),
  gnu_symbol_visibility: 'inlineshidden',
  override_options: ['optimization=2', 'warning_level=0', 'werror=false'],
  pic: true,
)

subdir('gbtkit')

if python_tested
  subdir('tests')
endif
