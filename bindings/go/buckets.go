package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

// FeatureBuckets describes the buckets of one feature.
type FeatureBuckets struct {
	Name         string // "" where features have no names.
	Boundaries   View   // A copy, in float32, float64, int64 or uint64. [Elements] reads it. Empty for categories.
	Rule         Rule
	NumBuckets   int // Values that are not missing get ids from 0 to NumBuckets - 1.
	MissingID    int32
	MissingShare float64 // Of the fitted rows. NaN if that is not known.
}

// Feature returns the buckets of the feature with this index.
func (b *Bucketizer) Feature(index int) (FeatureBuckets, error) {
	return get(func(c *call) FeatureBuckets {
		buckets := c.viewFeature(b.in(c), index)
		return FeatureBuckets{
			Name:         C.GoString(buckets.name),
			Boundaries:   clone(&buckets.boundaries),
			Rule:         Rule(buckets.rule),
			NumBuckets:   int(buckets.num_buckets),
			MissingID:    int32(buckets.missing_id),
			MissingShare: float64(buckets.missing_share),
		}
	})
}

// Thresholds restates a numeric feature's buckets for values of type T: the id of one is the count of
// thresholds ≤ it. There are NumBuckets - 1, or fewer if T cannot reach every id.
func (b *Bucketizer) Thresholds[T Real](feature int) ([]T, error) {
	return get(func(c *call) []T {
		bucketizer, count := b.in(c), c.new[C.int64_t]()
		thresholds := make([]T, c.viewFeature(bucketizer, feature).num_buckets-1)
		c.check(C.gbt_bucketizer_thresholds(
			bucketizer, C.int64_t(feature), c.view(Vector(thresholds)), count, c.enter(working)))
		return thresholds[:*count]
	})
}

// FittedRange returns the least and the greatest value that a numeric feature was fitted on, in its
// unit. Both are missing if it had none. Boundaries that were given, or saved by release 0.1, have no
// least, and have as greatest their last upper edge, if that is their rule.
func (b *Bucketizer) FittedRange(feature int) (least, greatest Value, err error) {
	err = do(func(c *call) {
		ends := c.array[C.gbt_scalar](2)
		c.check(C.gbt_bucketizer_fitted_range(b.in(c), C.int64_t(feature), &ends[0], &ends[1], c.error))
		least, greatest = valueOf(&ends[0]), valueOf(&ends[1])
	})
	return least, greatest, err
}

// A Bucket is the values that get one id: a range, a category, or "other".
type Bucket struct {
	// The ends of a range, in the feature's unit, or missing where it has none. The [Rule] says which
	// end belongs to it.
	Lower, Upper Value
	// Text, or missing for "other" and for a range.
	Category Value
	// A value to stand for it: its category, or the middle of its range, where the fitted range closes
	// the outer ones. It is missing for "other", and where the feature has no boundaries.
	Representative Value
	// Its share of the feature's fitted weight, of which missing rows have none. NaN if the bucketizer
	// was not fitted, or was saved by release 0.1.
	Share float64
	// For people, such as `(2.5, 7]`, `"JFK"` or `other`. It may be shortened.
	Label string
}

// Bucket returns the bucket with this id, of the feature with this index.
func (b *Bucketizer) Bucket(feature, id int) (Bucket, error) {
	return get(func(c *call) Bucket { return c.viewBucket(b.in(c), feature, id, c.new[C.gbt_bucket]()) })
}

// Buckets returns each bucket of the feature with this index, in the order of their ids.
func (b *Bucketizer) Buckets(feature int) ([]Bucket, error) {
	return get(func(c *call) []Bucket {
		bucketizer, scratch := b.in(c), c.new[C.gbt_bucket]()
		buckets := make([]Bucket, c.viewFeature(bucketizer, feature).num_buckets)
		for id := range buckets {
			buckets[id] = c.viewBucket(bucketizer, feature, id, scratch)
		}
		return buckets
	})
}

// Describe returns a table for a person to review: each feature, and its buckets with their ids,
// labels and shares. It lists at most maxBuckets of a feature's, or all if that is 0.
func (b *Bucketizer) Describe(maxBuckets int) (string, error) {
	return fetch(written, func(c *call, buffer *C.gbt_buffer) C.gbt_status {
		return C.gbt_bucketizer_describe(b.in(c), saturated(maxBuckets), buffer, c.enter(working))
	})
}

// String returns Describe(16), or the text of its error.
func (b *Bucketizer) String() string {
	text, err := b.Describe(16)
	if err != nil {
		return err.Error()
	}
	return text
}

func (c *call) viewFeature(bucketizer *C.gbt_bucketizer, feature int) *C.gbt_feature_buckets {
	buckets := c.new[C.gbt_feature_buckets]()
	c.check(C.gbt_bucketizer_view_feature(bucketizer, C.int64_t(feature), buckets, c.error))
	return buckets
}

func (c *call) viewBucket(bucketizer *C.gbt_bucketizer, feature, id int, bucket *C.gbt_bucket) Bucket {
	c.check(C.gbt_bucketizer_view_bucket(bucketizer, C.int64_t(feature), saturated(id), bucket, c.error))
	return Bucket{
		Lower:          valueOf(&bucket.lower),
		Upper:          valueOf(&bucket.upper),
		Category:       valueOf(&bucket.category),
		Representative: valueOf(&bucket.representative),
		Share:          float64(bucket.share),
		Label:          C.GoString(&bucket.label[0]),
	}
}
