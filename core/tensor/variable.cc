#include "core/tensor/variable.h"

#include <cstdlib>

#include "core/base/error.h"
#include "core/tensor/slice.h"

namespace gbt {
namespace {

bool IsBrief(const tensor_view& part) { return NumElements(part) <= 256; }

}  // namespace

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
  // A read into the variable's own memory is also a write.
  const bool writes = result.within.Meets(addresses_) && MayOverlap(result.view, view_);
  const AccessLock::Guard guard(lock_, {.writes = writes, .is_brief = IsBrief(result.view)});
  Assign(result, {part, addresses_, "the slice"}, options);
}

void Variable::Write(const tensor_slice& slice, const Operand& value, CopyOptions options) {
  const tensor_view part = SliceView(view_, slice);
  const AccessLock::Guard guard(lock_, {.writes = true, .is_brief = IsBrief(part)});
  Assign({part, addresses_, "the slice"}, value, options);
}

}  // namespace gbt
