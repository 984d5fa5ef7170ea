#include "core/tensor/variable.h"

#include <cstdlib>

#include "core/base/error.h"
#include "core/tensor/assign.h"
#include "core/tensor/slice.h"
#include "core/tensor/view.h"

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
}

void Variable::Read(const tensor_slice& slice, const tensor_view& result,
                    const tensor_copy_options& options) const {
  const tensor_view part = SliceView(view_, slice);
  const auto copy = [&] { Assign({result, "result"}, {part, "the slice"}, options); };
  // A read into the variable's own memory is also a write.
  if (MayOverlap(result, view_)) {
    const auto lock = LockToWrite();
    copy();
  } else {
    const auto lock = LockToRead();
    copy();
  }
}

void Variable::Write(const tensor_slice& slice, const tensor_view& value,
                     const tensor_copy_options& options) {
  const tensor_view part = SliceView(view_, slice);
  const auto lock = LockToWrite();
  Assign({part, "the slice"}, {value, "value"}, options);
}

std::shared_lock<std::shared_mutex> Variable::LockToRead() const {
  const std::scoped_lock turn(turnstile_);
  return std::shared_lock(mutex_);
}

std::unique_lock<std::shared_mutex> Variable::LockToWrite() const {
  if (std::unique_lock lock(mutex_, std::try_to_lock); lock) return lock;
  const std::scoped_lock turn(turnstile_);
  return std::unique_lock(mutex_);
}

}  // namespace gbt
