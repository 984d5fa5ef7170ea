package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

import "unsafe"

// A Variable is a tensor whose reads and writes are atomic to one another. Close it.
type Variable[T Element] struct {
	handle[*C.tensor_variable]
}

// NewVariable returns a row-major variable that is filled with zeros.
func NewVariable[T Element](shape ...int) (*Variable[T], error) {
	return get(func(c *call) *Variable[T] {
		var created *C.tensor_variable
		c.check(C.tensor_variable_create(C.tensor_dtype(DTypeOf[T]()),
			saturated(len(shape)), unsafe.SliceData(c.int64s(shape)), &created, c.enter(working)))
		return newVariable[T](created, new(call))
	})
}

// WrapVariable returns a variable over the memory of view, whose element type is T. Closing the
// variable lets go of that memory.
func WrapVariable[T Element](view View) (*Variable[T], error) {
	return get(func(c *call) *Variable[T] {
		wrapped := c.view(view)
		if view.DType() != DTypeOf[T]() {
			must(errorf(ErrTypeMismatch, "the view holds %v, not %v", view.DType(), DTypeOf[T]()))
		}
		var created *C.tensor_variable
		c.check(C.tensor_variable_wrap(wrapped, &created, c.error))
		kept := new(call) // It holds the memory until the variable is destroyed.
		kept.pinner, kept.deferred, c.pinner, c.deferred = c.pinner, c.deferred, kept.pinner, nil
		return newVariable[T](created, kept)
	})
}

func newVariable[T Element](created *C.tensor_variable, kept *call) *Variable[T] {
	v := new(Variable[T])
	v.own(created, func() {
		C.tensor_variable_destroy(created)
		kept.end()
	})
	return v
}

// View returns the variable's memory. Access through it is not atomic to calls on the variable, and
// fails once the variable is closed.
func (v *Variable[T]) View() View {
	return fetchView(&v.handle, func(c *call, view *C.tensor_view) C.gbt_status {
		return C.tensor_variable_view(v.in(c), view, c.error)
	})
}

// Get copies v[slice] to a new slice, in row-major order. [Slice.Shape] gives its shape.
func (v *Variable[T]) Get(slice Slice) ([]T, error) {
	return get(func(*call) []T {
		part := v.View().Slice(slice)
		must(part.err)
		elements := make([]T, part.Len())
		must(v.Read(slice, Tensor(elements, part.Shape()...), nil))
		return elements
	})
}

// Read copies v[slice] to result, which has its shape. It is TensorFlow's StridedSlice.
func (v *Variable[T]) Read(slice Slice, result View, options *CopyOptions) error {
	return do(func(c *call) {
		c.onlyReads = true
		c.check(C.tensor_strided_slice(
			v.locked(c), c.slice(slice), c.view(result), c.copyOptions(options), c.enter(working)))
	})
}

// Assign copies value to v[slice], which has its shape. A value that overlaps its destination acts
// as if it were copied first. It is TensorFlow's ResourceStridedSliceAssign.
func (v *Variable[T]) Assign(slice Slice, value View, options *CopyOptions) error {
	return do(func(c *call) {
		c.check(C.tensor_strided_slice_assign(
			v.locked(c), c.slice(slice), c.view(value), c.copyOptions(options), c.enter(working)))
	})
}

// Fill sets every element of v[slice] to value.
func (v *Variable[T]) Fill(slice Slice, value T) error {
	return v.Assign(slice, Scalar(value), &CopyOptions{Broadcast: true})
}

// Add is [View.Add]. Additions from many goroutines lose nothing.
func (v *Variable[T]) Add(slice Slice, value View, options *CopyOptions) error {
	return do(func(c *call) {
		c.check(C.tensor_strided_slice_add(
			v.locked(c), c.slice(slice), c.view(value), c.copyOptions(options), c.enter(working)))
	})
}

// Gather is [View.Gather], and TensorFlow's ResourceGather.
func (v *Variable[T]) Gather(indices, result View, options *CopyOptions) error {
	return do(func(c *call) {
		c.onlyReads = true
		c.check(C.tensor_gather(
			v.locked(c), c.view(indices), c.view(result), c.copyOptions(options), c.enter(working)))
	})
}

// Scatter is [View.Scatter], and TensorFlow's ResourceScatterUpdate.
func (v *Variable[T]) Scatter(indices, updates View, options *CopyOptions) error {
	return do(func(c *call) {
		c.check(C.tensor_scatter(
			v.locked(c), c.view(indices), c.view(updates), c.copyOptions(options), c.enter(working)))
	})
}

// ScatterAdd is [View.ScatterAdd], and TensorFlow's ResourceScatterAdd.
func (v *Variable[T]) ScatterAdd(indices, updates View, options *CopyOptions) error {
	return do(func(c *call) {
		c.check(C.tensor_scatter_add(
			v.locked(c), c.view(indices), c.view(updates), c.copyOptions(options), c.enter(working)))
	})
}
