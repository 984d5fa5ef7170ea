package gbtkit_test

import (
	"math"
	"slices"
	"sync"
	"testing"
	"time"
	"unsafe"

	"gbtkit.invalid/gbtkit"
)

func expectType[T gbtkit.Element](t *testing.T, name string) {
	t.Helper()
	var element T
	expect(t, gbtkit.DTypeOf[T]().String(), name)
	expect(t, gbtkit.DTypeOf[T]().Size(), int(unsafe.Sizeof(element)))
}

func TestElementTypes(t *testing.T) {
	expectType[bool](t, "bool")
	expectType[int8](t, "int8")
	expectType[int16](t, "int16")
	expectType[int32](t, "int32")
	expectType[int64](t, "int64")
	expectType[uint8](t, "uint8")
	expectType[uint16](t, "uint16")
	expectType[uint32](t, "uint32")
	expectType[uint64](t, "uint64")
	expectType[gbtkit.Float16](t, "float16")
	expectType[gbtkit.BFloat16](t, "bfloat16")
	expectType[float32](t, "float32")
	expectType[float64](t, "float64")
	expectType[complex64](t, "complex64")
	expectType[complex128](t, "complex128")
	expectType[time.Duration](t, "int64")
	expect(t, must(gbtkit.Elements[int](gbtkit.Vector([]int{-1, math.MaxInt}))), []int{-1, math.MaxInt})
	expect(t, gbtkit.DTypeOf[uint]().Size(), int(unsafe.Sizeof(uint(0))))
}

func TestViewsShareMemory(t *testing.T) {
	data := counting(6)
	backwards := gbtkit.Strided(data, 5, []int{2, 3}, []int{-1, -2})
	corner := gbtkit.ColumnMajor(data, 2, 3).Slice(gbtkit.MustParseSlice("1, 1:"))
	data[5] = 50
	expect(t, must(gbtkit.Elements[int32](backwards)), []int32{50, 3, 1, 4, 2, 0})
	expect(t, must(gbtkit.Elements[int32](corner)), []int32{3, 50})
	expect(t, [][]int{corner.Shape(), corner.Strides()}, [][]int{{2}, {2}})
	expect(t, must(gbtkit.Elements[int32](corner.Slice(gbtkit.SliceOf(gbtkit.From(2))))), []int32{})
}

func TestViewsMustFitTheirMemory(t *testing.T) {
	data := counting(12)[:6]
	for name, test := range map[string]struct {
		view gbtkit.View
		want error
	}{
		"too many rows":    {gbtkit.Matrix(data, 4, 2), gbtkit.ErrOutOfRange},
		"too many columns": {gbtkit.ColumnMajor(data, 2, 4), gbtkit.ErrOutOfRange},
		"too many planes":  {gbtkit.Tensor(data, 2, 2, 2), gbtkit.ErrOutOfRange},
		"too few rows":     {gbtkit.Matrix(data, 2, 2), gbtkit.ErrShapeMismatch},
		"too few columns":  {gbtkit.ColumnMajor(data, 2, 2), gbtkit.ErrShapeMismatch},
		"too few planes":   {gbtkit.Tensor(data, 1, 1, 2), gbtkit.ErrShapeMismatch},
		"before the start": {gbtkit.Strided(data, 1, []int{3, 2}, []int{-1, 1}), gbtkit.ErrOutOfRange},
		"offset too large": {gbtkit.Strided(data, 7, []int{1, 2}, []int{1, 1}), gbtkit.ErrOutOfRange},
		"offset negative":  {gbtkit.Strided(data, -1, []int{1, 2}, []int{1, 1}), gbtkit.ErrOutOfRange},
		"no memory":        {gbtkit.Matrix[int32](nil, 1, 2), gbtkit.ErrInvalidArgument},
		"negative extent":  {gbtkit.Matrix(data, -1, 2), gbtkit.ErrInvalidArgument},
		"overflow":         {gbtkit.Matrix(data, math.MaxInt, math.MaxInt), gbtkit.ErrLimitExceeded},
		"rank too high":    {gbtkit.Tensor(data, slices.Repeat([]int{1}, gbtkit.MaxRank+1)...), gbtkit.ErrLimitExceeded},
		"too many strides": {gbtkit.Strided(data, 0, make([]int, 17), make([]int, 17)), gbtkit.ErrLimitExceeded},
		"too few strides":  {gbtkit.Strided(data, 0, []int{3, 2}, []int{1}), gbtkit.ErrShapeMismatch},
	} {
		t.Run(name, func(t *testing.T) {
			expectError(t, test.view.Err(), test.want, "")
			expect(t, newResource(t, 2, nil).Add(test.view), test.view.Err())
			expect(t, test.view.Slice(gbtkit.Slice{}).Err(), test.view.Err())
			expect(t, errorOf(gbtkit.Elements[int32](test.view)), test.view.Err())
		})
	}
	expectError(t, errorOf(gbtkit.Elements[float32](gbtkit.Vector(data))), gbtkit.ErrTypeMismatch, "int32")
}

func TestBuilderAgreesWithText(t *testing.T) {
	tensor := gbtkit.Tensor(counting(60), 3, 4, 5)
	for text, entries := range map[string][]gbtkit.Entry{
		"1:, ..., None, ::-1": {gbtkit.From(1), gbtkit.Ellipsis(), gbtkit.NewAxis(), gbtkit.All().Step(-1)},
		"-1, :2, 4:0:-2":      {gbtkit.At(-1), gbtkit.To(2), gbtkit.Range(4, 0).Step(-2)},
		":, 2::-1, :1:-1":     {gbtkit.All(), gbtkit.From(2).Step(-1), gbtkit.To(1).Step(-1)},
		"...":                 {},
	} {
		built, parsed := tensor.Slice(gbtkit.SliceOf(entries...)), tensor.Slice(gbtkit.MustParseSlice(text))
		expect(t, built.Shape(), parsed.Shape())
		expect(t, must(gbtkit.Elements[int32](built)), must(gbtkit.Elements[int32](parsed)))
	}
}

func TestBadSlices(t *testing.T) {
	expectError(t, errorOf(gbtkit.ParseSlice("1:x")), gbtkit.ErrInvalidArgument, "x")
	expectError(t, errorOf(gbtkit.ParseSlice("1\x00, 2")), gbtkit.ErrInvalidArgument, "NUL")
	expectError(t, errorOf(gbtkit.Slice{Begin: []int64{0}}.Shape(3)), gbtkit.ErrShapeMismatch, "1, 0 and 0")
	expectError(t, errorOf(gbtkit.SliceOf(gbtkit.All().Step(0)).Shape(3)), gbtkit.ErrInvalidArgument, "")
	tooLong := slices.Repeat([]gbtkit.Entry{gbtkit.At(0)}, gbtkit.MaxSliceEntries+1)
	expectError(t, errorOf(gbtkit.SliceOf(tooLong...).Shape(3)), gbtkit.ErrLimitExceeded, "65")
}

func TestAssignToView(t *testing.T) {
	data := counting(5)
	view := gbtkit.Vector(data)
	check(view.Assign(gbtkit.SliceOf(gbtkit.From(1)), gbtkit.Vector(data[:4]), nil))
	expect(t, data, []int32{0, 0, 1, 2, 3})
	odd := gbtkit.MustParseSlice("1::2")
	expectError(t, view.Assign(odd, gbtkit.Scalar[int32](9), nil), gbtkit.ErrShapeMismatch, "")
	check(view.Assign(odd, gbtkit.Scalar[int32](9), &gbtkit.CopyOptions{Broadcast: true}))
	expect(t, data, []int32{0, 9, 1, 9, 3})
	expectError(t, view.Read(odd, view, &gbtkit.CopyOptions{MaxThreads: math.MinInt}), gbtkit.ErrInvalidArgument, "max_threads")
}

func TestWrapping(t *testing.T) {
	expectError(t, errorOf(gbtkit.WrapVariable[float32](gbtkit.Vector(counting(2)))), gbtkit.ErrTypeMismatch, "int32")

	owner := must(gbtkit.NewVariable[int32](1 << 20))
	wrapper := closing(t, must(gbtkit.WrapVariable[int32](owner.View())))
	check(owner.Fill(gbtkit.Slice{}, 7))
	check(owner.Close())
	expect(t, must(wrapper.Get(gbtkit.SliceOf(gbtkit.At(-1)))), []int32{7})
}

func TestVariableCallsAreAtomic(t *testing.T) {
	variable := closing(t, must(gbtkit.NewVariable[int32](4096)))
	var group sync.WaitGroup
	for writer := range int32(4) {
		group.Go(func() {
			for range 100 {
				check(variable.Fill(gbtkit.Slice{}, writer))
				expect(t, len(slices.Compact(must(variable.Get(gbtkit.Slice{})))), 1)
			}
		})
	}
	group.Wait()
}

func TestConcurrentAdditionsLoseNothing(t *testing.T) {
	variable := must(gbtkit.NewVariable[int64](3))
	defer variable.Close()
	rows, ones := gbtkit.Vector([]int{2, 0, 2}), gbtkit.Vector([]int64{1, 1, 1})
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 500 {
				check(variable.Add(gbtkit.Slice{}, ones, nil))
				check(variable.ScatterAdd(rows, ones, nil))
			}
		})
	}
	group.Wait()
	gathered := make([]int64, 3)
	check(variable.Gather(rows, gbtkit.Vector(gathered), nil))
	expect(t, gathered, []int64{12000, 8000, 12000})
}

func TestABadIndexWritesNothing(t *testing.T) {
	elements := []float32{1, 2}
	view := gbtkit.Vector(elements)
	err := view.Scatter(gbtkit.Vector([]int32{1, -1}), view, nil)
	expectError(t, err, gbtkit.ErrOutOfRange, "indices[1] is -1")
	expectError(t, view.ScatterAdd(view, view, nil), gbtkit.ErrTypeMismatch, "int32 or int64")
	expect(t, elements, []float32{1, 2})
}
