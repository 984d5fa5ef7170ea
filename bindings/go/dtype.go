package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

import (
	"reflect"
	"unsafe"
)

// Float16 holds the bits of an IEEE 754 half-precision number.
type Float16 uint16

// BFloat16 holds the upper 16 bits of a float32.
type BFloat16 uint16

// Real is the types that a feature's values can have. A named type counts as its underlying type,
// except for [Float16] and [BFloat16].
type Real interface {
	~bool | ~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Element is the types that a tensor can hold.
type Element interface {
	Real | ~complex64 | ~complex128
}

// ID is the types that bucket ids can have.
type ID interface {
	~uint8 | ~uint16 | ~int32
}

// A DType is an [Element] type as a value.
type DType int32

// The element types.
const (
	TypeBool       DType = C.TENSOR_BOOL
	TypeInt8       DType = C.TENSOR_INT8
	TypeInt16      DType = C.TENSOR_INT16
	TypeInt32      DType = C.TENSOR_INT32
	TypeInt64      DType = C.TENSOR_INT64
	TypeUint8      DType = C.TENSOR_UINT8
	TypeUint16     DType = C.TENSOR_UINT16
	TypeUint32     DType = C.TENSOR_UINT32
	TypeUint64     DType = C.TENSOR_UINT64
	TypeFloat16    DType = C.TENSOR_FLOAT16
	TypeBFloat16   DType = C.TENSOR_BFLOAT16
	TypeFloat32    DType = C.TENSOR_FLOAT32
	TypeFloat64    DType = C.TENSOR_FLOAT64
	TypeComplex64  DType = C.TENSOR_COMPLEX64
	TypeComplex128 DType = C.TENSOR_COMPLEX128
)

// 1 where int has 64 bits, and 0 where it has 32.
const wideInt = DType(unsafe.Sizeof(0) / 8)

var dtypeOfKind = [...]DType{
	reflect.Bool:       TypeBool,
	reflect.Int:        TypeInt32 + wideInt,
	reflect.Int8:       TypeInt8,
	reflect.Int16:      TypeInt16,
	reflect.Int32:      TypeInt32,
	reflect.Int64:      TypeInt64,
	reflect.Uint:       TypeUint32 + wideInt,
	reflect.Uint8:      TypeUint8,
	reflect.Uint16:     TypeUint16,
	reflect.Uint32:     TypeUint32,
	reflect.Uint64:     TypeUint64,
	reflect.Float32:    TypeFloat32,
	reflect.Float64:    TypeFloat64,
	reflect.Complex64:  TypeComplex64,
	reflect.Complex128: TypeComplex128,
}

// DTypeOf returns the DType of T.
func DTypeOf[T Element]() DType {
	switch any((*T)(nil)).(type) {
	case *Float16:
		return TypeFloat16
	case *BFloat16:
		return TypeBFloat16
	}
	return dtypeOfKind[reflect.TypeFor[T]().Kind()]
}

// Size returns the bytes in one element, or 0 for an unknown type.
func (t DType) Size() int {
	return int(C.tensor_dtype_size(C.tensor_dtype(t)))
}

// String returns NumPy's name for the type, such as "float32".
func (t DType) String() string {
	return C.GoString(C.tensor_dtype_name(C.tensor_dtype(t)))
}
