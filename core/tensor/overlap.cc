// Whether two views share a byte. With every stride made positive, a byte of one view is counted up
// from its lowest address and a byte of the other down from its highest. They meet where the two
// counts add up to the distance between those addresses: a knapsack problem. That is hard in
// general, but strides that nest, as those of slices do, leave few choices to try.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

#include "core/tensor/view.h"

namespace gbt {
namespace {

class OverlapSearch {
 public:
  OverlapSearch(const tensor_view& a, const tensor_view& b)
      : within_elements_(SizeOf(a.dtype) + SizeOf(b.dtype) - 2) {
    AddAxes(a);
    AddAxes(b);
    std::ranges::sort(terms_.begin(), terms_.begin() + count_, {}, &Term::stride);
    uint64_t reach = within_elements_;
    uint64_t divisor = 0;
    for (int i = 0; i < count_; ++i) {
      terms_[i].finer_reach = reach;
      terms_[i].divisor = divisor = std::gcd(divisor, terms_[i].stride);
      reach += terms_[i].stride * terms_[i].max_steps;
    }
  }

  bool MayReach(uint64_t distance) { return MayReach(distance, count_); }

 private:
  struct Term {
    uint64_t stride;  // In bytes.
    uint64_t max_steps;
    uint64_t finer_reach;  // The most that the terms before this one add.
    uint64_t divisor;      // Of this stride and those before it.
  };

  void AddAxes(const tensor_view& view) {
    for (int axis = 0; axis < view.rank; ++axis) {
      if (view.shape[axis] == 1 || view.strides[axis] == 0) continue;
      const uint64_t stride = std::abs(view.strides[axis]) * SizeOf(view.dtype);
      int i = 0;
      while (i < count_ && terms_[i].stride != stride) ++i;
      count_ = std::max(count_, i + 1);
      terms_[i].stride = stride;
      terms_[i].max_steps += view.shape[axis] - 1;
    }
  }

  // Whether steps of the `count` smallest strides may add up to `distance`.
  bool MayReach(uint64_t distance, int count) {
    if (count == 0) return distance <= within_elements_;
    const Term& term = terms_[count - 1];
    if (distance % term.divisor > within_elements_) return false;
    const uint64_t fewest =
        distance > term.finer_reach ? (distance - term.finer_reach - 1) / term.stride + 1 : 0;
    const uint64_t most = std::min(distance / term.stride, term.max_steps);
    for (uint64_t steps = fewest; steps <= most; ++steps) {
      if (--tries_left_ < 0 || MayReach(distance - steps * term.stride, count - 1)) return true;
    }
    return false;
  }

  std::array<Term, size_t{2} * TENSOR_MAX_RANK> terms_{};
  int count_ = 0;
  uint64_t within_elements_;  // The most that the offsets within the two elements add.
  int tries_left_ = 256;      // After these, the answer is that they may overlap.
};

}  // namespace

bool MayOverlap(const tensor_view& a, const tensor_view& b) {
  const AddressRange a_range = AddressesOf(a);
  const AddressRange b_range = AddressesOf(b);
  if (!a_range.Meets(b_range)) return false;
  return OverlapSearch(a, b).MayReach(b_range.end - 1 - a_range.begin);
}

}  // namespace gbt
