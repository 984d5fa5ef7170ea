package main

import (
	"cmp"
	"errors"

	"gbtkit.invalid/gbtkit"
)

// counting returns the elements first, first + 1, ... of a tensor with this shape.
func counting(first int, shape []int) []int32 {
	size := 1
	for _, extent := range shape {
		size *= extent
	}
	elements := make([]int32, max(size, 0))
	for i := range elements {
		elements[i] = int32(first + i)
	}
	return elements
}

func assign(variable *gbtkit.Variable[int32], slice gbtkit.Slice, value gbtkit.View, broadcast bool) error {
	return allOrNothing(
		func() ([]int32, error) { return variable.Get(gbtkit.Slice{}) },
		func() error { return variable.Assign(slice, value, &gbtkit.CopyOptions{Broadcast: broadcast}) })
}

type sliceCase struct {
	Shape               []int
	Begin, End, Strides []int64
	BeginMask           uint64 `json:"begin_mask"`
	EndMask             uint64 `json:"end_mask"`
	EllipsisMask        uint64 `json:"ellipsis_mask"`
	NewAxisMask         uint64 `json:"new_axis_mask"`
	ShrinkAxisMask      uint64 `json:"shrink_axis_mask"`
	ResultShape         []int  `json:"result_shape"`
	Positions           []int32
}

func runSlice(test sliceCase) error {
	elements := counting(0, test.Shape)
	variable, err := gbtkit.WrapVariable[int32](gbtkit.Tensor(elements, test.Shape...))
	if err != nil {
		return err
	}
	defer variable.Close()
	slice := gbtkit.Slice{
		Begin: test.Begin, End: test.End, Strides: test.Strides,
		BeginMask: test.BeginMask, EndMask: test.EndMask, EllipsisMask: test.EllipsisMask,
		NewAxisMask: test.NewAxisMask, ShrinkAxisMask: test.ShrinkAxisMask,
	}
	shape, err := slice.Shape(test.Shape...)
	if err != nil {
		// A scalar fills any slice, so only the slice can be why this is refused.
		return cmp.Or(assign(variable, slice, gbtkit.Scalar[int32](-1), true),
			errors.New("the slice has no shape, but was assigned to"))
	}
	positions, err := variable.Get(slice)
	err = cmp.Or(err, expect("result_shape", shape, test.ResultShape), expect("positions", positions, test.Positions))
	if err != nil {
		return err
	}
	value, wanted := counting(len(elements), shape), counting(0, test.Shape)
	for i, position := range positions {
		wanted[position] = value[i]
	}
	return cmp.Or(assign(variable, slice, gbtkit.Tensor(value, shape...), false),
		expect("the assigned tensor", elements, wanted))
}

type assignCase struct {
	Shape       []int
	Index       string
	SourceIndex *string `json:"source_index"`
	ValueShape  []int   `json:"value_shape"`
	Broadcast   bool
	Result      []int32
}

func runAssign(test assignCase) error {
	elements := counting(0, test.Shape)
	variable, err := gbtkit.WrapVariable[int32](gbtkit.Tensor(elements, test.Shape...))
	if err != nil {
		return err
	}
	defer variable.Close()
	value := gbtkit.Tensor(counting(1000, test.ValueShape), test.ValueShape...)
	if test.SourceIndex != nil {
		source, err := gbtkit.ParseSlice(*test.SourceIndex)
		if err != nil {
			return err
		}
		value = variable.View().Slice(source)
	}
	slice, err := gbtkit.ParseSlice(test.Index)
	if err != nil {
		return err
	}
	return cmp.Or(assign(variable, slice, value, test.Broadcast), expect("result", elements, test.Result))
}
