#include "core/simd/dispatch.h"

#include "core/simd/ties.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/ties.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/simd/marks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

template <class Key>
Order OrderOf(const Key* keys, int64_t count) {
  const hn::ScalableTag<Key> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const bool descending = keys[0] > keys[count - 1];
  const Key* lower = keys + (descending ? 1 : 0);
  const Key* upper = keys + (descending ? 0 : 1);
  for (int64_t i = 0; i < count - 1; i += kLanes) {
    const intptr_t lane =
        hn::FindFirstTrue(d, hn::Gt(hn::LoadU(d, lower + i), hn::LoadU(d, upper + i)));
    if (lane >= 0 && i + lane < count - 1) return Order::kNone;
  }
  return descending ? Order::kDescending : Order::kAscending;
}

template <class Key>
std::ranges::minmax_result<Key> EndsOf(const Key* keys, int64_t count) {
  const hn::ScalableTag<Key> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const int64_t tail = count % kLanes;
  auto least = hn::LoadNOr(hn::Set(d, keys[0]), d, keys, tail);
  auto most = least;
  int64_t i = tail;
  for (; (count - i) % (4 * kLanes) != 0; i += kLanes) {
    least = hn::Min(least, hn::LoadU(d, keys + i));
    most = hn::Max(most, hn::LoadU(d, keys + i));
  }
  // Four vectors meet each other first, so that few steps wait for the one before.
  for (; i < count; i += 4 * kLanes) {
    const auto at = [=](int64_t v) HWY_ATTR { return hn::LoadU(d, keys + i + v * kLanes); };
    least = hn::Min(least, hn::Min(hn::Min(at(0), at(1)), hn::Min(at(2), at(3))));
    most = hn::Max(most, hn::Max(hn::Max(at(0), at(1)), hn::Max(at(2), at(3))));
  }
  return {hn::ReduceMin(d, least), hn::ReduceMax(d, most)};
}

template <class Key>
void MarkOthers(const Key* keys, int64_t count, Key key, uint64_t* marks) {
  const hn::ScalableTag<Key> d;
  const auto others = [=](int64_t first)
                          HWY_ATTR { return hn::Ne(hn::LoadU(d, keys + first), hn::Set(d, key)); };
  StoreMarks(d, count, others, marks);
}

template <class Key>
int64_t CountTies(const Key* sorted, int64_t count, int64_t* keys, double* counts) {
  const hn::ScalableTag<int64_t> d;
  const hn::ScalableTag<double> df;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const auto load = [=](int64_t i) HWY_ATTR {
    const auto loaded = hn::LoadU(hn::Rebind<Key, decltype(d)>(), sorted + i);
    if constexpr (std::is_same_v<Key, int64_t>) {
      return loaded;
    } else {
      return hn::PromoteTo(d, loaded);
    }
  };
  // First each count is of all the keys up to the end of that tie.
  int64_t size = 0;
  int64_t i = 0;
  for (auto passed = hn::Iota(df, 1); i + kLanes < count; i += kLanes) {
    const auto ends_tie = hn::Ne(load(i), load(i + 1));
    hn::CompressStore(passed, hn::RebindMask(df, ends_tie), df, counts + size);
    size += hn::CompressStore(load(i), ends_tie, d, keys + size);
    passed = hn::Add(passed, hn::Set(df, kLanes));
  }
  for (; i < count; ++i) {
    keys[size] = sorted[i];
    counts[size] = static_cast<double>(i + 1);
    if (i + 1 == count || sorted[i] != sorted[i + 1]) ++size;
  }
  for (i = size - 1; i > 0; --i) counts[i] -= counts[i - 1];
  return size;
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

template <class Key>
Order OrderOf(const Key* keys, int64_t count) {
  return GBT_DISPATCH(OrderOf<Key>)(keys, count);
}

template <class Key>
std::ranges::minmax_result<Key> EndsOf(const Key* keys, int64_t count) {
  return GBT_DISPATCH(EndsOf<Key>)(keys, count);
}

template <class Key>
void MarkOthers(const Key* keys, int64_t count, Key key, uint64_t* marks) {
  GBT_DISPATCH(MarkOthers<Key>)(keys, count, key, marks);
}

template <class Key>
int64_t CountTies(const Key* sorted, int64_t count, int64_t* keys, double* counts) {
  return GBT_DISPATCH(CountTies<Key>)(sorted, count, keys, counts);
}

#define GBT_INSTANTIATE(Key)                                            \
  template Order OrderOf(const Key*, int64_t);                          \
  template std::ranges::minmax_result<Key> EndsOf(const Key*, int64_t); \
  template void MarkOthers(const Key*, int64_t, Key, uint64_t*);        \
  template int64_t CountTies(const Key*, int64_t, int64_t*, double*);
GBT_INSTANTIATE(int32_t)
GBT_INSTANTIATE(int64_t)

}  // namespace gbt::simd
#endif
