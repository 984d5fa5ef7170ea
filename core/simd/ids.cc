#include "core/simd/dispatch.h"

#include "core/simd/ids.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/ids.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/simd/marks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

template <class Id>
void MakeIds(const int32_t* positions, int64_t count, int32_t first_id, const uint64_t* present,
             int32_t missing_id, void* out) {
  const hn::ScalableTag<int32_t> d;
  const hn::ScalableTag<int16_t> d16;
  const hn::ScalableTag<Id> d_id;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const auto wide_ids = [=](int64_t i) HWY_ATTR {
    const auto ids = hn::Add(hn::LoadU(d, positions + i), hn::Set(d, first_id));
    if (present == nullptr) return ids;
    return hn::IfThenElse(LoadMarks(d, present, i), ids, hn::Set(d, missing_id));
  };
  const auto pack = [=](auto tag, int64_t i) HWY_ATTR {
    return hn::OrderedDemote2To(tag, wide_ids(i), wide_ids(i + kLanes));
  };
  auto* ids = static_cast<Id*>(out);
  for (int64_t i = 0; i < count; i += hn::MaxLanes(d_id)) {
    if constexpr (sizeof(Id) == 4) {
      hn::StoreU(wide_ids(i), d_id, ids + i);
    } else if constexpr (sizeof(Id) == 2) {
      hn::StoreU(pack(d_id, i), d_id, ids + i);
    } else {
      const auto bytes = hn::OrderedDemote2To(d_id, pack(d16, i), pack(d16, i + 2 * kLanes));
      hn::StoreU(bytes, d_id, ids + i);
    }
  }
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

void MakeIds(const int32_t* positions, int64_t count, int32_t first_id, const uint64_t* present,
             int32_t missing_id, int64_t id_size, void* ids) {
  const auto kernel = id_size == 1   ? GBT_DISPATCH(MakeIds<uint8_t>)
                      : id_size == 2 ? GBT_DISPATCH(MakeIds<uint16_t>)
                                     : GBT_DISPATCH(MakeIds<int32_t>);
  kernel(positions, count, first_id, present, missing_id, ids);
}

}  // namespace gbt::simd
#endif
