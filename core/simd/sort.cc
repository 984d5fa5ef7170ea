#include "core/simd/dispatch.h"

#include "core/simd/sort.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/sort.cc"
#include <hwy/foreach_target.h>

#include <hwy/contrib/sort/vqsort-inl.h>

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

template <class T>
void Sort(T* items, int64_t count) {
  hwy::HWY_NAMESPACE::VQSortStatic(items, static_cast<size_t>(count), hwy::SortAscending());
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

template <class T>
void Sort(T* items, int64_t count) {
  GBT_DISPATCH(Sort<T>)(items, count);
}

template void Sort(int32_t*, int64_t);
template void Sort(int64_t*, int64_t);
template void Sort(hwy::uint128_t*, int64_t);

}  // namespace gbt::simd
#endif
