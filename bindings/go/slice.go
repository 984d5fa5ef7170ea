package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

import "unsafe"

// A Slice is a NumPy index in TensorFlow's encoding. Build one with [SliceOf] or [ParseSlice], or
// fill in the fields. The zero value is the whole tensor.
//
// Entry i means, by the first that applies:
//
//	bit i of EllipsisMask    ...
//	bit i of NewAxisMask     None
//	bit i of ShrinkAxisMask  the index Begin[i]; Strides[i] must be positive
//	otherwise                Begin[i]:End[i]:Strides[i], less the bounds whose bit is set in
//	                         BeginMask and EndMask
type Slice struct {
	Begin, End, Strides []int64 // All of one length.

	BeginMask, EndMask, EllipsisMask, NewAxisMask, ShrinkAxisMask uint64
}

// ParseSlice reads what NumPy takes between brackets, such as "1:, ..., None, ::-1".
func ParseSlice(text string) (Slice, error) {
	return get(func(c *call) Slice {
		parsed := c.new[C.tensor_slice]()
		c.check(C.tensor_slice_parse(c.string(text), parsed, c.error))
		slice := Slice{
			BeginMask:      uint64(parsed.begin_mask),
			EndMask:        uint64(parsed.end_mask),
			EllipsisMask:   uint64(parsed.ellipsis_mask),
			NewAxisMask:    uint64(parsed.new_axis_mask),
			ShrinkAxisMask: uint64(parsed.shrink_axis_mask),
		}
		for i := range parsed.num_entries {
			slice.add(int64(parsed.begin[i]), int64(parsed.end[i]), int64(parsed.strides[i]))
		}
		return slice
	})
}

// MustParseSlice is [ParseSlice] for text that is known to be right. It panics on an error.
func MustParseSlice(text string) Slice {
	slice, err := ParseSlice(text)
	if err != nil {
		panic(err)
	}
	return slice
}

// Shape returns the shape of the slice of a tensor that has the given shape.
func (s Slice) Shape(shape ...int) ([]int, error) {
	return get(func(c *call) []int {
		rank, extents := c.new[C.int32_t](), c.array[C.int64_t](MaxRank)
		c.check(C.tensor_slice_shape(
			c.slice(s), saturated(len(shape)), unsafe.SliceData(c.int64s(shape)), rank, &extents[0], c.error))
		return ints(extents[:*rank])
	})
}

// An Entry is what stands between two commas of a NumPy index: a [Span], [At], [Ellipsis] or
// [NewAxis].
type Entry interface {
	addTo(s *Slice)
}

// SliceOf returns the slice with these entries.
func SliceOf(entries ...Entry) Slice {
	var slice Slice
	for _, entry := range entries {
		entry.addTo(&slice)
	}
	return slice
}

// At is the entry that picks one index and drops its axis. A negative one counts from the end.
type At int

// Ellipsis is NumPy's ..., which stands for all the axes that no other entry takes.
func Ellipsis() Entry { return ellipsis{} }

// NewAxis is NumPy's None, which adds an axis of extent 1.
func NewAxis() Entry { return newAxis{} }

// A Span is Python's begin:end:step. Negative bounds count from the end.
type Span struct {
	begin, end, step int
	hasBegin, hasEnd bool
}

// All is Python's : alone.
func All() Span { return Span{step: 1} }

// From is Python's begin:.
func From(begin int) Span { return Span{begin: begin, step: 1, hasBegin: true} }

// To is Python's :end.
func To(end int) Span { return Span{end: end, step: 1, hasEnd: true} }

// Range is Python's begin:end.
func Range(begin, end int) Span {
	return Span{begin: begin, end: end, step: 1, hasBegin: true, hasEnd: true}
}

// Step returns the span with another step. A negative one goes backwards.
func (span Span) Step(step int) Span {
	span.step = step
	return span
}

type (
	ellipsis struct{}
	newAxis  struct{}
)

func (ellipsis) addTo(s *Slice) { s.EllipsisMask |= s.add(0, 0, 1) }
func (newAxis) addTo(s *Slice)  { s.NewAxisMask |= s.add(0, 0, 1) }
func (index At) addTo(s *Slice) { s.ShrinkAxisMask |= s.add(int64(index), 0, 1) }

func (span Span) addTo(s *Slice) {
	bit := s.add(int64(span.begin), int64(span.end), int64(span.step))
	if !span.hasBegin {
		s.BeginMask |= bit
	}
	if !span.hasEnd {
		s.EndMask |= bit
	}
}

// add appends an entry, and returns its bit in the masks.
func (s *Slice) add(begin, end, stride int64) uint64 {
	s.Begin, s.End, s.Strides = append(s.Begin, begin), append(s.End, end), append(s.Strides, stride)
	return 1 << (len(s.Begin) - 1)
}

func (c *call) slice(s Slice) *C.tensor_slice {
	if len(s.End) != len(s.Begin) || len(s.Strides) != len(s.Begin) {
		must(errorf(ErrShapeMismatch, "the slice's Begin, End and Strides have %d, %d and %d entries",
			len(s.Begin), len(s.End), len(s.Strides)))
	}
	slice := c.new[C.tensor_slice]()
	slice.num_entries = C.int64_t(len(s.Begin))
	slice.begin_mask = C.uint64_t(s.BeginMask)
	slice.end_mask = C.uint64_t(s.EndMask)
	slice.ellipsis_mask = C.uint64_t(s.EllipsisMask)
	slice.new_axis_mask = C.uint64_t(s.NewAxisMask)
	slice.shrink_axis_mask = C.uint64_t(s.ShrinkAxisMask)
	for i := range min(len(s.Begin), MaxSliceEntries) {
		slice.begin[i] = C.int64_t(s.Begin[i])
		slice.end[i] = C.int64_t(s.End[i])
		slice.strides[i] = C.int64_t(s.Strides[i])
	}
	return slice
}
