package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

import (
	"cmp"
	"unsafe"
)

// A View is a window on memory, with an element type, a shape and strides. It shares that memory as
// a slice does, and as with a slice, writing to it while another goroutine uses it is a data race.
//
// What makes a view returns no error. If the shape does not fit the memory, the view holds the
// error instead: [View.Err] returns it, and so does every call that takes the view.
type View struct {
	c     C.tensor_view
	owner *handle[*C.tensor_variable] // Whose memory this is, if not Go's.
	err   error
}

// Scalar returns a view of rank 0 that holds a copy of value.
func Scalar[T Element](value T) View {
	return View{c: C.tensor_view{data: unsafe.Pointer(&value), dtype: C.tensor_dtype(DTypeOf[T]())}}
}

// Vector returns a view of data with rank 1.
func Vector[T Element](data []T) View {
	v := View{c: C.tensor_view{data: addressOf(data), dtype: C.tensor_dtype(DTypeOf[T]()), rank: 1}}
	v.c.shape[0], v.c.strides[0] = C.int64_t(len(data)), 1
	return v
}

// Matrix views all of data as a table whose rows follow one another.
func Matrix[T Element](data []T, rows, columns int) View {
	return Strided(data, 0, []int{rows, columns}, []int{columns, 1}).covering(len(data))
}

// ColumnMajor views all of data as a table whose columns follow one another.
func ColumnMajor[T Element](data []T, rows, columns int) View {
	return Strided(data, 0, []int{rows, columns}, []int{1, rows}).covering(len(data))
}

// Tensor views all of data in row-major order, with any rank.
func Tensor[T Element](data []T, shape ...int) View {
	return fetchView(nil, func(c *call, view *C.tensor_view) C.gbt_status {
		vector := c.view(Vector(data))
		c.check(C.tensor_view_contiguous(unsafe.Pointer(unsafe.SliceData(data[:])),
			vector.dtype, saturated(len(shape)), unsafe.SliceData(c.int64s(shape)), view, c.error))
		return c.checkBounds(view, data)
	}).covering(len(data))
}

// Strided returns the view whose element (i, j, ...) is data[offset + i*strides[0] + j*strides[1]
// + ...]. Strides may be negative.
func Strided[T Element](data []T, offset int, shape, strides []int) View {
	return fetchView(nil, func(c *call, view *C.tensor_view) C.gbt_status {
		if len(shape) != len(strides) {
			must(errorf(ErrShapeMismatch, "%d extents come with %d strides", len(shape), len(strides)))
		}
		if offset < 0 || offset > len(data) {
			must(errorf(ErrOutOfRange, "offset %d is outside %d elements", offset, len(data)))
		}
		*view = *c.view(Vector(data[offset:]))
		view.rank = saturated(len(shape))
		for axis := range min(len(shape), MaxRank) {
			view.shape[axis], view.strides[axis] = C.int64_t(shape[axis]), C.int64_t(strides[axis])
		}
		return c.checkBounds(view, data)
	})
}

// Err returns the error that came up in making the view, if any.
func (v View) Err() error { return v.err }

// DType returns the element type.
func (v View) DType() DType { return DType(v.c.dtype) }

// Shape returns the extent of each axis.
func (v View) Shape() []int { return ints(v.c.shape[:v.c.rank]) }

// Strides returns the step of each axis, in elements.
func (v View) Strides() []int { return ints(v.c.strides[:v.c.rank]) }

// Len returns the number of elements.
func (v View) Len() int {
	if v.c.dtype == 0 {
		return 0
	}
	return product(v.c.shape[:v.c.rank])
}

// Slice returns v[slice], which shares the memory of v.
func (v View) Slice(slice Slice) View {
	return fetchView(v.owner, func(c *call, view *C.tensor_view) C.gbt_status {
		return C.tensor_view_slice(c.view(v), c.slice(slice), view, c.error)
	})
}

// Read copies v[slice] to result, which has its shape and element type.
func (v View) Read(slice Slice, result View, options *CopyOptions) error {
	return do(func(c *call) {
		c.check(C.tensor_view_strided_slice(
			c.view(v), c.slice(slice), c.view(result), c.copyOptions(options), c.enter(working)))
	})
}

// Assign copies value to v[slice], which has its shape and element type. A value that overlaps its
// destination acts as if it were copied first.
func (v View) Assign(slice Slice, value View, options *CopyOptions) error {
	return do(func(c *call) {
		c.check(C.tensor_view_strided_slice_assign(
			c.view(v), c.slice(slice), c.view(value), c.copyOptions(options), c.enter(working)))
	})
}

// Add adds value to v[slice], by the rules of [View.Assign]. Integers wrap, half types round once,
// and bool is refused.
func (v View) Add(slice Slice, value View, options *CopyOptions) error {
	return do(func(c *call) {
		c.check(C.tensor_view_strided_slice_add(
			c.view(v), c.slice(slice), c.view(value), c.copyOptions(options), c.enter(working)))
	})
}

// Gather sets result[i, ...] = v[indices[i], ...]. The indices are int, int32 or int64, of any shape,
// and result has that shape followed by the shape of a row. An index that is negative or too large is
// refused before anything is written.
func (v View) Gather(indices, result View, options *CopyOptions) error {
	return do(func(c *call) {
		c.check(C.tensor_view_gather(
			c.view(v), c.view(indices), c.view(result), c.copyOptions(options), c.enter(working)))
	})
}

// Scatter sets v[indices[i], ...] = updates[i, ...], with shapes as for [View.Gather]. Of repeated
// indices, the last wins.
func (v View) Scatter(indices, updates View, options *CopyOptions) error {
	return do(func(c *call) {
		c.check(C.tensor_view_scatter(
			c.view(v), c.view(indices), c.view(updates), c.copyOptions(options), c.enter(working)))
	})
}

// ScatterAdd is [View.Scatter] with +=. Repeated indices add up in order.
func (v View) ScatterAdd(indices, updates View, options *CopyOptions) error {
	return do(func(c *call) {
		c.check(C.tensor_view_scatter_add(
			c.view(v), c.view(indices), c.view(updates), c.copyOptions(options), c.enter(working)))
	})
}

// Elements copies the elements of v, whose type is T, to a new slice in row-major order.
func Elements[T Element](v View) ([]T, error) {
	return get(func(*call) []T {
		elements := make([]T, v.Len())
		must(v.Read(Slice{}, Tensor(elements, v.Shape()...), nil))
		return elements
	})
}

// CopyOptions adjust a read or a write.
type CopyOptions struct {
	Broadcast  bool // Stretch the source by NumPy's rules; a scalar then fills.
	MaxThreads int  // The default is the cores that the process may use.
}

func (c *call) copyOptions(given *CopyOptions) *C.tensor_copy_options {
	options, result := cmp.Or(given, &CopyOptions{}), c.new[C.tensor_copy_options]()
	result.broadcast, result.max_threads = C.bool(options.Broadcast), saturated(options.MaxThreads)
	if options.Broadcast {
		c.elements += briefElements + 1 // A small value may fill a large variable.
	}
	return result
}

// lend keeps the memory of v in place until the call ends.
func (c *call) lend(v *View) C.tensor_view {
	must(v.err)
	if v.owner != nil {
		v.owner.borrow(c)
	}
	c.pin(v.c.data)
	c.elements += v.Len()
	return v.c
}

func (c *call) view(v View) *C.tensor_view {
	view := c.new[C.tensor_view]()
	*view = c.lend(&v)
	return view
}

func (c *call) views(views []View) *C.tensor_view {
	items := c.array[C.tensor_view](len(views))
	for i := range views {
		items[i] = c.lend(&views[i])
	}
	return unsafe.SliceData(items)
}

// clone copies a view of the library's memory to Go's.
func clone(source *C.tensor_view) View {
	original := viewOf(source, nil)
	result := Tensor(make([]uint64, original.Len()), original.Shape()...)
	result.c.dtype = source.dtype // No type that the library holds is wider.
	must(original.Read(Slice{}, result, nil))
	return result
}

func (c *call) checkBounds[T Element](view *C.tensor_view, data []T) C.gbt_status {
	size := C.int64_t(len(data)) * C.int64_t(unsafe.Sizeof(data[0]))
	// Without the [:], here and elsewhere, cgo would search any struct round the data for pointers.
	return C.tensor_view_check_bounds(view, unsafe.Pointer(unsafe.SliceData(data[:])), size, c.error)
}

// covering refuses a view that leaves some of its data out, which a wrong count would do silently.
func (v View) covering(length int) View {
	if v.err == nil && v.Len() != length {
		return View{err: errorf(ErrShapeMismatch, "the data has length %d, more than shape %v takes", length, v.Shape())}
	}
	return v
}

// viewOf takes a view that C has checked.
func viewOf(view *C.tensor_view, owner *handle[*C.tensor_variable]) View {
	v := View{owner: owner}
	v.c.dtype, v.c.rank, v.c.shape, v.c.strides = view.dtype, view.rank, view.shape, view.strides
	// An empty view may point past the end of its memory, which a Go pointer must not.
	if product(v.c.shape[:v.c.rank]) > 0 {
		v.c.data = view.data
	}
	return v
}

// fetchView is [fetch] for a view, which holds any error.
func fetchView(owner *handle[*C.tensor_variable], fill func(*call, *C.tensor_view) C.gbt_status) View {
	v, err := fetch(func(view *C.tensor_view) View { return viewOf(view, owner) }, fill)
	v.err = err
	return v
}

func product(extents []C.int64_t) int {
	count := 1
	for _, extent := range extents {
		count *= int(extent)
	}
	return count
}
