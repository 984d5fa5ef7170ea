#include "gbtkit/dlpack.h"

#include <algorithm>
#include <memory>
#include <type_traits>

#include "capi/call.h"
#include "capi/variable.h"
#include "core/tensor/view.h"

using namespace gbt;
using namespace gbt::capi;

namespace {

DLDataType DlpackType(tensor_dtype dtype) {
  const auto code = [dtype] {
    if (dtype == TENSOR_BOOL) return kDLBool;
    if (dtype <= TENSOR_INT64) return kDLInt;
    if (dtype <= TENSOR_UINT64) return kDLUInt;
    if (dtype == TENSOR_BFLOAT16) return kDLBfloat;
    return dtype <= TENSOR_FLOAT64 ? kDLFloat : kDLComplex;
  };
  return {static_cast<uint8_t>(code()), static_cast<uint8_t>(8 * SizeOf(dtype)), 1};
}

tensor_dtype DtypeOf(DLDataType type) {
  for (tensor_dtype dtype = TENSOR_BOOL; SizeOf(dtype) > 0; ++dtype) {
    const DLDataType ours = DlpackType(dtype);
    if (ours.code == type.code && ours.bits == type.bits && ours.lanes == type.lanes) return dtype;
  }
  Fail(GBT_TYPE_MISMATCH, "tensor has an element type that gbtkit lacks: code ", type.code, ", ",
       type.bits, " bits, ", type.lanes, " lanes");
}

// Owns all that a managed tensor points to.
template <class Managed>
struct Export {
  explicit Export(const Variable& variable) : view(variable.view()), memory(variable.memory()) {
    if constexpr (std::is_same_v<Managed, DLManagedTensorVersioned>) {
      managed.version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
      managed.flags = 0;
    }
    managed.manager_ctx = this;
    managed.deleter = [](Managed* self) { delete static_cast<Export*>(self->manager_ctx); };
    managed.dl_tensor = {
        .data = NumElements(view) > 0 ? view.data : nullptr,
        .device = {kDLCPU, 0},
        .ndim = view.rank,
        .dtype = DlpackType(view.dtype),
        .shape = view.shape,
        .strides = view.strides,
        .byte_offset = 0,
    };
  }

  tensor_view view;
  std::shared_ptr<void> memory;
  Managed managed;
};

template <class Managed>
void ExportTo(const tensor_variable* handle, Managed** tensor) {
  Managed*& result = Required(tensor, "tensor");
  const Variable& variable = Required(handle, "variable");
  if (variable.memory() == nullptr) {
    Fail(GBT_FAILED_PRECONDITION,
         "the variable wraps memory that it does not own, so an export could not keep it alive");
  }
  result = &(new Export<Managed>(variable))->managed;
}

}  // namespace

gbt_status tensor_view_from_dlpack(const DLTensor* tensor, tensor_view* view, gbt_error* error) {
  return Call(error, [&] {
    tensor_view& result = Required(view, "view");
    const DLDeviceType device = Required(tensor, "tensor").device.device_type;
    if (device != kDLCPU && device != kDLCUDAHost && device != kDLROCMHost) {
      Fail(GBT_INVALID_ARGUMENT, "tensor has the device type ", int32_t{device},
           ", but must be in CPU memory");
    }
    tensor_view viewed =
        RowMajorLayout(DtypeOf(tensor->dtype),
                       RequiredArray(tensor->shape, tensor->ndim, "tensor.shape"), "tensor");
    // Before DLPack 1.2, a row-major tensor needed no strides.
    if (tensor->strides != nullptr) {
      std::ranges::copy(RequiredArray(tensor->strides, viewed.rank, "tensor.strides"),
                        viewed.strides);
    }
    if (tensor->byte_offset > UINTPTR_MAX - reinterpret_cast<uintptr_t>(tensor->data)) {
      Fail(GBT_OUT_OF_RANGE, "tensor.byte_offset is ", tensor->byte_offset,
           ", which runs off the address space");
    }
    if (tensor->data != nullptr) {
      viewed.data = static_cast<std::byte*>(tensor->data) + tensor->byte_offset;
    }
    CheckView(viewed, "tensor");
    result = viewed;
  });
}

gbt_status tensor_variable_to_dlpack(const tensor_variable* variable,
                                     DLManagedTensorVersioned** tensor, gbt_error* error) {
  return Call(error, [&] { ExportTo(variable, tensor); });
}

gbt_status tensor_variable_to_dlpack_unversioned(const tensor_variable* variable,
                                                 DLManagedTensor** tensor, gbt_error* error) {
  return Call(error, [&] { ExportTo(variable, tensor); });
}
