#include "core/sketch/common_key.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/base/checked.h"
#include "core/simd/keys.h"
#include "core/simd/sums.h"
#include "core/simd/ties.h"
#include "core/table/probes.h"

namespace gbt {
namespace {

// A key that about a quarter of the rows have.
template <class Key>
std::optional<Key> GuessCommonKey(RankedRows<Key> rows) {
  constexpr int64_t kProbes = 32;
  std::array<Key, kProbes> probes;
  Probe<Key>(rows.key_span(), probes);
  std::optional<Key> commonest;
  int64_t most = kProbes / 4 - 1;
  for (const Key key : probes) {
    const int64_t count = std::ranges::count(probes, key);
    if (count <= most) continue;
    commonest = key;
    most = count;
  }
  return commonest;
}

}  // namespace

template <class Key>
std::optional<CommonKey> CommonKeyFilter::Remove(RankedRows<Key>& rows) {
  const std::optional<Key> key = GuessCommonKey(rows);
  if (!key) return std::nullopt;
  const int64_t words = DivideRoundingUp(rows.size, 64);
  auto* marks = marks_.Reserve<uint64_t>(words);
  simd::MarkOthers(rows.keys, rows.size, *key, marks);
  const RankedRows<Key> others = picker_.Pick(rows, marks);
  const int64_t count = rows.size - others.size;
  CommonKey common{*key, count, static_cast<double>(count)};
  if (rows.weights != nullptr) {
    auto* const weights = common_weights_.Reserve<double>(rows.size);
    for (uint64_t& word : std::span(marks, words)) word = ~word;
    simd::KeepMarked(rows.weights, marks, rows.size, weights);
    common.weight = simd::SumOf({weights, weights + count});
  }
  rows = others;
  return common;
}

template std::optional<CommonKey> CommonKeyFilter::Remove(RankedRows<int32_t>&);
template std::optional<CommonKey> CommonKeyFilter::Remove(RankedRows<int64_t>&);

}  // namespace gbt
