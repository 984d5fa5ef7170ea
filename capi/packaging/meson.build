# How other builds find the installed library.

fs = import('fs')
uses_libcxx = cpp.get_define('_LIBCPP_VERSION', prefix: '#include <version>') != ''
cxx_runtime = uses_libcxx ? 'c++' : 'stdc++'
static_name = fs.name(libgbtkit.get_static_lib().full_path())

# A linker prefers the shared library where a folder has both, so `pkg-config --static` first names a
# folder that has only the static one. Private flags follow a file's public ones, but precede those
# of what it requires: hence the second file.
install_symlink(
  static_name,
  install_dir: get_option('libdir') / 'gbtkit-static',
  pointing_to: '..' / static_name,
)

pkgconfig = import('pkgconfig')
pkgconfig.generate(
  name: 'gbtkit',
  description: 'Quantile sketches, bucket boundaries and strided tensors',
  requires: 'gbtkit-link = ' + meson.project_version(),
  extra_cflags: '-I${headerdir}',
  libraries_private: '-L${libdir}/gbtkit-static',
  variables: {'headerdir': '${includedir}'},
  uninstalled_variables: {'headerdir': '${srcdir}/capi/include'},
)
pkgconfig.generate(
  name: 'gbtkit-link',
  description: 'Part of gbtkit: ask for that instead',
  libraries: ['-L${linkdir}', '-lgbtkit'],
  libraries_private: ['-l' + cxx_runtime, '-lm', '-pthread'],
  variables: {'linkdir': '${libdir}'},
  uninstalled_variables: {'linkdir': '${prefix}/capi'},
)

cmake_folder = get_option('libdir') / 'cmake/gbtkit'
cmake_values = {
  'VERSION': meson.project_version(),
  'MAJOR_VERSION': meson.project_version().split('.')[0],
  'INCLUDE_FOLDER': fs.relative_to(
    get_option('prefix') / get_option('includedir'),
    get_option('prefix') / cmake_folder,
  ),
  'SHARED_NAME': fs.name(libgbtkit.get_shared_lib().full_path()),
  'STATIC_NAME': static_name,
  'CXX_RUNTIME': cxx_runtime,
}
foreach name : ['gbtkitConfig.cmake', 'gbtkitConfigVersion.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: cmake_values,
    format: 'cmake@',
    install_dir: cmake_folder,
  )
endforeach
