package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

// A FeatureKind says how a feature's values are put in buckets.
type FeatureKind int32

const (
	// Numeric values have an order, and each bucket is a range of them.
	Numeric FeatureKind = C.GBT_NUMERIC
	// Categorical values compare as bytes. With k buckets, the k - 1 heaviest get ids from 0, and the
	// next id is "other", for rare and unseen values. Text is categorical by default. A feature whose
	// spec says so also takes whole numbers, each as its decimal digits.
	Categorical FeatureKind = C.GBT_CATEGORICAL
)

// A FeatureSpec describes a feature. A field that is zero is left for the data to decide.
type FeatureSpec struct {
	Name  string // Every feature has a distinct name, or none has. Named columns are matched by it.
	Kind  FeatureKind
	DType DType // Float32, float64, int64 or uint64. If given, a value that it cannot hold is refused.
	Unit  Unit  // If given, a time between its ticks is refused.

	// Numbers at which a bucket must end, whatever the data: x ≤ cut lies below it. They count among
	// the buckets asked for. A time here or in MissingValues has a unit of its own, or is in Unit.
	ForcedCuts []Value
	// Values that count as missing, in fitting and in serving, such as Values(-999) or Values("NA").
	MissingValues []Value
	// The least weight of a bucket, for which the feature takes fewer buckets than were asked for.
	// A lighter category goes to "other".
	MinBucketWeight float64
	// The vocabulary, in the order of its ids, in place of the heaviest categories. It makes the
	// feature categorical. A bucketizer's spec has the vocabulary that was fitted.
	Categories []string
}

func specOf(spec *C.gbt_feature_spec) FeatureSpec {
	return FeatureSpec{
		Name:            C.GoString(spec.name),
		Kind:            FeatureKind(spec.kind),
		DType:           DType(spec.dtype),
		Unit:            Unit(spec.unit),
		ForcedCuts:      sliceOf(spec.forced_cuts, spec.num_forced_cuts, valueOf),
		MissingValues:   sliceOf(spec.missing_values, spec.num_missing_values, valueOf),
		MinBucketWeight: float64(spec.min_bucket_weight),
		Categories:      sliceOf(spec.categories, spec.num_categories, stringOf),
	}
}

// specs converts the Specs or the FeatureNames of some options.
func (c *call) specs(specs []FeatureSpec, names []string) (*C.gbt_feature_spec, C.int64_t) {
	if len(specs) > 0 && len(names) > 0 {
		must(errorf(ErrInvalidArgument, "the options have both Specs and FeatureNames"))
	}
	items := c.array[C.gbt_feature_spec](len(specs) + len(names))
	for i, name := range names {
		items[i].name = c.string(name)
	}
	for i, spec := range specs {
		items[i] = c.spec(i, spec)
	}
	return counted(items)
}

func (c *call) spec(feature int, spec FeatureSpec) (result C.gbt_feature_spec) {
	rule := func(value Value) C.gbt_scalar {
		must(value.errorIn(feature, spec.Name))
		return c.scalar(value)
	}
	result.name, result.kind = c.optionalString(spec.Name), C.gbt_feature_kind(spec.Kind)
	result.dtype, result.unit = C.tensor_dtype(spec.DType), C.gbt_unit(spec.Unit)
	result.forced_cuts, result.num_forced_cuts = counted(c.list(spec.ForcedCuts, rule))
	result.missing_values, result.num_missing_values = counted(c.list(spec.MissingValues, rule))
	result.min_bucket_weight = C.double(spec.MinBucketWeight)
	result.categories, result.num_categories = counted(c.list(spec.Categories, c.text))
	return result
}
