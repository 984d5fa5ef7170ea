// Package dlpack is a consumer of DLPack tensors for the tests, which cannot use cgo themselves.
package dlpack

// static void call(void* deleter, void* tensor) { ((void (*)(void*))deleter)(tensor); }
import "C"

import "unsafe"

// Tensor has the layout of DLTensor.
type Tensor struct {
	Data                 unsafe.Pointer
	DeviceType, DeviceID int32
	Rank                 int32
	Code, Bits           uint8
	Lanes                uint16
	Shape, Strides       *int64
	ByteOffset           uint64
}

// Managed has the layout of DLManagedTensor.
type Managed struct {
	Tensor
	_, deleter unsafe.Pointer
}

// Versioned has the layout of DLManagedTensorVersioned.
type Versioned struct {
	Major, Minor uint32
	_, deleter   unsafe.Pointer
	Flags        uint64
	Tensor
}

// Delete calls the producer's deleter.
func (m *Managed) Delete() { C.call(m.deleter, unsafe.Pointer(m)) }

// Delete calls the producer's deleter.
func (v *Versioned) Delete() { C.call(v.deleter, unsafe.Pointer(v)) }
