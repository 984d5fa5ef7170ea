#!/usr/bin/env bash
# archives.sh FOLDER: writes the source archive, and one of the C library for this platform.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build-package # As deep as build/, so that ccache sees the same commands.
out=$(mkdir -p "$1" && cd "$1" && pwd)
version=$(sed -n 's/^#define GBT_VERSION "\(.*\)"$/\1/p' "$root/capi/include/gbtkit/base.h")
library=gbtkit-$version-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)

archive() {
  tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner "$@"
}

# The S keeps the prefix out of the targets of links.
git -C "$root" ls-files -z | archive --file "$out/gbtkit-$version.tar.gz" --directory "$root" \
  --transform "s,^,gbtkit-$version/,S" --null --files-from -

[[ -f $build/build.ninja ]] ||
  meson setup "$build" "$root" --prefix=/ --libdir=lib --auto-features=disabled -Ddlpack=enabled \
    -Dpkgconfig.relocatable=true
rm -rf "${build:?}/$library"
meson install -C "$build" --quiet --skip-subprojects --destdir "$build/$library"
archive --file "$out/$library.tar.gz" --directory "$build" "$library"
