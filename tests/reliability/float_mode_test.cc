// The caller's rounding, flush-to-zero and traps change no result, and are left as they were.
#include <cfenv>
#include <cmath>

#include "tests/reliability/support.h"

namespace gbt::test {
namespace {

#ifdef __x86_64__
constexpr uint64_t kFlushToZero = 0x8040;  // For results, and for operands.
constexpr uint64_t kTraps = 0x1E80;        // All but that on a subnormal operand.
uint64_t Controls() { return __builtin_ia32_stmxcsr() & ~0x3FU; }
void SetControls(uint64_t bits) { __builtin_ia32_ldmxcsr(bits); }
#else
constexpr uint64_t kFlushToZero = 1 << 24;
constexpr uint64_t kTraps = 0;  // Few CPUs have any.
uint64_t Controls() {
  uint64_t bits = 0;
  asm volatile("mrs %0, fpcr" : "=r"(bits));
  return bits;
}
void SetControls(uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }
#endif

// Runs `call` with this rounding, and with these control bits flipped.
auto InMode(int rounding, uint64_t flipped, const auto& call) {
  std::fesetround(rounding);
  SetControls(Controls() ^ flipped);
  const uint64_t controls = Controls();
  auto result = call();
  const bool kept = Controls() == controls;
  std::fesetenv(FE_DFL_ENV);
  CHECK(kept);
  return result;
}

TEST_CASE("results are the same in every mode") {
  const MixedRows rows(0, 20'000);
  const auto results = [&] { return ResultsFrom(rows); };
  // This comes first, so that the pool's threads start in the odd mode and inherit it.
  const Samples first = InMode(FE_UPWARD, kFlushToZero, results);
  const Samples expected = results();
  CHECK((first == expected));
  CHECK((InMode(FE_DOWNWARD, kTraps, results) == expected));
  CHECK((InMode(FE_TOWARDZERO, 0, results) == expected));
}

TEST_CASE("sums are the same in every mode") {
  const auto sums = [] {
    std::vector<float> items = {1, 1e-40F, INFINITY, 3e38F};
    const std::vector<float> terms = {1e-10F, 1e-40F, -INFINITY, 3e38F};
    const std::vector<int32_t> rows = {0, 1, 2, 3};
    const tensor_view target = VectorOf(items);
    const tensor_view value = VectorOf(terms);
    const tensor_view indices = VectorOf(rows);
    const tensor_slice all{};
    Call(tensor_view_strided_slice_add, &target, &all, &value, nullptr);
    Call(tensor_view_scatter_add, &target, &indices, &value, nullptr);
    return std::string(static_cast<const char*>(target.data), items.size() * sizeof(float));
  };
  CHECK((InMode(FE_UPWARD, kFlushToZero, sums) == sums()));
  CHECK((InMode(FE_TOWARDZERO, kTraps, sums) == sums()));
}

TEST_CASE("a source runs in the caller's mode, and may change it") {
  const MixedRows rows(0, kSampleRows);
  const Resource expected = Create(4);
  Add(expected, rows.batch());

  const Resource resource = Create(4);
  uint64_t seen = 0;
  const auto next = [&] {
    if (seen != 0) return gbt_batch{};
    seen = Controls();
    SetControls(seen | kFlushToZero);
    return rows.batch();
  };
  std::fesetround(FE_UPWARD);
  const uint64_t controls = Controls();
  const gbt_status status = AddAll(resource, next, nullptr);
  const uint64_t left = Controls();
  std::fesetenv(FE_DFL_ENV);
  CHECK(status == GBT_OK);
  CHECK(seen == controls);
  CHECK(left == (controls | kFlushToZero));
  CHECK((Save(resource) == Save(expected)));
}

}  // namespace
}  // namespace gbt::test
