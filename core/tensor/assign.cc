#include "core/tensor/assign.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <numeric>
#include <span>

#include "core/base/error.h"
#include "core/base/scratch.h"
#include "core/tensor/copy.h"

namespace gbt {
namespace {

// NumPy's rule for assignment: axes are matched from the last, and missing ones and those of
// extent 1 are stretched. The source may have more axes, if their extent is 1.
bool Broadcast(const tensor_view& from, const tensor_view& to, tensor_view& stretched) {
  stretched = {from.data, from.dtype, to.rank, {}, {}};
  std::copy_n(to.shape, to.rank, stretched.shape);
  for (int axis = 0; axis < from.rank; ++axis) {
    if (from.shape[axis] == 1) continue;
    const int match = axis + to.rank - from.rank;
    if (match < 0 || to.shape[match] != from.shape[axis]) return false;
    stretched.strides[match] = from.strides[axis];
  }
  return true;
}

bool SameElements(const tensor_view& a, const tensor_view& b) {
  for (int axis = 0; axis < a.rank; ++axis) {
    if (a.shape[axis] > 1 && a.strides[axis] != b.strides[axis]) return false;
  }
  return a.data == b.data;
}

void CopyThroughTemporary(const tensor_view& to, const tensor_view& from, int max_threads) {
  // The temporary holds a repeated element once, and orders its axes as `to` does, so that the
  // copy transposes once at most.
  std::array<int, TENSOR_MAX_RANK> storage{};
  const std::span finest_first(storage.data(), to.rank);
  std::iota(finest_first.begin(), finest_first.end(), 0);
  std::ranges::sort(finest_first, {},
                    [&](int axis) { return to.shape[axis] > 1 ? std::abs(to.strides[axis]) : 0; });
  tensor_view distinct = from;
  tensor_view temporary = from;
  int64_t count = 1;
  for (const int axis : finest_first) {
    if (from.strides[axis] == 0) {
      distinct.shape[axis] = temporary.shape[axis] = 1;
    } else {
      temporary.strides[axis] = count;
      count *= from.shape[axis];
    }
  }

  alignas(64) std::array<std::byte, 4096> small;
  Scratch large;
  const int64_t bytes = count * SizeOf(from.dtype);
  temporary.data = bytes <= std::ssize(small) ? small.data() : large.Reserve<std::byte>(bytes);
  CopyElements(temporary, distinct, max_threads);
  std::copy_n(to.shape, to.rank, temporary.shape);
  CopyElements(to, temporary, max_threads);
}

void AssignSameShape(const tensor_view& to, const tensor_view& from, int max_threads) {
  if (!MayOverlap(to, from)) {
    CopyElements(to, from, max_threads);
  } else if (!SameElements(to, from)) {
    CopyThroughTemporary(to, from, max_threads);
  }
}

}  // namespace

void internal::AssignAnyViews(Operand to, Operand from, CopyOptions options) {
  if (to.view.dtype != from.view.dtype) {
    Fail(GBT_TYPE_MISMATCH, from.name, " is ", NameOf(from.view.dtype), ", but ", to.name, " is ",
         NameOf(to.view.dtype));
  }
  if (SameShape(to.view, from.view)) {
    AssignSameShape(to.view, from.view, options.max_threads);
    return;
  }
  tensor_view stretched;
  const bool stretches = Broadcast(from.view, to.view, stretched);
  if (!stretches || !options.broadcast) {
    Fail(GBT_SHAPE_MISMATCH, from.name, " has shape ", ShapeText(from.view), ", but ", to.name,
         " has shape ", ShapeText(to.view), stretches ? "; the broadcast option allows this" : "");
  }
  AssignSameShape(to.view, stretched, options.max_threads);
}

}  // namespace gbt
