/* gbtkit/dlpack.h */
#include "gbtkit/dlpack.h"

#include "reply.h"

NATIVE(jlongArray, dlpackView, jlong address, jboolean versioned) {
  BEGIN(call);
  const DLManagedTensorVersioned* managed = Pointer(address);
  tensor_view view = {};
  if (!versioned || managed == nullptr) {
    tensor_view_from_dlpack(Pointer(address), &view, &call.error);
  } else if (managed->version.major == DLPACK_MAJOR_VERSION) {
    tensor_view_from_dlpack(&managed->dl_tensor, &view, &call.error);
  } else {
    Refuse(&call, GBT_UNSUPPORTED_VERSION, "the tensor is of another major version of DLPack");
  }
  return NewView(env, &view);
}

NATIVE(jboolean, dlpackIsReadOnly, jlong address) {
  const DLManagedTensorVersioned* managed = Pointer(address);
  return (managed->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0;
}

NATIVE(jlong, dlpackExport, jlong variable, jboolean versioned) {
  BEGIN(call);
  DLManagedTensorVersioned* managed = nullptr;
  DLManagedTensor* legacy = nullptr;
  if (versioned) {
    tensor_variable_to_dlpack(Pointer(variable), &managed, &call.error);
  } else {
    tensor_variable_to_dlpack_unversioned(Pointer(variable), &legacy, &call.error);
  }
  return versioned ? Address(managed) : Address(legacy);
}

NATIVE(void, dlpackDelete, jlong address, jboolean versioned) {
  DLManagedTensorVersioned* managed = Pointer(address);
  DLManagedTensor* legacy = Pointer(address);
  if (address == 0) return;
  if (versioned && managed->deleter != nullptr) managed->deleter(managed);
  if (!versioned && legacy->deleter != nullptr) legacy->deleter(legacy);
}
