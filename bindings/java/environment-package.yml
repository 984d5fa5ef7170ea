# What bindings/java/package installs in .env/ to build the jar's native libraries for glibc 2.28.
channels:
  - conda-forge
dependencies:
  - gxx_impl_linux-64=16
  - gxx_impl_linux-aarch64>=15
  - sysroot_linux-64=2.28
  - sysroot_linux-aarch64=2.28
  - libhwy=1.4
  - eigen=5
  - dlpack=1
  - meson>=1.4
  - ninja
  - pkg-config
  - patchelf
