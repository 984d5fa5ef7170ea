#!/usr/bin/env bash
# cargo.sh COMMAND [ARGUMENT...]: runs Cargo against the library in Meson's build folder.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "${GBTKIT_BUILD:-$here/../../build}" && pwd)
export GBTKIT_LIB_DIR=$build/capi CARGO_TARGET_DIR=$build/bindings/rust/target
exec "${CARGO:-cargo}" "$1" --quiet --locked --manifest-path "$here/Cargo.toml" "${@:2}"
