package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

// A FeatureKind says how a feature's values are put in buckets.
type FeatureKind int32

// Numeric values have an order, and each bucket is a range of them.
const Numeric FeatureKind = C.GBT_NUMERIC

// A Unit is what a feature's values count. A feature takes values in its own unit only.
type Unit int32

// A zoned time counts from one instant, whatever its zone. A local one is a reading of some clock.
const (
	UnitNumber       Unit = C.GBT_UNIT_NUMBER
	UnitDateDays     Unit = C.GBT_UNIT_DATE_DAYS
	UnitDateMillis   Unit = C.GBT_UNIT_DATE_MILLIS
	UnitLocalSeconds Unit = C.GBT_UNIT_LOCAL_SECONDS
	UnitLocalMillis  Unit = C.GBT_UNIT_LOCAL_MILLIS
	UnitLocalMicros  Unit = C.GBT_UNIT_LOCAL_MICROS
	UnitLocalNanos   Unit = C.GBT_UNIT_LOCAL_NANOS
	UnitZonedSeconds Unit = C.GBT_UNIT_ZONED_SECONDS
	UnitZonedMillis  Unit = C.GBT_UNIT_ZONED_MILLIS
	UnitZonedMicros  Unit = C.GBT_UNIT_ZONED_MICROS
	UnitZonedNanos   Unit = C.GBT_UNIT_ZONED_NANOS
)

// A FeatureSpec describes a feature. A field that is zero is left for the data to decide.
type FeatureSpec struct {
	Name  string // Every feature has a distinct name, or none has. Arrow columns are matched by it.
	Kind  FeatureKind
	DType DType // Float32, float64, int64 or uint64. If given, a value that it cannot hold is refused.
	Unit  Unit
}

func specOf(spec *C.gbt_feature_spec) FeatureSpec {
	return FeatureSpec{C.GoString(spec.name), FeatureKind(spec.kind), DType(spec.dtype), Unit(spec.unit)}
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
		items[i].name, items[i].kind = c.optionalString(spec.Name), C.gbt_feature_kind(spec.Kind)
		items[i].dtype, items[i].unit = C.tensor_dtype(spec.DType), C.gbt_unit(spec.Unit)
	}
	return counted(items)
}
