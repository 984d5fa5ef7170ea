package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

import (
	"cmp"
	"slices"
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
// value, but may not decrease or hold NaN. A categorical feature takes the Categories of its spec,
// and a zero View.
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

// FeatureNames returns the features' names, in the order of their ids, or nil if they have none.
func (b *Bucketizer) FeatureNames() []string {
	return peek(func(c *call) []string { return slices.Clone(c.featureNames(b.borrow(c))) })
}

// FindFeature returns the index of the feature with this name, and whether there is one.
func (b *Bucketizer) FindFeature(name string) (int, bool) {
	index, err := get(func(c *call) C.int64_t { return C.gbt_bucketizer_find_feature(b.in(c), c.string(name)) })
	return int(index), err == nil && index >= 0
}

// FeatureSpec describes the feature with this index. Its DType is that of the boundaries, and its
// Categories are the vocabulary.
func (b *Bucketizer) FeatureSpec(feature int) (FeatureSpec, error) {
	return fetch(specOf, func(c *call, spec *C.gbt_feature_spec) C.gbt_status {
		return C.gbt_bucketizer_feature_spec(b.in(c), C.int64_t(feature), spec, c.error)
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
