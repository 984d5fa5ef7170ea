package main

import (
	"cmp"
	"encoding/json"
	"fmt"

	"gbtkit.invalid/gbtkit"
)

// A vector is values of a type that is known only when a case is read.
type vector interface {
	view() gbtkit.View
	first() gbtkit.Value
	expectView(what string, got gbtkit.View) error
	expectQuantiles(got []gbtkit.Value) error
	expectThresholds(bucketizer *gbtkit.Bucketizer) error
}

type vectorOf[T gbtkit.Real] []T

func (v vectorOf[T]) view() gbtkit.View { return gbtkit.Vector(v) }

func (v vectorOf[T]) first() gbtkit.Value { return gbtkit.ValueOf(v[0]) }

func (v vectorOf[T]) expectView(what string, got gbtkit.View) error {
	if got.DType() != gbtkit.DTypeOf[T]() {
		return fmt.Errorf("%s are %v, not %v", what, got.DType(), gbtkit.DTypeOf[T]())
	}
	return expectElements(what, got, v)
}

func (v vectorOf[T]) expectQuantiles(got []gbtkit.Value) error {
	return expect("quantiles", []string{fmt.Sprint(got)}, []string{fmt.Sprint(v)})
}

func (v vectorOf[T]) expectThresholds(bucketizer *gbtkit.Bucketizer) error {
	got, err := bucketizer.Thresholds[T](0)
	return cmp.Or(err, expect("thresholds", got, v))
}

// A dtype is one of the cases' element types. It is zero for text.
type dtype struct {
	gbtkit.DType
	parse func(text json.RawMessage) (vector, error)
}

func dtypeOf[T gbtkit.Real]() dtype {
	return dtype{gbtkit.DTypeOf[T](), func(text json.RawMessage) (vector, error) {
		var values vectorOf[T]
		err := json.Unmarshal(text, &values)
		return values, err
	}}
}

var dtypes = map[string]dtype{
	"f32": dtypeOf[single](), "f64": dtypeOf[double](),
	"i8": dtypeOf[int8](), "i16": dtypeOf[int16](), "i32": dtypeOf[int32](), "i64": dtypeOf[int64](),
	"u8": dtypeOf[uint8](), "u16": dtypeOf[uint16](), "u32": dtypeOf[uint32](), "u64": dtypeOf[uint64](),
}

func (d *dtype) UnmarshalText(name []byte) error {
	if *d = dtypes[string(name)]; d.parse == nil && string(name) != "text" {
		return fmt.Errorf("unknown dtype %q", name)
	}
	return nil
}

// A column is the rows of one feature.
type column struct {
	Name         string
	DType        dtype
	Values       json.RawMessage
	Valid        []bool
	Unit         gbtkit.Unit
	Weights      []double
	WeightsShape *[]int `json:"weights_shape"`
}

// described returns the column without its weights, and its number of rows.
func (c column) described() (described gbtkit.Column, rows int, err error) {
	described = gbtkit.Column{Name: c.Name, Unit: c.Unit}
	if c.Valid != nil {
		described.Valid = gbtkit.Vector(c.Valid)
	}
	if c.DType.parse != nil {
		values, err := c.DType.parse(c.Values)
		described.Values = values.view()
		return described, described.Values.Len(), err
	}
	var texts []*string
	err = json.Unmarshal(c.Values, &texts)
	valid := make([]bool, len(texts))
	for row, text := range texts {
		described.Text = append(described.Text, *cmp.Or(text, new("")))
		valid[row] = text != nil && (c.Valid == nil || c.Valid[row])
	}
	described.Valid = gbtkit.Vector(valid)
	return described, len(texts), err
}

// batch returns the column as a batch, and its number of rows.
func (c column) batch() (batch gbtkit.Batch, rows int, err error) {
	described, rows, err := c.described()
	batch = gbtkit.DescribedColumns{described}
	if c.Weights != nil {
		shape := cmp.Or(c.WeightsShape, &[]int{len(c.Weights)})
		batch = gbtkit.Weighted{Rows: batch, Weights: gbtkit.Tensor(c.Weights, *shape...)}
	}
	return batch, rows, err
}

func (c column) expectIDs(bucketizer *gbtkit.Bucketizer, wanted []int32) error {
	batch, rows, err := c.batch()
	if err != nil {
		return err
	}
	ids := make([]int32, rows)
	return cmp.Or(bucketizer.Bucketize(batch, gbtkit.Matrix(ids, rows, 1), nil), expect("ids", ids, wanted))
}
