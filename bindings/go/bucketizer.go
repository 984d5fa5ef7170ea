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

import "unsafe"

// A Rule gives the bucket id of x, for a feature with n boundaries.
type Rule int32

const (
	// UpperEdge is the count of boundaries < x, at most n - 1, and 0 where n is 0. Missing values get
	// max(n, 1). It is the rule of flushed boundaries and of TensorFlow's BoostedTreesBucketize.
	UpperEdge Rule = C.GBT_UPPER_EDGE
	// LowerEdge is the count of boundaries ≤ x. Missing values get n + 1. It is numpy.digitize's rule.
	LowerEdge Rule = C.GBT_LOWER_EDGE
)

// A Bucketizer is all that serving needs to turn values into bucket ids. Calls on it never wait for
// each other. The zero value is ready for [Bucketizer.UnmarshalBinary].
type Bucketizer struct {
	handle handle
}

// BucketizerOptions adjust [NewBucketizer].
type BucketizerOptions struct {
	Rule         Rule
	MissingID    *int32   // One id for the missing values of every feature.
	FeatureNames []string // A distinct name for each feature, to match Arrow columns by.
}

// NewBucketizer copies one [Vector] of boundaries for each feature. A list may be empty or repeat a
// value, but may not decrease or hold NaN.
func NewBucketizer(boundaries []View, options *BucketizerOptions) (*Bucketizer, error) {
	return get(func(c *call) *Bucketizer {
		given, settings := orDefault(options), one[C.gbt_bucketizer_options](c)
		checkNames(given.FeatureNames, len(boundaries))
		settings.rule, settings.feature_names = C.gbt_rule(given.Rule), c.names(given.FeatureNames)
		settings.has_missing_id, settings.missing_id = missingID(given.MissingID)
		var created *C.gbt_bucketizer
		c.check(C.gbt_bucketizer_create(
			c.views(boundaries), C.int64_t(len(boundaries)), settings, &created, c.error))
		return new(Bucketizer).own(created)
	})
}

// LoadBucketizer reads what [Bucketizer.MarshalBinary] wrote, or its twin in another language.
func LoadBucketizer(data []byte) (*Bucketizer, error) {
	return new(Bucketizer).load(data)
}

// Close frees the bucketizer. It always returns nil.
func (b *Bucketizer) Close() error {
	return b.handle.close()
}

// MarshalBinary returns versioned, checksummed bytes that every later release loads.
func (b *Bucketizer) MarshalBinary() ([]byte, error) {
	return get(func(c *call) []byte {
		buffer := one[C.gbt_buffer](c)
		c.check(C.gbt_bucketizer_save(b.in(c), buffer, c.error))
		return saved(buffer)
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
		buckets := one[C.gbt_feature_buckets](c)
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

// BucketizeOptions adjust bucketizing.
type BucketizeOptions struct {
	MaxThreads int // The default is the cores that the process may use.
}

// Bucketize writes the id of every value to ids, a [rows, features] view of an [ID] type. It refuses
// ids that overlap the batch, or whose type cannot hold every id, the missing id included.
func (b *Bucketizer) Bucketize(batch Batch, ids View, options *BucketizeOptions) error {
	return do(func(c *call) {
		c.check(C.gbt_bucketizer_bucketize(
			b.in(c), c.batch(batch), c.view(ids), c.bucketizeOptions(options), c.error))
	})
}

// BucketizeSparse keeps a matrix sparse. The [Vector] storedIDs gets an id for each stored value, in
// their order, and absentIDs gets each feature's id for an absent entry.
func (b *Bucketizer) BucketizeSparse(matrix Sparse, storedIDs, absentIDs View, options *BucketizeOptions) error {
	return do(func(c *call) {
		c.check(C.gbt_bucketizer_bucketize_sparse(b.in(c), c.sparse(matrix),
			c.view(storedIDs), c.view(absentIDs), c.bucketizeOptions(options), c.error))
	})
}

// BucketizeRow is the quickest way to bucketize one row: both slices have an element for each
// feature. It allocates nothing, and does not move the slices to the heap.
func BucketizeRow[T Real, I ID](b *Bucketizer, row []T, ids []I) error {
	o, err := b.handle.acquire()
	if err != nil {
		return err
	}
	defer o.release()
	var failure C.gbt_error
	if C.bucketize_row((*C.gbt_bucketizer)(o.pointer),
		(*C.char)(addressOf(row)), C.tensor_dtype(DTypeOf[T]()), C.int64_t(len(row)),
		(*C.char)(addressOf(ids)), C.tensor_dtype(DTypeOf[I]()), C.int64_t(len(ids)),
		&failure) != C.GBT_OK {
		return errorOf(failure)
	}
	return nil
}

func (b *Bucketizer) load(data []byte) (*Bucketizer, error) {
	return get(func(c *call) *Bucketizer {
		var loaded *C.gbt_bucketizer
		c.check(C.gbt_bucketizer_load(
			unsafe.Pointer(&bytesAt(addressOf(data))[0]), C.int64_t(len(data)), &loaded, c.error))
		return b.own(loaded)
	})
}

func (b *Bucketizer) own(created *C.gbt_bucketizer) *Bucketizer {
	must(b.handle.set(newObject(unsafe.Pointer(created), func() { C.gbt_bucketizer_destroy(created) })))
	return b
}

func (b *Bucketizer) in(c *call) *C.gbt_bucketizer {
	return (*C.gbt_bucketizer)(c.object(&b.handle))
}

func (c *call) bucketizeOptions(options *BucketizeOptions) *C.gbt_bucketize_options {
	result := one[C.gbt_bucketize_options](c)
	result.max_threads = saturated(orDefault(options).MaxThreads)
	return result
}

func missingID(id *int32) (C.bool, C.int32_t) {
	return id != nil, C.int32_t(orDefault(id))
}

func checkNames(names []string, features int) {
	if len(names) != 0 && len(names) != features {
		must(errorf(ErrShapeMismatch, "FeatureNames has %d names for %d features", len(names), features))
	}
}

// names ends the list with NULL, which C refuses if it needs more names than there are.
func (c *call) names(names []string) **C.char {
	if len(names) == 0 {
		return nil
	}
	items := array[*C.char](c, len(names)+1)
	for i, name := range names {
		items[i] = c.string(name)
	}
	return &items[0]
}
