package gbtkit

/*
#include <gbtkit/gbtkit.h>
#include <stddef.h>

// So that the caller's ids may stay on the stack.
#cgo noescape gbt_bucketizer_bucketize_row
#cgo nocallback gbt_bucketizer_bucketize_row

// Builds the views on the C side, so that the slices need no pinning and may stay on the stack.
#cgo noescape bucketize_row
#cgo nocallback bucketize_row
static gbt_status bucketize_row(const gbt_bucketizer* bucketizer,
                                const char* values, tensor_dtype dtype, int64_t num_values,
                                char* ids, tensor_dtype ids_dtype, int64_t num_ids,
                                gbt_error* error) {
  const tensor_view row = tensor_view_matrix(values, dtype, 1, num_values);
  const tensor_view output = tensor_view_matrix(ids, ids_dtype, 1, num_ids);
  const gbt_batch batch = {.matrix = &row};
  return gbt_bucketizer_bucketize(bucketizer, &batch, &output, NULL, error);
}
*/
import "C"

import "unsafe"

// BucketizeRow is the quickest way to bucketize one row of plain numbers: both slices have an
// element for each feature. It allocates nothing, and does not move the slices to the heap. For
// text and times, see [Bucketizer.BucketizeRow].
func BucketizeRow[T Real, I ID](b *Bucketizer, row []T, ids []I) error {
	o, err := b.acquire()
	if err != nil {
		return err
	}
	defer o.release()
	if len(row)+len(ids) > briefElements {
		bucketizing.Lock()
		defer bucketizing.Unlock()
	}
	var failure C.gbt_error
	if C.bucketize_row(o.pointer.(*C.gbt_bucketizer),
		(*C.char)(addressOf(row)), C.tensor_dtype(DTypeOf[T]()), C.int64_t(len(row)),
		(*C.char)(addressOf(ids)), C.tensor_dtype(DTypeOf[I]()), C.int64_t(len(ids)),
		&failure) != C.GBT_OK {
		return errorOf(failure)
	}
	return nil
}

// BucketizeRow writes an id for each feature to ids, from a row that has a value for each, in order.
// V is [Value], any, or a type that [ValueOf] takes. It allocates nothing.
func (b *Bucketizer) BucketizeRow[V any](row []V, ids []int32) error {
	return do(func(c *call) {
		o, scalars := b.borrow(c), c.array[C.gbt_scalar](len(row))
		for feature := range row {
			scalars[feature] = c.field(o, feature, ValueOf(row[feature]))
		}
		c.bucketizeRow(o, scalars, nil, ids)
	})
}

// BucketizeNamedRow is [Bucketizer.BucketizeRow] by the features' names. A feature whose key is absent
// is missing, and other keys are never looked at. It allocates nothing after its first call.
func (b *Bucketizer) BucketizeNamedRow[V any](row map[string]V, ids []int32) error {
	return do(func(c *call) {
		o := b.borrow(c)
		names := c.requireNames(o)
		scalars := c.array[C.gbt_scalar](len(names))
		for feature, name := range names {
			if value, found := row[name]; found {
				scalars[feature] = c.field(o, feature, ValueOf(value))
			}
		}
		c.bucketizeRow(o, scalars, nil, ids)
	})
}

// A RowLayout is a bucketizer for rows whose values come in an order of your own. It is good until
// the [Bucketizer] that made it is closed, or replaced by [Bucketizer.UnmarshalBinary].
type RowLayout struct {
	bucketizer *Bucketizer
	model      *object // What the bucketizer held when the names were looked up.
	features   []int   // For each name, its feature or -1.
}

// RowLayout looks up the names of your rows' values once, for any number of rows.
func (b *Bucketizer) RowLayout(names ...string) (*RowLayout, error) {
	return get(func(c *call) *RowLayout {
		o := b.borrow(c)
		c.requireNames(o)
		return &RowLayout{b, o, ints(c.list(names, func(name string) C.int64_t {
			return C.gbt_bucketizer_find_feature(o.pointer.(*C.gbt_bucketizer), c.string(name))
		}))}
	})
}

// BucketizeRow is [Bucketizer.BucketizeNamedRow] for a row that has a value for each of the layout's
// names. It writes an id for each feature, and allocates nothing.
func (l *RowLayout) BucketizeRow[V any](row []V, ids []int32) error {
	return do(func(c *call) {
		o, scalars := l.bucketizer.borrow(c), c.array[C.gbt_scalar](len(row))
		if o != l.model {
			must(errorf(ErrFailedPrecondition, "the bucketizer was replaced after this layout was made"))
		}
		if len(row) != len(l.features) {
			must(errorf(ErrShapeMismatch, "%d names come with %d values", len(l.features), len(row)))
		}
		for i, feature := range l.features {
			if feature != -1 {
				scalars[i] = c.field(o, feature, ValueOf(row[i]))
			}
		}
		c.bucketizeRow(o, scalars, unsafe.SliceData(c.int64s(l.features)), ids)
	})
}

// field converts a row's value for one of a bucketizer's features.
func (c *call) field(bucketizer *object, feature int, value Value) C.gbt_scalar {
	if value.err != nil {
		buckets := c.viewFeature(bucketizer.pointer.(*C.gbt_bucketizer), feature)
		must(value.errorIn(feature, C.GoString(buckets.name)))
	}
	c.elements += len(value.text) / 8 // Eight bytes take about as long as a number.
	return c.scalar(value)
}

func (c *call) bucketizeRow(bucketizer *object, values []C.gbt_scalar, features *C.int64_t, ids []int32) {
	c.elements += len(values) + len(ids)
	c.check(C.gbt_bucketizer_bucketize_row(bucketizer.pointer.(*C.gbt_bucketizer), unsafe.SliceData(values), features,
		C.int64_t(len(values)), (*C.int32_t)(unsafe.SliceData(ids)), C.int64_t(len(ids)), c.enter(bucketizing)))
}

// requireNames refuses a bucketizer without names, to which any row by name would be all missing.
func (c *call) requireNames(bucketizer *object) []string {
	names := c.featureNames(bucketizer)
	if names == nil {
		must(errorf(ErrFailedPrecondition, "the bucketizer's features have no names"))
	}
	return names
}

// featureNames returns a list that later calls share, or nil if the features have no names.
func (c *call) featureNames(bucketizer *object) []string {
	if names := bucketizer.names.Load(); names != nil {
		return *names
	}
	pointer := bucketizer.pointer.(*C.gbt_bucketizer)
	names := make([]string, C.gbt_bucketizer_num_features(pointer))
	for feature := range names {
		name := c.viewFeature(pointer, feature).name
		if name == nil {
			return nil
		}
		names[feature] = C.GoString(name)
	}
	bucketizer.names.Store(&names)
	return names
}
