#include "core/simd/dispatch.h"

#include "core/simd/texts.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/texts.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/simd/marks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

template <class Offset>
int64_t LongestText(const Offset* offsets, int64_t count) {
  const hn::ScalableTag<Offset> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  auto longest = hn::Zero(d);
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    longest = hn::Max(longest, hn::Sub(hn::LoadU(d, offsets + i + 1), hn::LoadU(d, offsets + i)));
  }
  Offset most = hn::ReduceMax(d, longest);
  for (; i < count; ++i) most = std::max(most, offsets[i + 1] - offsets[i]);
  return most;
}

// Each block of four lanes is one view.
ViewSurvey SurveyViews(const TextView* views, int64_t count) {
  const hn::ScalableTag<uint32_t> d;
  const hn::RebindToSigned<decltype(d)> di;
  constexpr int64_t kViews = hn::MaxLanes(d) / 4;
  const auto is_size = hn::Dup128VecFromValues(d, ~0U, 0, 0, 0);
  auto least = hn::Set(d, ~0U);
  auto most = hn::Zero(d);
  const auto see = [&](hn::Vec<decltype(d)> fields) HWY_ATTR {
    const auto sizes = hn::BitCast(di, hn::Broadcast<0>(fields));
    const auto in_place =
        hn::BitCast(d, hn::VecFromMask(di, hn::Lt(sizes, hn::Set(di, TextView::kMostInPlace + 1))));
    least = hn::Min(least, hn::Or(fields, in_place));
    most = hn::Max(most, hn::AndNot(hn::AndNot(is_size, in_place), fields));
  };
  const auto* const fields = reinterpret_cast<const uint32_t*>(views);
  int64_t i = 0;
  for (; i + kViews <= count; i += kViews) see(hn::LoadU(d, fields + 4 * i));
  for (; i < count; ++i) see(hn::LoadDup128(d, fields + 4 * i));
  const auto most_in = [&](uint32_t lane, hn::Vec<decltype(d)> all) HWY_ATTR {
    return hn::ReduceMax(
        d,
        hn::IfThenElseZero(hn::Eq(hn::Dup128VecFromValues(d, 0, 1, 2, 3), hn::Set(d, lane)), all));
  };
  const uint32_t last_buffer = most_in(2, most);
  return {most_in(0, most), std::min(~most_in(2, hn::Not(least)), last_buffer), last_buffer,
          most_in(3, most)};
}

void SettleAbsent(int32_t* numbers, int64_t count, int32_t absent, int32_t least, uint64_t* marks) {
  const hn::ScalableTag<int32_t> d;
  const auto settle = [=](int64_t i) HWY_ATTR {
    const auto found = hn::LoadU(d, numbers + i);
    hn::StoreU(hn::IfNegativeThenElse(found, hn::Set(d, absent), found), d, numbers + i);
    return hn::Lt(found, hn::Set(d, least));
  };
  StoreMarks(d, count, settle, marks);
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

template <class Offset>
int64_t LongestText(const Offset* offsets, int64_t count) {
  return GBT_DISPATCH(LongestText<Offset>)(offsets, count);
}

template int64_t LongestText(const int32_t*, int64_t);
template int64_t LongestText(const int64_t*, int64_t);

ViewSurvey SurveyViews(const TextView* views, int64_t count) {
  return GBT_DISPATCH(SurveyViews)(views, count);
}

void SettleAbsent(int32_t* numbers, int64_t count, int32_t absent, int32_t least, uint64_t* marks) {
  GBT_DISPATCH(SettleAbsent)(numbers, count, absent, least, marks);
}

}  // namespace gbt::simd
#endif
