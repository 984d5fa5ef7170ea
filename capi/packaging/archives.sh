#!/usr/bin/env bash
# archives.sh FOLDER: writes an archive of the C library for this platform.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build-package # As deep as build/, so that ccache sees the same commands.
out=$(mkdir -p "$1" && cd "$1" && pwd)
version=$(sed -n 's/^#define GBT_VERSION "\(.*\)"$/\1/p' "$root/capi/include/gbtkit/base.h")
library=gbtkit-$version-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)

[[ -f $build/build.ninja ]] ||
  meson setup "$build" "$root" --prefix=/ --libdir=lib --auto-features=disabled -Ddlpack=enabled \
    -Dpkgconfig.relocatable=true
rm -rf "${build:?}/$library"
meson install -C "$build" --quiet --skip-subprojects --destdir "$build/$library"
tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner \
  --file "$out/$library.tar.gz" --directory "$build" "$library"
