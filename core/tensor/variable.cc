#include "core/tensor/variable.h"

#include <cstdlib>

#include "core/base/error.h"
#include "core/tensor/rows.h"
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

template <class Reader>
void Variable::ReadInto(const Operand& result, const Reader& read) const {
  // A read into the variable's own memory is also a write.
  if (MayOverlap(result, Whole())) {
    const std::scoped_lock lock(mutex_);
    read();
  } else {
    const std::shared_lock lock(mutex_);
    read();
  }
}

void Variable::Read(const tensor_slice& slice, const Operand& result, CopyOptions options) const {
  const tensor_view part = SliceView(view_, slice);
  ReadInto(result, [&] { Assign(result, {part, addresses_, "the slice"}, options); });
}

void Variable::Write(const tensor_slice& slice, const Operand& value, CopyOptions options) {
  const tensor_view part = SliceView(view_, slice);
  const std::scoped_lock lock(mutex_);
  Assign({part, addresses_, "the slice"}, value, options);
}

void Variable::Add(const tensor_slice& slice, const Operand& value, CopyOptions options) {
  const tensor_view part = SliceView(view_, slice);
  const std::scoped_lock lock(mutex_);
  gbt::Add({part, addresses_, "the slice"}, value, options);
}

void Variable::Gather(const Operand& indices, const Operand& result, CopyOptions options) const {
  ReadInto(result, [&] { gbt::Gather(Whole(), indices, result, options); });
}

void Variable::Scatter(const Operand& indices, const Operand& updates, CopyOptions options) {
  const std::scoped_lock lock(mutex_);
  gbt::Scatter(Whole(), indices, updates, options);
}

void Variable::ScatterAdd(const Operand& indices, const Operand& updates, CopyOptions options) {
  const std::scoped_lock lock(mutex_);
  gbt::ScatterAdd(Whole(), indices, updates, options);
}

}  // namespace gbt
