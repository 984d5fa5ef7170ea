package gbtkit_test

import (
	"math"
	"testing"

	"gbtkit.invalid/gbtkit"
)

type describedHandle interface {
	Close() error
	FindFeature(name string) (int, bool)
	FeatureSpec(feature int) (gbtkit.FeatureSpec, error)
}

func TestSpecs(t *testing.T) {
	given := []gbtkit.FeatureSpec{{Name: "price", DType: gbtkit.TypeFloat64}, {Name: "sold"}}
	want := []gbtkit.FeatureSpec{
		{Name: "price", Kind: gbtkit.Numeric, DType: gbtkit.TypeFloat64, Unit: gbtkit.UnitNumber},
		{Name: "sold", Kind: gbtkit.Numeric, DType: gbtkit.TypeInt64, Unit: gbtkit.UnitZonedNanos},
	}
	prices, times := gbtkit.Vector([]float64{1, 2}), gbtkit.Vector([]int64{1 << 60, 1 << 61})
	resource := newResource(t, 2, &gbtkit.QuantileOptions{Specs: given})
	expect(t, must(resource.FeatureSpec(1)).Unit, 0)
	table := gbtkit.DescribedColumns{{Values: gbtkit.Vector([]int8{1, 2})}, {Values: times, Unit: gbtkit.UnitZonedNanos}}
	fitted := must(resource.FitBucketizer(table, 2, nil))
	table[1].Unit = gbtkit.UnitDateDays
	expectError(t, resource.Add(table), gbtkit.ErrTypeMismatch, "sold")

	made := must(gbtkit.NewBucketizer([]gbtkit.View{prices, times}, &gbtkit.BucketizerOptions{Specs: want}))
	for _, handle := range []describedHandle{resource, fitted, made} {
		for feature, spec := range want {
			index, found := handle.FindFeature(spec.Name)
			expect(t, []any{index, found, must(handle.FeatureSpec(feature))}, []any{feature, true, spec})
		}
		expectError(t, errorOf(handle.FeatureSpec(2)), gbtkit.ErrOutOfRange, "2")
		isFound := func(_ int, found bool) bool { return found }
		expect(t, isFound(handle.FindFeature("size")), false)
		expect(t, isFound(handle.FindFeature("price\x00")), false)
		check(handle.Close())
		expect(t, isFound(handle.FindFeature("price")), false)
	}
}

func TestSpecsAndNamesTogetherAreRefused(t *testing.T) {
	options := &gbtkit.QuantileOptions{Specs: []gbtkit.FeatureSpec{{Name: "a"}}, FeatureNames: []string{"b"}}
	expectError(t, errorOf(gbtkit.NewQuantileResource(2, options)), gbtkit.ErrInvalidArgument, "both")
}

func TestThresholds(t *testing.T) {
	lists := []gbtkit.View{gbtkit.Vector([]float64{1.5, 300, 400}), gbtkit.Vector([]float64{})}
	bucketizer := closing(t, must(gbtkit.NewBucketizer(lists, nil)))
	expect(t, must(bucketizer.Thresholds[float64](0)), []float64{math.Nextafter(1.5, 2), math.Nextafter(300, 400)})
	expect(t, must(bucketizer.Thresholds[int](0)), []int{2, 301})
	expect(t, must(bucketizer.Thresholds[uint8](0)), []uint8{2})
	expect(t, must(bucketizer.Thresholds[float32](1)), []float32{})
	expectError(t, errorOf(bucketizer.Thresholds[int](2)), gbtkit.ErrOutOfRange, "2")
}
