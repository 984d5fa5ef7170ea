package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

import (
	"cmp"
	"unsafe"
)

// BucketWeights say where a resource's rows fall among one feature's buckets. The Weights, Below,
// Above and Unseen add up to Total.
type BucketWeights struct {
	Weights      []float64 // In each bucket, by id.
	Below, Above float64   // Outside [Bucketizer.FittedRange]. Bucketize gives these the outer ids.
	Unseen       float64   // Categories that have no id of their own. Bucketize gives these "other".
	Total        float64
	Error        float64 // No weight is further than this from the truth.
	MissingRows  int64   // Missing values have no weight, and are counted in rows.
	Rows         int64
}

// BucketWeights returns the weight that r has in each bucket of one of the bucketizer's features.
// Features are matched as in [QuantileResource.Compare].
func (r *QuantileResource) BucketWeights(bucketizer *Bucketizer, feature int) (BucketWeights, error) {
	return get(func(c *call) BucketWeights {
		model, apart := bucketizer.in(c), c.new[C.gbt_weights_apart]()
		weights := make([]float64, c.viewFeature(model, feature).num_buckets)
		c.check(C.gbt_quantile_resource_bucket_weights(r.locked(c), model, C.int64_t(feature),
			doubles(weights), C.int64_t(len(weights)), apart, c.enter(working)))
		return BucketWeights{
			Weights:     weights,
			Below:       float64(apart.below),
			Above:       float64(apart.above),
			Unseen:      float64(apart.unseen),
			Total:       float64(apart.total),
			Error:       float64(apart.error),
			MissingRows: int64(apart.missing_rows),
			Rows:        int64(apart.rows),
		}
	})
}

// CompareOptions adjust [QuantileResource.Compare].
type CompareOptions struct {
	NumBuckets int // For the PSI. The default is [DefaultPSIBuckets].
}

// A Drift is how far one feature has moved from its baseline.
type Drift struct {
	Name string // "" where features have no names.
	Kind FeatureKind
	// The Kolmogorov-Smirnov distance between the weighted values, from 0 to 1. For categories, the total
	// variation distance. The true one is within KSError of it. Both are NaN if either side has no
	// ranked rows.
	KS, KSError float64
	// The population stability index, over the baseline's balanced buckets and three more: below its
	// range, above it, and missing. A share below 0.0001 counts as 0.0001.
	PSI float64
	// Of the rows. NaN where there are none, and so is the PSI.
	MissingShare, BaselineMissingShare float64
}

// Compare returns how far each feature has moved from a baseline, which may be r. Features are matched
// by name where both have names, and otherwise by position. Exact mode is refused.
func (r *QuantileResource) Compare(baseline *QuantileResource, options *CompareOptions) ([]Drift, error) {
	return get(func(c *call) []Drift {
		resource, settings := r.locked(c), c.new[C.gbt_compare_options]()
		settings.num_buckets = C.int64_t(cmp.Or(options, &CompareOptions{}).NumBuckets)
		count := C.gbt_quantile_resource_num_features(resource)
		drifts := unsafe.SliceData(c.array[C.gbt_drift](int(count)))
		c.check(C.gbt_quantile_resource_compare(resource, baseline.locked(c), settings, drifts, count, c.enter(working)))
		return sliceOf(drifts, count, driftOf)
	})
}

func driftOf(drift *C.gbt_drift) Drift {
	return Drift{
		Name:                 C.GoString(drift.name),
		Kind:                 FeatureKind(drift.kind),
		KS:                   float64(drift.ks),
		KSError:              float64(drift.ks_error),
		PSI:                  float64(drift.psi),
		MissingShare:         float64(drift.missing_share),
		BaselineMissingShare: float64(drift.baseline_missing_share),
	}
}
