java_tested = get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
java_option = get_option('java').disable_auto_if(meson.is_subproject()).require(
  host_machine.system() == 'linux' and dlpack.found(),
  error_message: 'the Java binding needs Linux and the dlpack option',
)
java = find_program('java', required: java_option)
maven = find_program('mvn', required: java_option)
jni = dependency('', required: false)
if maven.found() and add_languages('java', native: false, required: java_option)
  jni = dependency('jni', version: '>=25', include_type: 'system', required: java_option)
endif

if not jni.found()
  if java_tested
    skip = ['-c', 'echo "it needs a JDK (25 or later), Maven 3.10 and -Djava=enabled or auto"; exit 77']
    test('java', find_program('sh'), args: skip, suite: 'java')
  endif
  subdir_done()
endif

jni_exports = meson.current_source_dir() / 'src/main/c/exports.map'
has_glibc = cpp.get_define('__GLIBC__', prefix: '#include <cstdlib>') != ''
jni_library = shared_module(
  (has_glibc ? 'gbtkit-jni-linux-' : 'gbtkit-jni-linux-musl-') + host_machine.cpu_family(),
  files(
    'src/main/c/arguments.c',
    'src/main/c/base.c',
    'src/main/c/bucketizer.c',
    'src/main/c/call.c',
    'src/main/c/dlpack.c',
    'src/main/c/drift.c',
    'src/main/c/export.c',
    'src/main/c/heap.c',
    'src/main/c/quantile.c',
    'src/main/c/reply.c',
    'src/main/c/request.c',
    'src/main/c/rows.c',
    'src/main/c/summaries.c',
    'src/main/c/tensor.c',
  ),
  dependencies: [
    gbtkit_static_dep,
    dlpack,
    jni.partial_dependency(compile_args: true, includes: true),
  ],
  link_args: ['-Wl,--version-script=' + jni_exports, '-Wl,-z,defs'],
  link_depends: jni_exports,
)

# Maven downloads its plugins, so it runs only when asked for.
maven_script = find_program('maven.sh')
java_jar = custom_target(
  'java',
  output: ['gbtkit.jar', 'classpath.txt'],
  depfile: 'gbtkit.jar.d',
  command: [maven_script, maven, meson.current_build_dir(), 'package'],
  depends: jni_library,
  build_by_default: false,
)
bindings += {'java': [java_jar]}

if java_tested
  test(
    'java',
    maven_script,
    args: [maven.full_path(), meson.current_build_dir(), 'test'],
    depends: java_jar,
    suite: 'java',
    timeout: 900,
  )
endif
