#!/usr/bin/env bash
# The long checks, which docs/reliability.md describes. `./dev check` runs this once it has installed
# the tools and made the ordinary build.
set -euo pipefail
cd "$(dirname "$0")/../.."

all_checks=(address fuzz thread growth aarch64 no-avx packages)
work=$GBTKIT_BUILD-check
ccache=$(type -P ccache || true)

# A test asks for more memory than there is, and expects a refusal.
export ASAN_OPTIONS=allocator_may_return_null=1 TSAN_OPTIONS=allocator_may_return_null=1
export UBSAN_OPTIONS=print_stacktrace=1

fail() {
  echo "check: $*" >&2
  exit 1
}

require() {
  type -P "$1" >/dev/null || fail "$1 is not on the PATH: install $2"
}

# configure NAME CC CXX FILE_OPTION makes $build the build that NAME.ini describes.
configure() {
  require "$3" "it, or micromamba"
  build=$work/$1
  local log file=tests/check/$1.ini
  [[ ! $build/build.ninja -nt $file ]] || return 0
  rm -rf "$build"
  log=$(CC="$ccache $2" CXX="$ccache $3" meson setup "$build" "$4" "$file" --werror \
    -Dauto_features=disabled -Dtests=enabled -Ddlpack=enabled 2>&1) || fail "$log"
}

with_clang() {
  configure "$1" clang clang++ --native-file
}

run_tests() {
  meson test -C "$build" --print-errorlogs "$@"
}

# Checks that the command saves the samples that the ordinary build does on this CPU.
saves_same_bytes() {
  rm -rf "$work/samples" "$work/their-samples"
  "$GBTKIT_BUILD/tests/reliability/save_samples" "$work"/samples/{small,large}
  "$@" "$work"/their-samples/{small,large}
  diff --recursive --brief "$work/samples" "$work/their-samples"
}

check_address() {
  with_clang address
  run_tests --suite unit --suite reliability --suite conformance
}

# A fixed number of inputs from a fixed seed, or with FUZZ_SECONDS, that long from a random one.
check_fuzz() {
  with_clang address
  ninja -C "$build" fuzzers
  "$GBTKIT_BUILD/tests/reliability/save_samples" "$work/samples/small"
  local name runs log
  while read -r name runs; do
    local corpus=$work/corpus/$name options=(-max_len=512)
    [[ $name != load* ]] || options=(-max_len=8192 "$work/samples/small" tests/reliability/format*/)
    [[ ! -f tests/fuzz/$name.dict ]] || options+=(-dict="tests/fuzz/$name.dict")
    if [[ -n ${FUZZ_SECONDS-} ]]; then
      options+=(-max_total_time="$FUZZ_SECONDS")
    else
      rm -rf "$corpus"
      options+=(-seed=1 -runs="$runs" -reload=0)
    fi
    mkdir -p "$corpus"
    log=$("$build/tests/fuzz/$name" "$corpus" "${options[@]}" -len_control=0 -malloc_limit_mb=256 \
      -timeout=300 -artifact_prefix="$work/$name-" 2>&1) || fail "$(tail -n 60 <<<"$log")"
    echo "$name: ${log##*$'\n'}"
  done <<'END'
calls 3000
columns 20000
load 100000
load_sealed 30000
slices 100000
sparse 10000
summaries 10000
tables 3000
END
}

check_thread() {
  with_clang thread
  run_tests concurrency locks variable waiting
}

check_growth() {
  with_clang growth
  ninja -C "$build" tests/reliability/growth
  "$build/tests/reliability/growth"
}

check_aarch64() {
  require qemu-aarch64 "QEMU's user-mode emulators (Debian's qemu-user)"
  local prefix=aarch64-conda-linux-gnu
  type -P $prefix-g++ >/dev/null || prefix=aarch64-linux-gnu
  require $prefix-g++ "it, or micromamba"
  local -x QEMU_LD_PREFIX QEMU_SET_ENV
  QEMU_LD_PREFIX=$(dirname "$($prefix-g++ -print-file-name=ld-linux-aarch64.so.1)")/..
  QEMU_SET_ENV=LD_LIBRARY_PATH=$(dirname "$($prefix-g++ -print-file-name=libstdc++.so.6)")
  AR=$prefix-ar configure aarch64 $prefix-gcc $prefix-g++ --cross-file
  run_tests {conformance,add,bucketize,copy,search,text_forms,ties}' on neon' float_mode fixtures
  ninja -C "$build" tests/reliability/save_samples
  saves_same_bytes qemu-aarch64 "$build/tests/reliability/save_samples"
}

check_no-avx() {
  require qemu-x86_64 "QEMU's user-mode emulators (Debian's qemu-user)"
  # QEMU's plainest x86-64 has nothing past SSE3.
  local emulate=(qemu-x86_64 -cpu qemu64)
  "${emulate[@]}" "$GBTKIT_BUILD/tests/conformance/conformance" tests/conformance/*.jsonl
  saves_same_bytes "${emulate[@]}" "$GBTKIT_BUILD/tests/reliability/save_samples"

  # A test exits with 77 if the library is not on the target that GBTKIT_SIMD names.
  local float16=("$GBTKIT_BUILD/tests/unit/value_types_test" --minimal --test-case='*16-bit float*')
  GBTKIT_SIMD=avx2 qemu-x86_64 -cpu max "${float16[@]}"
  # glibc's own string functions take these two to imply BMI1 and SSSE3, and would crash.
  local -x GLIBC_TUNABLES=glibc.cpu.hwcaps=-BMI2,-SSE4_2
  local feature status
  for feature in sse3 ssse3 sse4.1 sse4.2 popcnt pclmulqdq aes xsave avx avx2 bmi1 bmi2 fma f16c; do
    qemu-x86_64 -cpu "max,-$feature" "${float16[@]}" || fail "float16 fails without $feature"
    status=0
    GBTKIT_SIMD=avx2 qemu-x86_64 -cpu "max,-$feature" "${float16[@]}" >/dev/null || status=$?
    ((status == 77)) || fail "AVX2 is chosen without $feature"
  done
}

check_packages() {
  local built
  built=$(cat build-package/platforms.txt) || fail "there are no packages: run ./dev package"
  [[ $built != *windows* ]] || require wine "Debian's wine and wine64"
  [[ $built != *musl-x86_64* ]] || [[ -e /lib/ld-musl-x86_64.so.1 ]] || fail "install Debian's musl"
  [[ ! $built =~ linux(-musl)?-aarch64 ]] || require qemu-aarch64 "Debian's qemu-user"
  PYTHONPATH=tests/check python3 -B -m packages
}

(($#)) || set -- "${all_checks[@]}"
for name; do
  declare -F "check_$name" >/dev/null || fail "there is no check named '$name': try ${all_checks[*]}"
done
for name; do
  SECONDS=0
  "check_$name"
  echo "check: $name passed in $SECONDS s"
done
