package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

import "unsafe"

// A QuantileResource holds a weighted sketch of each feature, and the boundaries cut from them. Add
// rows, flush, and then bucketize.
//
// Rank error is at most epsilon × the total weight, for any row order, batch size, weights and
// merges. The zero value is ready for [QuantileResource.UnmarshalBinary].
type QuantileResource struct {
	handle handle
}

// QuantileOptions adjust [NewQuantileResource].
type QuantileOptions struct {
	// The rank error to stay within, from [MinEpsilon] to below 1. The default is [DefaultEpsilon].
	Epsilon float64
	// Or the most buckets wanted: epsilon is then an eighth of a bucket, or the default if finer.
	MaxBuckets int
	// The default is the cores that the process may use. It is not saved.
	MaxThreads int
	// Make the boundaries depend on the rows alone, not on their order, batches or shards. This takes
	// several passes over the data: see [QuantileResource.NeedsPass].
	Exact bool
	// One id for the missing values of every feature.
	MissingID *int32
	// A distinct name for each feature. By default the first Arrow batch names them.
	FeatureNames []string
}

// NewQuantileResource returns an empty resource for this many features.
func NewQuantileResource(features int, options *QuantileOptions) (*QuantileResource, error) {
	return get(func(c *call) *QuantileResource {
		checkNames(orDefault(options).FeatureNames, features)
		var created *C.gbt_quantile_resource
		c.check(C.gbt_quantile_resource_create(
			C.int64_t(features), c.quantileOptions(options), &created, c.error))
		return new(QuantileResource).own(created)
	})
}

// LoadQuantileResource reads what [QuantileResource.MarshalBinary] wrote, or its twin in another
// language. The result carries on as the saved resource would have.
func LoadQuantileResource(data []byte) (*QuantileResource, error) {
	return new(QuantileResource).load(data)
}

// Close frees the resource. It always returns nil.
func (r *QuantileResource) Close() error {
	return r.handle.close()
}

// MarshalBinary returns the whole state as versioned, checksummed bytes that every later release
// loads.
func (r *QuantileResource) MarshalBinary() ([]byte, error) {
	return get(func(c *call) []byte {
		buffer := one[C.gbt_buffer](c)
		c.check(C.gbt_quantile_resource_save(r.in(c), buffer, c.error))
		return saved(buffer)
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
	return do(func(c *call) { c.check(C.gbt_quantile_resource_add(r.in(c), c.batch(batch), c.error)) })
}

// Merge adds the streams of other, which has the same features and epsilon.
func (r *QuantileResource) Merge(other *QuantileResource) error {
	return do(func(c *call) { c.check(C.gbt_quantile_resource_merge(r.in(c), other.in(c), c.error)) })
}

// A CutMode is a way to choose boundaries.
type CutMode int32

const (
	// CutBalanced gives strictly increasing observed values that end at the maximum. A feature with
	// no more distinct values than buckets gives each its own. Any other gets exactly the buckets
	// asked for, as even as ties allow.
	CutBalanced CutMode = C.GBT_CUT_BALANCED
	// CutQuantiles is TensorFlow's generate_quantiles: exactly k ≥ 2 values, with repeats kept.
	CutQuantiles CutMode = C.GBT_CUT_QUANTILES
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
		resource := r.in(c)
		c.check(C.gbt_quantile_resource_flush(
			resource, C.int64_t(buckets), c.flushOptions(resource, options), c.error))
	})
}

// NeedsPass reports whether an exact resource wants all of the data again, followed by another
// flush with the same arguments. The rows may come in any order. It is false for a sketch.
//
// To spread a pass, give each worker a saved copy from before its first add, and merge what they
// send back.
func (r *QuantileResource) NeedsPass() bool {
	return peek(func(c *call) bool { return bool(C.gbt_quantile_resource_needs_pass(r.in(c))) })
}

// Fit replaces the streams and boundaries with those of one table, in as many passes as it takes.
func (r *QuantileResource) Fit(table Batch, buckets int, options *FlushOptions) error {
	return do(func(c *call) {
		resource := r.in(c)
		c.check(C.gbt_quantile_resource_fit(
			resource, c.batch(table), C.int64_t(buckets), c.flushOptions(resource, options), c.error))
	})
}

// Deserialize installs boundaries made elsewhere, as [NewBucketizer] takes them. The streams stay.
func (r *QuantileResource) Deserialize(boundaries []View, rule Rule) error {
	return do(func(c *call) {
		c.check(C.gbt_quantile_resource_deserialize(
			r.in(c), c.views(boundaries), C.int64_t(len(boundaries)), C.gbt_rule(rule), c.error))
	})
}

// IsReady reports whether the resource has boundaries.
func (r *QuantileResource) IsReady() bool {
	return peek(func(c *call) bool { return bool(C.gbt_quantile_resource_is_ready(r.in(c))) })
}

// Bucketizer returns the boundaries as one snapshot, which may outlive the resource. Close it.
// It does not inherit the limit on threads: see [BucketizeOptions].
func (r *QuantileResource) Bucketizer() (*Bucketizer, error) {
	return get(func(c *call) *Bucketizer {
		var snapshot *C.gbt_bucketizer
		c.check(C.gbt_quantile_resource_get_bucket_boundaries(r.in(c), &snapshot, c.error))
		return new(Bucketizer).own(snapshot)
	})
}

// Bucketize is [Bucketizer.Bucketize] with the current boundaries. It does not wait for an add or a
// flush.
func (r *QuantileResource) Bucketize(batch Batch, ids View) error {
	return do(func(c *call) {
		c.check(C.gbt_quantile_resource_bucketize(r.in(c), c.batch(batch), c.view(ids), c.error))
	})
}

func (r *QuantileResource) load(data []byte) (*QuantileResource, error) {
	return get(func(c *call) *QuantileResource {
		var loaded *C.gbt_quantile_resource
		c.check(C.gbt_quantile_resource_load(
			unsafe.Pointer(&bytesAt(addressOf(data))[0]), C.int64_t(len(data)), &loaded, c.error))
		return r.own(loaded)
	})
}

func (r *QuantileResource) own(created *C.gbt_quantile_resource) *QuantileResource {
	must(r.handle.set(newObject(unsafe.Pointer(created), func() { C.gbt_quantile_resource_destroy(created) })))
	return r
}

func (r *QuantileResource) in(c *call) *C.gbt_quantile_resource {
	return (*C.gbt_quantile_resource)(c.object(&r.handle))
}

func (c *call) quantileOptions(given *QuantileOptions) *C.gbt_quantile_options {
	options, result := orDefault(given), one[C.gbt_quantile_options](c)
	result.epsilon = C.double(options.Epsilon)
	result.max_buckets = C.int64_t(options.MaxBuckets)
	result.max_threads = saturated(options.MaxThreads)
	result.exact = C.bool(options.Exact)
	result.has_missing_id, result.missing_id = missingID(options.MissingID)
	result.feature_names = c.names(options.FeatureNames)
	return result
}

func (c *call) flushOptions(resource *C.gbt_quantile_resource, given *FlushOptions) *C.gbt_flush_options {
	options, result := orDefault(given), one[C.gbt_flush_options](c)
	result.mode, result.reset_streams = C.gbt_cut_mode(options.Mode), C.bool(options.ResetStreams)
	if counts := options.BucketsPerFeature; len(counts) > 0 {
		if features := int(C.gbt_quantile_resource_num_features(resource)); len(counts) != features {
			must(errorf(ErrShapeMismatch,
				"BucketsPerFeature has %d counts for %d features", len(counts), features))
		}
		result.num_buckets_per_feature = c.int64s(counts)
	}
	return result
}
