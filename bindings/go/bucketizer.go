package gbtkit

/*
#include <gbtkit/gbtkit.h>
#include <stddef.h>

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

import (
	"cmp"
	"unsafe"
)

// A Rule gives the bucket id of x, for a feature with n boundaries.
type Rule int32

const (
	// UpperEdge is the count of boundaries < x, at most n - 1, and 0 where n is 0. Missing values get
	// max(n, 1). It is the rule of flushed boundaries and of TensorFlow's BoostedTreesBucketize.
	UpperEdge Rule = C.GBT_UPPER_EDGE
	// LowerEdge is the count of boundaries ≤ x. Missing values get n + 1. It is numpy.digitize's rule.
	LowerEdge Rule = C.GBT_LOWER_EDGE
)

// A Bucketizer is all that serving needs to turn values into bucket ids. It never changes, so it
// has no lock. Close it. The zero value is ready for [Bucketizer.UnmarshalBinary].
type Bucketizer struct {
	handle[*C.gbt_bucketizer]
}

// BucketizerOptions adjust [NewBucketizer].
type BucketizerOptions struct {
	Rule         Rule
	MissingID    *int32        // One id for the missing values of every feature.
	Specs        []FeatureSpec // One for each feature. A DType must be that in which its list is held.
	FeatureNames []string      // Short for Specs that have only names.
}

// NewBucketizer copies one [Vector] of boundaries for each feature. A list may be empty or repeat a
// value, but may not decrease or hold NaN.
func NewBucketizer(boundaries []View, options *BucketizerOptions) (*Bucketizer, error) {
	return fetch(new(Bucketizer).take, func(c *call, created **C.gbt_bucketizer) C.gbt_status {
		given, settings := cmp.Or(options, &BucketizerOptions{}), c.new[C.gbt_bucketizer_options]()
		settings.rule = C.gbt_rule(given.Rule)
		settings.specs, settings.num_specs = c.specs(given.Specs, given.FeatureNames)
		settings.has_missing_id, settings.missing_id = missingID(given.MissingID)
		return C.gbt_bucketizer_create(
			c.views(boundaries), C.int64_t(len(boundaries)), settings, created, c.enter(working))
	})
}

// LoadBucketizer reads what [Bucketizer.MarshalBinary] wrote, or its twin in another language.
func LoadBucketizer(data []byte) (*Bucketizer, error) {
	return new(Bucketizer).load(data)
}

// Clone returns another handle to the same boundaries, to be closed on its own. It copies nothing.
func (b *Bucketizer) Clone() (*Bucketizer, error) {
	return fetch(new(Bucketizer).take, func(c *call, clone **C.gbt_bucketizer) C.gbt_status {
		return C.gbt_bucketizer_clone(b.in(c), clone, c.error)
	})
}

// MarshalBinary returns versioned, checksummed bytes that every later release loads.
func (b *Bucketizer) MarshalBinary() ([]byte, error) {
	return fetch(saved, func(c *call, buffer *C.gbt_buffer) C.gbt_status {
		return C.gbt_bucketizer_save(b.in(c), buffer, c.enter(working))
	})
}

// UnmarshalBinary replaces b with the saved bucketizer. Calls under way finish with the old one.
func (b *Bucketizer) UnmarshalBinary(data []byte) error {
	_, err := b.load(data)
	return err
}

// NumFeatures returns the number of features.
func (b *Bucketizer) NumFeatures() int {
	return peek(func(c *call) int { return int(C.gbt_bucketizer_num_features(b.in(c))) })
}

// FindFeature returns the index of the feature with this name, and whether there is one.
func (b *Bucketizer) FindFeature(name string) (int, bool) {
	index, err := get(func(c *call) C.int64_t { return C.gbt_bucketizer_find_feature(b.in(c), c.string(name)) })
	return int(index), err == nil && index >= 0
}

// FeatureSpec describes the feature with this index. Its DType is that of the boundaries.
func (b *Bucketizer) FeatureSpec(feature int) (FeatureSpec, error) {
	return fetch(specOf, func(c *call, spec *C.gbt_feature_spec) C.gbt_status {
		return C.gbt_bucketizer_feature_spec(b.in(c), C.int64_t(feature), spec, c.error)
	})
}

// FeatureBuckets describes the buckets of one feature.
type FeatureBuckets struct {
	Name       string // "" where features have no names.
	Boundaries View   // A copy, in float32, float64, int64 or uint64. [Elements] reads it.
	Rule       Rule
	NumBuckets int // Values that are not missing get ids from 0 to NumBuckets - 1.
	MissingID  int32
}

// Feature returns the buckets of the feature with this index.
func (b *Bucketizer) Feature(index int) (FeatureBuckets, error) {
	return get(func(c *call) FeatureBuckets {
		buckets := c.new[C.gbt_feature_buckets]()
		c.check(C.gbt_bucketizer_view_feature(b.in(c), C.int64_t(index), buckets, c.error))
		return FeatureBuckets{
			Name:       C.GoString(buckets.name),
			Boundaries: clone(&buckets.boundaries),
			Rule:       Rule(buckets.rule),
			NumBuckets: int(buckets.num_buckets),
			MissingID:  int32(buckets.missing_id),
		}
	})
}

// Thresholds restates a feature's buckets for values of type T: the id of one is the count of
// thresholds ≤ it. There are NumBuckets - 1, or fewer if T cannot reach every id.
func (b *Bucketizer) Thresholds[T Real](feature int) ([]T, error) {
	return get(func(c *call) []T {
		bucketizer, buckets, count := b.in(c), c.new[C.gbt_feature_buckets](), c.new[C.int64_t]()
		c.check(C.gbt_bucketizer_view_feature(bucketizer, C.int64_t(feature), buckets, c.error))
		thresholds := make([]T, buckets.num_buckets-1)
		c.check(C.gbt_bucketizer_thresholds(
			bucketizer, C.int64_t(feature), c.view(Vector(thresholds)), count, c.enter(working)))
		return thresholds[:*count]
	})
}

// BucketizeOptions adjust bucketizing.
type BucketizeOptions struct {
	MaxThreads int // The default is the cores that the process may use.
}

// Bucketize writes the id of every value to ids, a [rows, features] view of an [ID] type. It refuses
// ids that overlap the batch, or whose type cannot hold every id, the missing id included.
func (b *Bucketizer) Bucketize(batch Batch, ids View, options *BucketizeOptions) error {
	return do(func(c *call) {
		c.check(C.gbt_bucketizer_bucketize(
			b.in(c), c.batch(batch), c.view(ids), c.bucketizeOptions(options), c.enter(bucketizing)))
	})
}

// BucketizeSparse keeps a matrix sparse. The [Vector] storedIDs gets an id for each stored value, in
// their order, and absentIDs gets each feature's id for an absent entry.
func (b *Bucketizer) BucketizeSparse(matrix Sparse, storedIDs, absentIDs View, options *BucketizeOptions) error {
	return do(func(c *call) {
		c.check(C.gbt_bucketizer_bucketize_sparse(b.in(c), c.sparse(matrix),
			c.view(storedIDs), c.view(absentIDs), c.bucketizeOptions(options), c.enter(bucketizing)))
	})
}

// BucketizeRow is the quickest way to bucketize one row: both slices have an element for each
// feature. It allocates nothing, and does not move the slices to the heap.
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

func (b *Bucketizer) load(data []byte) (*Bucketizer, error) {
	return fetch(b.take, func(c *call, loaded **C.gbt_bucketizer) C.gbt_status {
		return C.gbt_bucketizer_load(
			unsafe.Pointer(unsafe.SliceData(data[:])), C.int64_t(len(data)), loaded, c.enter(working))
	})
}

func (b *Bucketizer) take(out **C.gbt_bucketizer) *Bucketizer {
	pointer := *out
	b.own(pointer, func() { C.gbt_bucketizer_destroy(pointer) })
	return b
}

func (c *call) bucketizeOptions(options *BucketizeOptions) *C.gbt_bucketize_options {
	result := c.new[C.gbt_bucketize_options]()
	result.max_threads = saturated(cmp.Or(options, &BucketizeOptions{}).MaxThreads)
	return result
}

func missingID(id *int32) (C.bool, C.int32_t) {
	return id != nil, C.int32_t(*cmp.Or(id, new(int32)))
}
