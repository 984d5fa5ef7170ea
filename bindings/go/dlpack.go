//go:build !gbtkit_nodlpack

package gbtkit

/*
#include <gbtkit/gbtkit.h>

// From gbtkit/dlpack.h, which would need DLPack's own header.
struct DLTensor;
struct DLManagedTensor;
struct DLManagedTensorVersioned;
gbt_status tensor_view_from_dlpack(const struct DLTensor*, tensor_view*, gbt_error*);
gbt_status tensor_variable_to_dlpack(
    const tensor_variable*, struct DLManagedTensorVersioned**, gbt_error*);
gbt_status tensor_variable_to_dlpack_unversioned(
    const tensor_variable*, struct DLManagedTensor**, gbt_error*);
*/
import "C"

import "unsafe"

// FromDLPack returns a view of the CPU memory that a struct DLTensor describes. Keep that memory
// alive while you use the view, and do not write to it if its producer marked it read-only.
func FromDLPack(tensor unsafe.Pointer) View {
	return fetchView(nil, func(c *call, view *C.tensor_view) C.gbt_status {
		c.pin(tensor) // Go does not follow a pointer to an incomplete C type.
		return C.tensor_view_from_dlpack((*C.struct_DLTensor)(tensor), view, c.error)
	})
}

// ToDLPack shares the variable's memory as a struct DLManagedTensorVersioned, whose deleter the
// consumer calls. The memory lasts until then, even if the variable is closed. A variable from
// [WrapVariable] is refused.
func (v *Variable[T]) ToDLPack() (unsafe.Pointer, error) {
	return get(func(c *call) unsafe.Pointer {
		var tensor *C.struct_DLManagedTensorVersioned
		c.check(C.tensor_variable_to_dlpack(v.in(c), &tensor, c.error))
		return unsafe.Pointer(tensor)
	})
}

// ToDLPackUnversioned is [Variable.ToDLPack] for a consumer that takes a struct DLManagedTensor.
func (v *Variable[T]) ToDLPackUnversioned() (unsafe.Pointer, error) {
	return get(func(c *call) unsafe.Pointer {
		var tensor *C.struct_DLManagedTensor
		c.check(C.tensor_variable_to_dlpack_unversioned(v.in(c), &tensor, c.error))
		return unsafe.Pointer(tensor)
	})
}
