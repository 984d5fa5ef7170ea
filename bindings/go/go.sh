#!/usr/bin/env bash
# go.sh ARGUMENT...: runs `go` against the library in the Meson build folder, without installing it.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$(cd "${GBTKIT_BUILD:-$root/build}" && pwd)

export CGO_ENABLED=1 CC=${CC:-cc} CXX=${CXX:-c++}
export PKG_CONFIG_PATH=$build/meson-uninstalled${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}

# Go's build cache sees these variables, but neither pkg-config's answer nor headers outside the
# package. So they name the build folder and the headers' contents.
export CGO_LDFLAGS="${CGO_LDFLAGS-} '-Wl,-rpath,$build/capi'"
headers=$(cat "$root"/capi/include/gbtkit/*.h | cksum)
export CGO_CPPFLAGS="${CGO_CPPFLAGS-} -DGBTKIT_HEADERS=${headers%% *}"

exec "${GO:-go}" "$@"
