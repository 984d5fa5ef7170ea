package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

import (
	"cmp"
	"unsafe"
)

// A QuantileResource holds a weighted sketch of each feature, and the boundaries cut from them. Add
// rows, flush, and then bucketize.
//
// Rank error is at most epsilon × the total weight, for any row order, batch size, weights and
// merges. Close it. The zero value is ready for [QuantileResource.UnmarshalBinary].
type QuantileResource struct {
	handle[*C.gbt_quantile_resource]
}

// QuantileOptions adjust [NewQuantileResource].
type QuantileOptions struct {
	// The rank error to stay within, from [MinEpsilon] to below 1. The default is [DefaultEpsilon].
	Epsilon float64
	// The most buckets wanted. Where epsilon is too coarse for them, it becomes an eighth of one.
	MaxBuckets int
	// The default is the cores that the process may use. It is not saved.
	MaxThreads int
	// Make the boundaries depend on the rows alone, not on their order, batches or shards. This takes
	// several passes over the data: see [QuantileResource.NeedsPass].
	Exact bool
	// One id for the missing values of every feature.
	MissingID *int32
	// One for each feature. By default the data decides, and the first batch with names gives them.
	Specs []FeatureSpec
	// Short for Specs that have only names.
	FeatureNames []string
}

// NewQuantileResource returns an empty resource for this many features.
func NewQuantileResource(features int, options *QuantileOptions) (*QuantileResource, error) {
	return fetch(new(QuantileResource).take, func(c *call, created **C.gbt_quantile_resource) C.gbt_status {
		return C.gbt_quantile_resource_create(C.int64_t(features), c.quantileOptions(options), created, c.enter(working))
	})
}

// LoadQuantileResource reads what [QuantileResource.MarshalBinary] wrote, or its twin in another
// language. The result carries on as the saved resource would have.
func LoadQuantileResource(data []byte) (*QuantileResource, error) {
	return new(QuantileResource).load(data)
}

// Clone returns an independent copy, which carries on as r would.
func (r *QuantileResource) Clone() (*QuantileResource, error) {
	return fetch(new(QuantileResource).take, func(c *call, clone **C.gbt_quantile_resource) C.gbt_status {
		return C.gbt_quantile_resource_clone(r.locked(c), clone, c.enter(working))
	})
}

// Select returns a copy that has only these features, in this order, and their boundaries. Resources
// from before and after a column was added can then be merged.
func (r *QuantileResource) Select(features ...int) (*QuantileResource, error) {
	return fetch(new(QuantileResource).take, func(c *call, selected **C.gbt_quantile_resource) C.gbt_status {
		list, count := counted(c.int64s(features))
		return C.gbt_quantile_resource_select(r.locked(c), list, count, selected, c.enter(working))
	})
}

// SelectNamed is [QuantileResource.Select] by the features' names.
func (r *QuantileResource) SelectNamed(names ...string) (*QuantileResource, error) {
	return fetch(new(QuantileResource).take, func(c *call, selected **C.gbt_quantile_resource) C.gbt_status {
		list, count := counted(c.list(names, c.string))
		return C.gbt_quantile_resource_select_named(r.locked(c), list, count, selected, c.enter(working))
	})
}

// Reset empties the streams, and in exact mode begins a first pass. Names, units and boundaries stay.
func (r *QuantileResource) Reset() error {
	return do(func(c *call) { c.check(C.gbt_quantile_resource_reset(r.locked(c), c.enter(working))) })
}

// MarshalBinary returns the whole state as versioned, checksummed bytes that every later release
// loads.
func (r *QuantileResource) MarshalBinary() ([]byte, error) {
	return fetch(saved, func(c *call, buffer *C.gbt_buffer) C.gbt_status {
		return C.gbt_quantile_resource_save(r.locked(c), buffer, c.enter(working))
	})
}

// UnmarshalBinary replaces r with the saved resource. Calls under way finish on the old one.
func (r *QuantileResource) UnmarshalBinary(data []byte) error {
	_, err := r.load(data)
	return err
}

// NumFeatures returns the number of features.
func (r *QuantileResource) NumFeatures() int {
	return peek(func(c *call) int { return int(C.gbt_quantile_resource_num_features(r.in(c))) })
}

// FindFeature returns the index of the feature with this name, and whether there is one.
func (r *QuantileResource) FindFeature(name string) (int, bool) {
	index, err := get(func(c *call) C.int64_t {
		return C.gbt_quantile_resource_find_feature(r.lockNow(c), c.string(name))
	})
	return int(index), err == nil && index >= 0
}

// FeatureSpec describes the feature with this index.
func (r *QuantileResource) FeatureSpec(feature int) (FeatureSpec, error) {
	return fetch(specOf, func(c *call, spec *C.gbt_feature_spec) C.gbt_status {
		return C.gbt_quantile_resource_feature_spec(r.locked(c), C.int64_t(feature), spec, c.enter(working))
	})
}

// Epsilon returns the rank error that the sketches stay within.
func (r *QuantileResource) Epsilon() float64 {
	return peek(func(c *call) float64 { return float64(C.gbt_quantile_resource_epsilon(r.in(c))) })
}

// PieceRows returns a number of rows such that cutting a dense batch after every multiple of it
// changes no byte of the result.
func (r *QuantileResource) PieceRows() int {
	return peek(func(c *call) int { return int(C.gbt_quantile_resource_piece_rows(r.in(c))) })
}

// SetMaxThreads limits the threads of later calls. Zero restores the default.
func (r *QuantileResource) SetMaxThreads(threads int) error {
	return do(func(c *call) {
		c.check(C.gbt_quantile_resource_set_max_threads(r.in(c), saturated(threads), c.error))
	})
}

// Add streams the rows of batch into the sketches.
func (r *QuantileResource) Add(batch Batch) error {
	return do(func(c *call) { c.check(C.gbt_quantile_resource_add(r.locked(c), c.batch(batch), c.enter(working))) })
}

// Merge adds the streams of other, which has the same features, missing values and epsilon.
func (r *QuantileResource) Merge(other *QuantileResource) error {
	return do(func(c *call) { c.check(C.gbt_quantile_resource_merge(r.locked(c), other.locked(c), c.enter(working))) })
}

// A CutMode is a way to choose boundaries.
type CutMode int32

const (
	// CutBalanced gives strictly increasing boundaries that end at the maximum, with cuts between floats
	// midway. A feature with no more distinct values than buckets gives each its own. Any other gets
	// exactly the buckets asked for, as even as ties allow.
	CutBalanced CutMode = C.GBT_CUT_BALANCED
	// CutQuantiles is TensorFlow's generate_quantiles: exactly k ≥ 2 values, with repeats kept.
	CutQuantiles CutMode = C.GBT_CUT_QUANTILES
	// CutObserved is CutBalanced where every boundary is an observed value, as TensorFlow's are.
	CutObserved CutMode = C.GBT_CUT_BALANCED_OBSERVED
)

// FlushOptions adjust [QuantileResource.Flush] and [QuantileResource.Fit].
type FlushOptions struct {
	Mode              CutMode
	ResetStreams      bool  // Empty the streams afterwards, as TensorFlow does.
	BucketsPerFeature []int // In place of the one count, which must then be 0.
}

// Flush cuts the streams into buckets and makes the resource ready. With no rows at all it is an
// error, and the boundaries stay.
func (r *QuantileResource) Flush(buckets int, options *FlushOptions) error {
	return do(func(c *call) {
		c.check(C.gbt_quantile_resource_flush(r.locked(c), C.int64_t(buckets), c.flushOptions(options), c.enter(working)))
	})
}

// NeedsPass reports whether an exact resource wants all of the data again, followed by another
// flush with the same arguments. The rows may come in any order. It is false for a sketch.
//
// To spread a pass, give each worker a copy from before its first add, and merge what they
// send back.
func (r *QuantileResource) NeedsPass() bool {
	return peek(func(c *call) bool { return bool(C.gbt_quantile_resource_needs_pass(r.lockNow(c))) })
}

// Fit replaces the streams and boundaries with those of one table, in as many passes as it takes.
func (r *QuantileResource) Fit(table Batch, buckets int, options *FlushOptions) error {
	return do(func(c *call) {
		c.check(C.gbt_quantile_resource_fit(
			r.locked(c), c.batch(table), C.int64_t(buckets), c.flushOptions(options), c.enter(working)))
	})
}

// FitBucketizer is Fit, and returns those very boundaries, whatever other goroutines do meanwhile.
func (r *QuantileResource) FitBucketizer(table Batch, buckets int, options *FlushOptions) (*Bucketizer, error) {
	return fetch(new(Bucketizer).take, func(c *call, fitted **C.gbt_bucketizer) C.gbt_status {
		return C.gbt_quantile_resource_fit_bucketizer(
			r.locked(c), c.batch(table), C.int64_t(buckets), c.flushOptions(options), fitted, c.enter(working))
	})
}

// Fit is the whole job in one call: it returns the bucketizer that a new resource would fit to table.
func Fit(table Batch, buckets int, options *QuantileOptions, cuts *FlushOptions) (*Bucketizer, error) {
	return fetch(new(Bucketizer).take, func(c *call, fitted **C.gbt_bucketizer) C.gbt_status {
		return C.gbt_bucketizer_fit(
			c.batch(table), C.int64_t(buckets), c.quantileOptions(options), c.flushOptions(cuts), fitted, c.enter(working))
	})
}

// Deserialize installs boundaries made elsewhere, as [NewBucketizer] takes them. The streams stay.
func (r *QuantileResource) Deserialize(boundaries []View, rule Rule) error {
	return do(func(c *call) {
		c.check(C.gbt_quantile_resource_deserialize(
			r.locked(c), c.views(boundaries), C.int64_t(len(boundaries)), C.gbt_rule(rule), c.enter(working)))
	})
}

// IsReady reports whether the resource has boundaries.
func (r *QuantileResource) IsReady() bool {
	return peek(func(c *call) bool { return bool(C.gbt_quantile_resource_is_ready(r.in(c))) })
}

// Bucketizer returns the boundaries as one snapshot, which may outlive the resource. Close it.
// It does not inherit the limit on threads: see [BucketizeOptions].
func (r *QuantileResource) Bucketizer() (*Bucketizer, error) {
	return fetch(new(Bucketizer).take, func(c *call, snapshot **C.gbt_bucketizer) C.gbt_status {
		return C.gbt_quantile_resource_get_bucket_boundaries(r.in(c), snapshot, c.error)
	})
}

// Bucketize is [Bucketizer.Bucketize] with the current boundaries. It does not wait for an add or a
// flush.
func (r *QuantileResource) Bucketize(batch Batch, ids View) error {
	return do(func(c *call) {
		c.check(C.gbt_quantile_resource_bucketize(r.in(c), c.batch(batch), c.view(ids), c.enter(bucketizing)))
	})
}

func (r *QuantileResource) load(data []byte) (*QuantileResource, error) {
	return fetch(r.take, func(c *call, loaded **C.gbt_quantile_resource) C.gbt_status {
		return C.gbt_quantile_resource_load(
			unsafe.Pointer(unsafe.SliceData(data[:])), C.int64_t(len(data)), loaded, c.enter(working))
	})
}

func (r *QuantileResource) take(out **C.gbt_quantile_resource) *QuantileResource {
	pointer := *out
	r.own(pointer, func() { C.gbt_quantile_resource_destroy(pointer) })
	return r
}

// lockNow is for a C function that locks the resource but takes no error.
func (r *QuantileResource) lockNow(c *call) *C.gbt_quantile_resource {
	resource := r.locked(c)
	c.enter(working)
	return resource
}

func (c *call) quantileOptions(given *QuantileOptions) *C.gbt_quantile_options {
	options, result := cmp.Or(given, &QuantileOptions{}), c.new[C.gbt_quantile_options]()
	result.epsilon = C.double(options.Epsilon)
	result.max_buckets = C.int64_t(options.MaxBuckets)
	result.max_threads = saturated(options.MaxThreads)
	result.exact = C.bool(options.Exact)
	result.has_missing_id, result.missing_id = missingID(options.MissingID)
	result.specs, result.num_specs = c.specs(options.Specs, options.FeatureNames)
	return result
}

func (c *call) flushOptions(given *FlushOptions) *C.gbt_flush_options {
	options, result := cmp.Or(given, &FlushOptions{}), c.new[C.gbt_flush_options]()
	result.mode, result.reset_streams = C.gbt_cut_mode(options.Mode), C.bool(options.ResetStreams)
	result.num_buckets_per_feature, result.num_bucket_counts = counted(c.int64s(options.BucketsPerFeature))
	return result
}
