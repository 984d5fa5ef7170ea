package main

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"gbtkit.invalid/gbtkit"
)

type hexBytes []byte

func (b *hexBytes) UnmarshalText(text []byte) (err error) {
	*b, err = hex.AppendDecode(nil, text)
	return err
}

type updateCase struct {
	Op, DType    string
	Shape        []int
	Bytes        hexBytes
	Index        string
	Indices      []int64
	IndicesDType string   `json:"indices_dtype"`
	IndicesShape []int    `json:"indices_shape"`
	SourceIndex  *string  `json:"source_index"`
	ValueShape   []int    `json:"value_shape"`
	ValueBytes   hexBytes `json:"value_bytes"`
	Broadcast    bool
	ResultBytes  hexBytes `json:"result_bytes"`
}

// An updater is a view or a variable.
type updater interface {
	Add(gbtkit.Slice, gbtkit.View, *gbtkit.CopyOptions) error
	Gather(indices, result gbtkit.View, options *gbtkit.CopyOptions) error
	Scatter(indices, updates gbtkit.View, options *gbtkit.CopyOptions) error
	ScatterAdd(indices, updates gbtkit.View, options *gbtkit.CopyOptions) error
}

var updatesByType = map[string]func(test updateCase, onVariable bool) error{
	"bool":       update[bool],
	"int8":       update[int8],
	"int16":      update[int16],
	"int32":      update[int32],
	"int64":      update[int64],
	"uint8":      update[uint8],
	"uint16":     update[uint16],
	"uint32":     update[uint32],
	"uint64":     update[uint64],
	"float16":    update[gbtkit.Float16],
	"bfloat16":   update[gbtkit.BFloat16],
	"float32":    update[float32],
	"float64":    update[float64],
	"complex64":  update[complex64],
	"complex128": update[complex128],
}

func runUpdate(test updateCase) error {
	run, known := updatesByType[test.DType]
	if !known {
		return fmt.Errorf("unknown dtype %q", test.DType)
	}
	onView, onVariable := run(test, false), run(test, true)
	_, viewRefused := errors.AsType[*gbtkit.Error](onView)
	_, variableRefused := errors.AsType[*gbtkit.Error](onVariable)
	if viewRefused != variableRefused {
		return fmt.Errorf("a view gave %v, but a variable gave %v", onView, onVariable)
	}
	return cmp.Or(onView, onVariable)
}

// tensorOf returns a tensor that starts with these bytes, and all of its bytes.
func tensorOf[T gbtkit.Element](bytes []byte, shape []int) (gbtkit.View, []byte) {
	elements := make([]T, len(counting(0, shape)))
	size := len(elements) * gbtkit.DTypeOf[T]().Size()
	memory := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(elements))), size)
	copy(memory, bytes)
	return gbtkit.Tensor(elements, shape...), memory
}

func (test updateCase) indices() gbtkit.View {
	if test.IndicesDType == "int64" {
		return gbtkit.Tensor(test.Indices, test.IndicesShape...)
	}
	narrow := make([]int32, len(test.Indices))
	for i, index := range test.Indices {
		narrow[i] = int32(index)
	}
	return gbtkit.Tensor(narrow, test.IndicesShape...)
}

func update[T gbtkit.Element](test updateCase, onVariable bool) error {
	tensor, written := tensorOf[T](test.Bytes, test.Shape)
	var target updater = tensor
	if onVariable {
		variable, err := gbtkit.WrapVariable[T](tensor)
		if err != nil {
			return err
		}
		defer variable.Close()
		target = variable
	}
	other, _ := tensorOf[T](test.ValueBytes, test.ValueShape)
	if test.Op == "gather" {
		row := test.Shape[min(1, len(test.Shape)):]
		other, written = tensorOf[T](nil, slices.Concat(test.IndicesShape, row))
	} else if test.SourceIndex != nil {
		source, err := gbtkit.ParseSlice(*test.SourceIndex)
		if err != nil {
			return err
		}
		other = tensor.Slice(source)
	}
	options := &gbtkit.CopyOptions{Broadcast: test.Broadcast}
	err := allOrNothing(func() ([]byte, error) { return slices.Clone(written), nil }, func() error {
		switch test.Op {
		case "gather":
			return target.Gather(test.indices(), other, options)
		case "scatter":
			return target.Scatter(test.indices(), other, options)
		case "scatter_add":
			return target.ScatterAdd(test.indices(), other, options)
		}
		slice, err := gbtkit.ParseSlice(test.Index)
		if err != nil {
			return err
		}
		return target.Add(slice, other, options)
	})
	return cmp.Or(err, expect("result_bytes", written, test.ResultBytes))
}
