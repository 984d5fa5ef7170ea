#include "core/tensor/variable.h"

#include <cstdlib>

#include "core/base/error.h"
#include "core/tensor/slice.h"

namespace gbt {

Variable::Variable(tensor_dtype dtype, std::span<const int64_t> shape)
    : view_(RowMajorLayout(dtype, shape, "variable")) {
  constexpr size_t kAlignment = 64;
  const size_t bytes = NumElements(view_) * SizeOf(dtype);
  size_t room = bytes + kAlignment;
  // Unlike new and memset, calloc leaves a large variable's pages untouched until they are used.
  memory_.reset(std::calloc(room, 1), std::free);
  if (memory_ == nullptr) {
    Fail(GBT_OUT_OF_MEMORY, "out of memory for a variable of shape ", ShapeText(view_), " (", bytes,
         " bytes)");
  }
  view_.data = memory_.get();
  std::align(kAlignment, bytes, view_.data, room);
  addresses_ = AddressesOf(view_);
}

void Variable::Read(const tensor_slice& slice, const Operand& result, CopyOptions options) const {
  const tensor_view part = SliceView(view_, slice);
  const auto copy = [&] { Assign(result, {part, addresses_, "the slice"}, options); };
  // A read into the variable's own memory is also a write.
  if (result.within.Meets(addresses_) && MayOverlap(result.view, view_)) {
    const std::scoped_lock lock(mutex_);
    copy();
  } else {
    const std::shared_lock lock(mutex_);
    copy();
  }
}

void Variable::Write(const tensor_slice& slice, const Operand& value, CopyOptions options) {
  const tensor_view part = SliceView(view_, slice);
  const std::scoped_lock lock(mutex_);
  Assign({part, addresses_, "the slice"}, value, options);
}

}  // namespace gbt
